#include "grading/statistics.h"

#include <algorithm>
#include <set>

namespace structlab::grading {
namespace {

void count_mark(const Mark& mark, ExerciseCounts& counts) {
    ++counts.by_outcome[mark.outcome];
    for (std::size_t each = 0; each < std::min(counts.met.size(), mark.passed.size()); ++each)
        counts.met[each] += mark.passed[each] ? 1 : 0;
}

void count_mistakes(const Gradebook& book, const Grade& grade, std::map<std::string, CommonMistake>& by_name) {
    std::set<std::string> made;
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Mark& mark = grade.marks[index];
        for (const Misconception& each : mark.misconceptions) {
            CommonMistake& common = by_name.try_emplace(each.key, CommonMistake{each}).first->second;
            common.students += made.insert(each.key).second ? 1 : 0;
            CommonMistake::Place& place = common.by_column[index];
            if (++place.students == 1) place.example = mark;
        }
    }
}

}  // namespace

std::size_t ExerciseCounts::with(const std::string& outcome) const {
    return by_outcome.contains(outcome) ? by_outcome.at(outcome) : 0;
}

Statistics::Statistics(const Gradebook& book) : students(book.grades.size()), concerns(book.concerns.size()) {
    for (const Column& column : book.columns)
        exercises.push_back({.met = std::vector<std::size_t>(column.criteria.size())});
    std::map<std::string, CommonMistake> by_name;
    for (const Grade& grade : book.grades) {
        ++(grade.total ? by_total[*grade.total] : without_total);
        passed_everything += std::ranges::count(grade.marks, "pass", &Mark::outcome) == std::ssize(grade.marks) ? 1 : 0;
        late += grade.lateness.is_late ? 1 : 0;
        absent += grade.student.is_absent ? 1 : 0;
        concerns += grade.student.concerns.size();
        for (std::size_t index = 0; index < exercises.size(); ++index) count_mark(grade.marks[index], exercises[index]);
        count_mistakes(book, grade, by_name);
    }
    if (const auto unexplained = by_name.extract(course::key_without_cause))
        without_cause = unexplained.mapped().students;
    for (auto& [name, common] : by_name) mistakes.push_back(std::move(common));
    std::ranges::stable_sort(mistakes, std::greater(), &CommonMistake::students);
}

std::optional<double> Statistics::median_total() const {
    const std::size_t count = students - without_total;
    std::optional<double> lower;
    std::size_t seen = 0;
    for (const auto& [total, holders] : by_total) {
        seen += holders;
        if (!lower && seen > (count - 1) / 2) lower = total;
        if (lower && seen > count / 2) return (*lower + total) / 2;
    }
    return std::nullopt;
}

}  // namespace structlab::grading
