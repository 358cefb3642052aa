#include "grading/gradebook.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "grading/judging.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

constexpr std::size_t longest_summary = 300;

void require_criterion(const Task& task, const Column& column, const std::string& name) {
    if (std::ranges::count(column.criteria, name, &course::Criterion::name) > 0) return;
    std::string names;
    for (const course::Criterion& criterion : column.criteria) names += "\n  \"" + criterion.name + "\"";
    throw base::Error(
        fmt::format("{}: {} has no criterion \"{}\". Its criteria are:{}", task.place, task.exercise.id, name, names));
}

// "host-pointer-in-kernel" becomes "Host pointer in kernel".
std::string in_words(std::string code) {
    if (code == "limit") return "Over a limit";
    std::ranges::replace(code, '-', ' ');
    if (!code.empty()) code[0] = static_cast<char>(std::toupper(code[0]));
    return code;
}

void diagnose(Mark& mark, const Result& result) {
    for (const course::Criterion& criterion : result.criteria) {
        mark.passed.push_back(criterion.passed);
        if (criterion.earns()) continue;
        if (!criterion.key.empty() && std::ranges::count(mark.misconceptions, criterion.key, &Misconception::key) == 0)
            mark.misconceptions.push_back({criterion.key, criterion.title});
        if (!mark.mistake.empty()) continue;
        mark.mistake = criterion.name;
        mark.summary = criterion.detail;
    }
    const Mistake* cause = result.root_cause();
    if (cause != nullptr) {
        mark.mistake = cause->code;
        mark.summary = cause->cause.text;
    }
    if (mark.misconceptions.empty() && !mark.mistake.empty())
        mark.misconceptions.push_back(
            {mark.mistake, cause != nullptr ? in_words(mark.mistake) : "Not met: " + mark.mistake});
}

Mark mark_of(const Student& student, const Column& column, const Store& store) {
    Mark mark;
    if (const auto answer = student.answers.find(column.exercise.id); answer != student.answers.end()) {
        mark.job = column.job_for(answer->second.stored);
    } else if (student.has_damaged_file) {
        mark = {.outcome = "grader-fault", .summary = "one of the student's files in the download cannot be read"};
    }
    const Result result = result_of(mark, store);
    mark.outcome = result.outcome;
    mark.summary = result.problem;
    if (result.needs_a_person()) {
        mark.points = std::nullopt;
    } else {
        diagnose(mark, result);
        const course::Earned earned =
            result.has_run() ? column.scale.earned_by(result.criteria, result.bounds) : course::Earned();
        mark.points = earned.points;
        mark.adjustment = earned.adjustment;
        if (!mark.misconceptions.empty() && student.answers.at(column.exercise.id).is_starter)
            mark.misconceptions = {{"unchanged-starter", "The starter is handed in unchanged"}};
    }
    // The file that was lost may be what the answer lacks.
    if (student.has_damaged_file && mark.outcome == "compile-error") mark.points = std::nullopt;
    mark.summary = one_line(mark.summary.substr(0, longest_summary));
    return mark;
}

// `Decided` is a Mark or a Grade.
template <class Decided>
void decide(Decided& decided, std::optional<double>& points, double most, const Override& decision) {
    if (decision.points > most)
        throw base::Error(fmt::format("{}: {} points are more than the {} that there are", decision.place,
                                      points_text(*decision.points), points_text(most)));
    if (decision.points) points = rounded(*decision.points);
    decided.is_overridden |= decision.points.has_value();
    decided.comment = trimmed(decided.comment + " " + decision.comment);
}

void add_up(Grade& grade, const Gradebook& book, const std::vector<Override>& decisions) {
    grade.total = 0;
    for (const Mark& mark : grade.marks)
        grade.total = grade.total && mark.points ? std::optional(rounded(*grade.total + *mark.points)) : std::nullopt;
    // Each exercise was rounded by itself.
    if (grade.total > book.most_points()) grade.total = book.most_points();
    grade.penalty = rounded(grade.total.value_or(0) * grade.lateness.percent / 100);
    if (grade.total) grade.total = rounded(*grade.total - grade.penalty);
    for (const Override& decision : decisions) {
        if (decision.exercise.empty()) decide(grade, grade.total, book.most_points(), decision);
    }
    if (grade.is_overridden) grade.penalty = 0;
}

void note_what_is_open(Grade& grade, const Gradebook& book) {
    if (grade.is_overridden) return;
    std::vector<Concern>& concerns = grade.student.concerns;
    for (std::size_t index = 0; index < grade.marks.size(); ++index) {
        const Mark& mark = grade.marks[index];
        const std::string& id = book.columns[index].exercise.id;
        if (mark.points) continue;
        concerns.push_back({mark.outcome == "compile-error" ? "grader-fault" : mark.outcome,
                            grade.student.answers.contains(id) ? grade.student.answers.at(id).file : id,
                            fmt::format("{} has no grade: {}.", id, mark.summary)});
    }
    if (!grade.lateness.doubt.empty()) concerns.push_back({"late", grade.student.id, grade.lateness.doubt});
}

// A student who misses one exercise and hands in another may have taken the wrong one.
void note_other_exercises(const Gradebook& book, Grade& grade) {
    if (std::ranges::count(grade.marks, "missing", &Mark::outcome) == 0) return;
    for (const auto& [exercise, answer] : grade.student.answers) {
        const auto is_it = [&, &id = exercise](const Column& column) { return column.exercise.id == id; };
        if (answer.is_starter || std::ranges::any_of(book.columns, is_it)) continue;
        grade.student.concerns.push_back(
            {"not-assigned", answer.file,
             fmt::format("It answers {}, which is not assigned, and an assigned exercise is missing.", exercise)});
    }
}

// Distinct also on a file system that ignores case. Each name that is taken is kept with the last number put after it.
std::string page_name(const Student& student, Shelf<int>& taken) {
    std::string stem = file_name_from(student.name);
    if (student.id != student.name) stem += "-" + file_name_from(student.id);
    if (stem.empty() || stem.starts_with('-')) stem.insert(0, "student");
    std::string name = stem;
    int number = taken.find(lower_case(stem)).value_or(1);
    while (taken.contains(lower_case(name))) name = fmt::format("{}-{}", stem, ++number);
    taken.put(lower_case(name), 1);
    taken.put(lower_case(stem), number);
    return name + ".html";
}

}  // namespace

bool Grade::is_decided() const { return is_overridden || std::ranges::any_of(marks, &Mark::is_overridden); }

double Gradebook::most_points() const {
    double sum = 0;
    for (const Column& column : columns) sum += column.scale.points;
    return rounded(sum);
}

Gradebook open_gradebook(const Assignment& assignment, const std::string& sandbox) {
    Gradebook book{assignment.title,
                   assignment.seed,
                   assignment.partial_credit,
                   assignment.late,
                   {.points = assignment.canvas_points}};
    for (const Task& task : assignment.tasks) {
        Column column{.exercise = task.exercise,
                      .criteria = course::criteria_of(task.exercise),
                      .scale = {0, task.weights, task.required, assignment.partial_credit}};
        for (const auto& [name, weight] : task.weights) require_criterion(task, column, name);
        for (const std::string& name : task.required) require_criterion(task, column, name);
        if (rounded(column.scale.whole_weight(column.criteria)) <= 0)
            throw base::Error(task.weights.empty()
                                  ? "no criterion of " + task.exercise.id + " has points: tag each, as in [4 points]"
                                  : task.place + ": the weights must not all be 0");
        column.exercise.folder = std::filesystem::absolute(column.exercise.folder);
        column.scale.points = rounded(task.points.value_or(column.scale.whole_weight(column.criteria)));
        column.conditions = conditions_of(task.exercise, assignment.seed, sandbox);
        book.columns.push_back(std::move(column));
    }
    return book;
}

Result result_of(const Job& job, const Store& store) {
    return store.result(job).value_or(Result{.outcome = "grader-fault", .problem = "its result is lost or damaged"});
}

Result result_of(const Mark& mark, const Store& store) {
    return mark.job.answer.empty() ? Result{.outcome = mark.outcome, .problem = mark.summary}
                                   : result_of(mark.job, store);
}

void enter_grades(Gradebook& book, Submissions handed_in, const Overrides& overrides, const Store& store) {
    book.concerns = std::move(handed_in.concerns);
    std::size_t untimed = 0;
    for (const Student& student : handed_in.students) {
        Grade grade{.student = student};
        grade.student.files.clear();
        const std::vector<Override> decisions = overrides.about(student);
        for (const Column& column : book.columns) {
            Mark& mark = grade.marks.emplace_back(mark_of(student, column, store));
            for (const Override& decision : decisions) {
                if (decision.exercise == column.exercise.id) decide(mark, mark.points, column.scale.points, decision);
            }
        }
        const std::optional<Lateness> lateness = lateness_of(book.late, student.timing);
        untimed += !lateness && student.layout != Layout::canvas && !student.answers.empty() ? 1 : 0;
        grade.lateness = lateness.value_or(Lateness());
        add_up(grade, book, decisions);
        note_what_is_open(grade, book);
        note_other_exercises(book, grade);
        book.grades.put(student.key() + sortable(book.grades.size()), grade);
    }
    if (untimed > 0 && book.late.charges())
        book.concerns.push_back(
            {"late", counted(untimed, "student"),
             "Nothing tells whether they were late, so they lose nothing. Give Moodle's worksheet, in English; "
             "or a due date, and a roster with a column `submitted`."});
}

void name_pages(Gradebook& book) {
    Shelf<int> taken;
    for (const Grade& grade : book.grades) {
        if (!grade.page.empty()) taken.put(lower_case(std::filesystem::path(grade.page).stem()), 1);
    }
    for (auto next = book.grades.begin(); next != book.grades.end(); ++next) {
        Grade grade = *next;
        if (!grade.page.empty()) continue;
        grade.page = page_name(grade.student, taken);
        book.grades.put(next.key(), grade);
    }
}

std::vector<std::string> remarks_on(const Gradebook& book, const Grade& grade, bool of_marks) {
    std::vector<std::string> remarks;
    if (grade.student.is_absent && grade.student.answers.empty()) remarks.emplace_back("Nothing was handed in.");
    if (grade.lateness.is_late) {
        remarks.push_back("Handed in " + grade.lateness.in_words() +
                          (grade.penalty > 0 ? fmt::format(", which costs {}% of the points earned: {}.",
                                                           grade.lateness.percent, points_text(grade.penalty))
                                             : "."));
    }
    if (const std::optional<Seconds> until = grade.student.timing.extension)
        remarks.push_back("The due date was extended to " + moment_text(*until) + ".");
    for (std::size_t index = 0; of_marks && index < grade.marks.size(); ++index) {
        if (!grade.marks[index].comment.empty())
            remarks.push_back(book.columns[index].exercise.id + ": " + grade.marks[index].comment);
    }
    if (grade.is_overridden) remarks.emplace_back("The instructor set the total.");
    if (!grade.comment.empty()) remarks.push_back(grade.comment);
    return remarks;
}

}  // namespace structlab::grading
