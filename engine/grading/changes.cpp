#include "grading/changes.h"

#include <fmt/format.h>

#include <fstream>

#include "grading/tables.h"

namespace structlab::grading {
namespace {

using Record = nlohmann::json;

// What grades.json says of one answer, and of one student, as far as it can explain a change.
struct EarlierMark {
    std::string outcome;
    std::optional<double> points;
    std::string file;
    std::vector<bool> passed;
    std::optional<std::string> digest;  // the first release wrote none
    bool overridden = false;
};

struct EarlierGrade {
    std::string student;
    std::string id;
    std::optional<double> total;
    std::map<std::string, EarlierMark> exercises;
    double late_percent = 0;
    bool overridden = false;
};

STRUCTLAB_PACKED_AND_KEPT(EarlierMark, outcome, points, file, passed, digest, overridden)
STRUCTLAB_PACKED_AND_KEPT(EarlierGrade, student, id, total, exercises, late_percent, overridden)

struct EarlierRun {
    Record head;                   // all but the students
    Shelf<EarlierGrade> students;  // by id
};

// One student is in memory at a time.
EarlierRun read_earlier_run(std::istream& input) {
    EarlierRun run;
    std::string list;
    run.head = Record::parse(input, [&](int depth, Record::parse_event_t event, Record& value) {
        if (depth == 1 && event == Record::parse_event_t::key) list = value;
        if (depth != 2 || event != Record::parse_event_t::object_end || list == "exercises") return true;
        if (list == "students")
            run.students.put(value.at("id").get<std::string>() + '\0' + sortable(run.students.size()), value);
        return false;
    });
    return run;
}

std::string number_words(std::optional<double> points) { return points ? points_text(*points) : "no grade"; }

std::string from_to(std::optional<double> before, std::optional<double> now) {
    return number_words(before) + " → " + number_words(now);
}

Record exercise_in(const Record& head, const std::string& id) {
    for (const Record& exercise : head.at("exercises")) {
        if (exercise.at("id") == id) return exercise;
    }
    return {};
}

std::string why_a_mark_changed(const EarlierMark& before, const Mark& now, const Answer& answer, bool has_other_terms,
                               bool has_other_seed) {
    const std::string verdict =
        now.outcome == "pass" ? "It passes." : fmt::format("Now {}: {}", now.outcome, now.summary);
    if (now.is_overridden) return "An override sets it. " + now.comment;
    if (before.overridden) return "Its override was taken away.";
    if (now.outcome == "missing") return "No answer is there any more.";
    if (before.outcome == "missing") return "An answer is there now. " + verdict;
    if (before.file != answer.file)
        return fmt::format("{} was graded in place of {}. {}", answer.file, before.file, verdict);
    if (before.digest && before.digest != answer.stored) return "The answer has changed. " + verdict;
    if (before.outcome == now.outcome && before.passed == now.passed)
        return has_other_terms ? "The assignment's points or terms have changed."
                               : "The same verdict is scored otherwise.";
    const char* cause = has_other_seed  ? "The seed has changed"
                        : before.digest ? "The exercise, the compiler or structlab has changed"
                                        : "A newer structlab has judged it";
    return fmt::format("{}. {}", cause, verdict);
}

std::vector<std::string> reasons_between(const Record& old_head, EarlierGrade before, const Record& head,
                                         const Gradebook& book, const Grade& now) {
    std::vector<std::string> reasons;
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const std::string& id = book.columns[index].exercise.id;
        const Mark& mark = now.marks[index];
        const auto old = before.exercises.extract(id);
        if (!old) {
            reasons.push_back(id + " is assigned now.");
        } else if (old.mapped().points != mark.points) {
            const bool has_other_terms = exercise_in(old_head, id) != exercise_in(head, id) ||
                                         old_head.value("partial_credit", true) != book.partial_credit;
            const Answer answer = now.student.answers.contains(id) ? now.student.answers.at(id) : Answer();
            reasons.push_back(trimmed(fmt::format(
                "{}: {}. {}", id, from_to(old.mapped().points, mark.points),
                why_a_mark_changed(old.mapped(), mark, answer, has_other_terms, old_head.at("seed") != book.seed))));
        }
    }
    for (const auto& [id, mark] : before.exercises) reasons.push_back(id + " is no longer assigned.");
    if (before.late_percent != now.lateness.percent)
        reasons.push_back(
            fmt::format("The late penalty went from {}% to {}%.", before.late_percent, now.lateness.percent));
    if (now.is_overridden && before.total != now.total) {
        reasons.push_back(trimmed("An override sets the total. " + now.comment));
    } else if (before.overridden && !now.is_overridden) {
        reasons.emplace_back("The override of the total was taken away.");
    }
    return reasons;
}

Shelf<Change> changes_between(const EarlierRun& earlier, const Gradebook& book) {
    const Record head = head_of(book);
    Shelf<Change> changes;
    Shelf<> matched;
    for (const Grade& grade : book.grades) {
        Change change{grade.student.label(), grade.page, number_words(grade.total), {"Not in the last run."}};
        auto before = earlier.students.under(grade.student.id + '\0').begin();
        while (before != earlier.students.end() && !matched.put(before.key())) ++before;
        if (before != earlier.students.end()) {
            change.totals = from_to((*before).total, grade.total);
            change.reasons = reasons_between(earlier.head, *before, head, book, grade);
        }
        if (!change.reasons.empty()) changes.push_back(change);
    }
    for (auto before = earlier.students.begin(); before != earlier.students.end(); ++before) {
        if (matched.contains(before.key())) continue;
        changes.push_back({Student{.name = (*before).student, .id = (*before).id}.label(),
                           "",
                           from_to((*before).total, {}),
                           {"Not in these submissions. To regrade some students and keep the rest, use --student."}});
    }
    return changes;
}

}  // namespace

std::optional<Shelf<Change>> changes_since(const std::filesystem::path& grades_json, const Gradebook& book) {
    std::ifstream input(grades_json);
    try {
        if (input) return changes_between(read_earlier_run(input), book);
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
    return std::nullopt;
}

void write_changes(const Shelf<Change>& changes, std::ostream& out) {
    if (changes.empty()) out << "No grade differs from the last run's.\n";
    for (const Change& change : changes) {
        out << one_line(change.student) << ": " << change.totals << "\n";
        for (const std::string& reason : change.reasons) out << "  " << one_line(reason) << "\n";
    }
}

}  // namespace structlab::grading
