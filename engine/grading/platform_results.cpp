// One student's grade, as Gradescope, PrairieLearn and Autolab each want it.
#include <fmt/format.h>

#include "analysis/report_json.h"
#include "base/files.h"
#include "grading/feedback_text.h"
#include "grading/grade.h"
#include "grading/html.h"
#include "grading/platforms.h"
#include "grading/text.h"
#include "toolchain/installation.h"

namespace structlab::grading {
namespace {

using Json = nlohmann::ordered_json;

// PrairieLearn takes 1 MB in all, and JSON may write a character as six.
constexpr std::size_t most_text = 150'000;

struct Part {
    std::string id;
    std::string title;
    std::string outcome;
    std::optional<double> points;
    double most_points = 0;
    std::string text;
};

struct Report {
    std::vector<Part> parts;
    std::optional<double> total;  // nothing if a person must decide
    double most_points = 0;
    std::string message;
};

Report judge_folder(const Assignment& assignment, const std::filesystem::path& submission, const std::string& sandbox) {
    const base::ScratchFolder scratch;
    const Store store(scratch.path());
    Gradebook book = open_gradebook(assignment, sandbox);
    Submissions handed_in{.students = {read_student(submission, assignment.course, store)}};
    take_only_programs(assignment, handed_in, store);
    // A container sees all of its host's cores, and has the memory for one compiler.
    judge_answers(book, handed_in, store, {.sandbox = sandbox, .parallel = 1});
    enter_grades(book, std::move(handed_in), {}, store);

    const Grade grade = book.grades.front();
    Report report{.total = grade.total,
                  .most_points = book.most_points(),
                  .message = grade.total ? "" : held_words + std::string("\n")};
    for (const Concern& concern : grade.student.concerns)
        report.message += one_line(concern.subject + ": " + concern.text) + "\n";
    report.message = printable(report.message.substr(0, most_text / 10));
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Column& column = book.columns[index];
        const std::string text = feedback_text(column, grade.marks[index], store);
        report.parts.push_back({column.exercise.id, column.exercise.title, grade.marks[index].outcome,
                                grade.marks[index].points, column.scale.points,
                                printable(text.substr(0, most_text / book.columns.size()))});
    }
    return report;
}

// Gradescope has no way to say "no grade", so what needs a person is named so, and has no score of its own.
std::string for_gradescope(const Report& report) {
    Json tests = Json::array();
    double score = 0;
    for (const Part& part : report.parts) {
        tests.push_back({{"name", part.title + (part.points ? "" : " (NOT GRADED: needs the instructor)")},
                         {"status", part.outcome == "pass" ? "passed" : "failed"},
                         {"output", part.text},
                         {"output_format", "text"},
                         {"visibility", "visible"}});
        if (part.points) tests.back().update({{"score", *part.points}, {"max_score", part.most_points}});
        score += part.points.value_or(0);
    }
    return analysis::dump({{"score", report.total.value_or(score)},
                           {"output", report.message},
                           {"output_format", "text"},
                           {"stdout_visibility", "hidden"},
                           {"tests", std::move(tests)}});
}

std::string for_prairielearn(const Report& report) {
    Json tests = Json::array();
    for (const Part& part : report.parts)
        tests.push_back({{"name", part.title},
                         {"points", part.points.value_or(0)},
                         {"max_points", part.most_points},
                         {"output", part.text}});
    Json results{{"gradable", report.total.has_value()}, {"output", report.message}, {"tests", std::move(tests)}};
    if (report.total) results["score"] = *report.total / report.most_points;
    if (!report.total) results["format_errors"] = Json::array({held_words});
    return analysis::dump(results);
}

// Autolab releases a 0 for every problem unless at least one is named. It keeps a null as no score.
std::string for_autolab(const Report& report) {
    std::string text = report.message;
    Json scores = Json::object();
    for (const Part& part : report.parts) {
        text +=
            fmt::format("\n== {} ({}): {}\n{}", part.title, part.id, score(part.points, part.most_points), part.text);
        scores[part.id] = part.points;
    }
    return text + "\n" + Json{{"scores", std::move(scores)}}.dump() + "\n";
}

}  // namespace

std::string grade_for_platform(const std::string& platform, const std::filesystem::path& submission,
                               const std::string& sandbox) {
    Report report;
    try {
        const Assignment assignment = read_assignment(toolchain::data_folder() / "assignment.toml",
                                                      course::load_course(toolchain::data_folder()));
        for (const Task& task : assignment.tasks)
            report.parts.push_back({task.exercise.id, task.exercise.title, "grader-fault"});
        report = judge_folder(assignment, submission, sandbox);
    } catch (const std::exception& error) {
        report.message = fmt::format("{}\n{}\n", held_words, printable(error.what()));
    }
    return platform == "gradescope"     ? for_gradescope(report)
           : platform == "prairielearn" ? for_prairielearn(report)
                                        : for_autolab(report);
}

}  // namespace structlab::grading
