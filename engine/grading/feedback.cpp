// One student's page. It says nothing of anyone else, and does not give the seed away.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "grading/html.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

constexpr std::uint32_t most_lines = 1000;

std::string criteria_table(const Gradebook& book, const Column& column, const Result& result) {
    std::string rows;
    for (const course::Criterion& criterion : result.criteria) {
        const double worth = column.worth_of(criterion);
        rows += fmt::format(
            R"(<tr><td class="sign {}">{}</td><td>{}<br><small class="quiet">{}</small></td><td class="number">{}</td></tr>)"
            "\n",
            criterion.passed ? "pass" : "wrong", criterion.passed ? "✓" : "✗", escaped(criterion.name),
            escaped(criterion.detail), book.partial_credit ? score(criterion.passed ? worth : 0, worth) : "");
    }
    return "<table>\n" + rows + "</table>\n";
}

std::string told(const Mistake& mistake, const Result& result, const course::Course& course) {
    std::string text = fmt::format("<article class=\"{}\"><h3>{}</h3>\n", result.outcome, escaped(mistake.cause.text));
    if (mistake.cause.line != 0)
        text += fmt::format("<p class=\"quiet\">The cause is on line {} of {}.</p>\n", mistake.cause.line,
                            escaped(mistake.cause.file));
    if (mistake.story.empty()) text += excerpt(mistake.cause);
    std::string steps;
    for (const Remark& remark : mistake.story) {
        const bool is_shown_next = &remark != &mistake.story.back() && (&remark + 1)->line == remark.line;
        steps += fmt::format("<li>{}{}</li>\n", escaped(remark.text), is_shown_next ? "" : excerpt(remark));
    }
    if (!steps.empty()) text += "<ol>\n" + steps + "</ol>\n";
    if (&mistake == result.mistakes.data()) text += picture_of(result);
    if (!mistake.on_real_gpu.empty()) text += "<p><b>On a real GPU:</b> " + escaped(mistake.on_real_gpu) + "</p>\n";
    if (!mistake.fix.empty()) text += "<p><b>Fix:</b> " + escaped(mistake.fix) + "</p>\n";
    if (const course::Lesson* lesson = course.find_lesson(mistake.lesson))
        text += fmt::format("<p><b>Lesson:</b> {} (<code>structlab view {}</code>)</p>\n", escaped(lesson->title),
                            escaped(lesson->id));
    return text + "</article>\n";
}

std::string listing(const Answer& answer, const Column& column, const Result& result, const Store& store) {
    std::istringstream lines(store.answer(answer.stored));
    std::string text;
    std::uint32_t number = 1;
    for (std::string line; number <= most_lines && std::getline(lines, line); ++number) {
        const bool is_cause = std::ranges::any_of(result.mistakes, [&](const Mistake& mistake) {
            return mistake.cause.line == number && mistake.cause.file == column.exercise.id + ".cu";
        });
        text +=
            fmt::format("<i>{:>3}  </i>{}\n", number, is_cause ? "<mark>" + escaped(line) + "</mark>" : escaped(line));
    }
    if (lines.peek() != EOF) text += "<i>The rest is not shown.</i>";
    return fmt::format("<details><summary>The file that was graded: {}</summary><pre>{}</pre></details>\n",
                       escaped(answer.file), text);
}

std::string exercise_section(const Gradebook& book, const Grade& grade, std::size_t index, const course::Course& course,
                             const Store& store) {
    const Column& column = book.columns[index];
    const Result result = result_of(grade.student, column, store);
    std::string text = fmt::format(
        "<section id=\"exercise-{}\"><header><h2>{}</h2>{}<span class=\"score\">{}</span></header>\n", index + 1,
        escaped(column.exercise.title), badge(result.outcome), score(grade.marks[index].points, column.points));
    if (result.outcome == "missing")
        return text + fmt::format("<p>No file of yours was recognised as an answer to <code>{}</code>.</p></section>\n",
                                  escaped(column.exercise.id));
    const Answer& answer = grade.student.answers.at(column.exercise.id);
    if (answer.is_starter) text += "<p>This file is the starter, unchanged.</p>\n";
    if (result.needs_a_person()) {
        text +=
            "<p>The grader could not judge this answer. That is no mistake of yours, and your instructor will look at "
            "it.</p>\n";
        if (result.outcome == "unsupported") text += "<p class=\"quiet\">" + escaped(result.problem) + ".</p>\n";
    } else {
        if (result.outcome == "pass" || result.outcome == "wrong") text += criteria_table(book, column, result);
        for (const Mistake& mistake : result.mistakes) text += told(mistake, result, course);
    }
    return text + listing(answer, column, result, store) + "</section>\n";
}

}  // namespace

std::string feedback_page(const Gradebook& book, const Grade& grade, const course::Course& course, const Store& store) {
    std::string body = fmt::format(
        "<header><h1>{}</h1><span class=\"score\">{}</span></header>\n<p class=\"quiet\">Feedback on {}{}</p>\n",
        escaped(grade.student.name), score(grade.total, book.most_points()), escaped(book.title),
        book.partial_credit ? "" : ". An exercise earns its points only if it passes whole.");
    std::string rows;
    std::string sections;
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Column& column = book.columns[index];
        rows +=
            fmt::format("<tr><td><a href=\"#exercise-{}\">{}</a></td><td>{}</td><td class=\"number\">{}</td></tr>\n",
                        index + 1, escaped(column.exercise.title), badge(grade.marks[index].outcome),
                        score(grade.marks[index].points, column.points));
        sections += exercise_section(book, grade, index, course, store);
    }
    if (book.columns.size() > 1)
        body +=
            "<section><table><thead><tr><th>Exercise</th><th>Outcome</th><th "
            "class=\"number\">Points</th></tr></thead>\n" +
            rows + "</table></section>\n";
    std::string files;
    for (const Concern& concern : grade.student.concerns) {
        if (concern.is_about_a_file())
            files += fmt::format("<p><code>{}</code>: {}</p>\n", escaped(concern.subject), escaped(concern.text));
    }
    if (!files.empty()) body += "<section><h2>Files that were not graded</h2>\n" + files + "</section>\n";
    return page_start(book.title + ": " + grade.student.name) + body + sections + page_end;
}

}  // namespace structlab::grading
