// One student's page. It says nothing of anyone else.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "grading/feedback_text.h"
#include "grading/html.h"
#include "grading/text.h"

namespace structlab::grading {
namespace {

constexpr std::uint32_t most_lines = 1000;

std::string remark_box(const std::string& text) {
    return text.empty() ? "" : "<p class=\"remark\">" + escaped(text) + "</p>\n";
}

// What the page says of one exercise.
class Section {
public:
    Section(const Gradebook& book, const Grade& grade, std::size_t index, const course::Course& course,
            const Store& store)
        : book_(book),
          course_(course),
          column_(book.columns[index]),
          mark_(grade.marks[index]),
          number_(index + 1),
          result_(result_of(mark_, store)) {
        if (mark_.job.answer.empty()) return;
        answer_ = grade.student.answers.at(column_.exercise.id);
        files_ = store.files(answer_.stored, column_.exercise);
    }

    [[nodiscard]] std::string markup() const {
        std::string text = fmt::format(
            "<section id=\"exercise-{}\"><header><h2>{}</h2>{}<span class=\"score\">{}</span></header>\n", number_,
            escaped(column_.exercise.title), badge(result_.outcome), score(mark_.points, column_.scale.points));
        text += remark_box(trimmed(mark_.is_overridden     ? "Your instructor set these points. " + mark_.comment
                                   : mark_.comment.empty() ? ""
                                                           : "Your instructor says: " + mark_.comment));
        if (result_.outcome == "missing") {
            text += fmt::format("<p>No file of yours was recognised as an answer to <code>{}</code>.</p>\n",
                                escaped(column_.exercise.id));
            if (!mark_.is_overridden) text += labelled("Next", "If you handed one in, tell your instructor its name.");
        } else if (result_.needs_a_person()) {
            if (!mark_.is_overridden) text += fmt::format("<p>{}</p>\n", held_words);
            if (result_.outcome != "grader-fault") text += "<p class=\"quiet\">" + escaped(result_.problem) + ".</p>\n";
        } else {
            text += judgement();
        }
        return text + listings() + "</section>\n";
    }

private:
    [[nodiscard]] std::string judgement() const {
        std::string text =
            answer_.is_starter && mark_.adjustment.empty() ? "<p>This is the starter, unchanged.</p>\n" : "";
        if (!mark_.is_overridden) text += remark_box(mark_.adjustment);
        if (result_.has_run()) {
            for (const course::Criterion& criterion : result_.criteria) text += row(criterion);
        }
        for (const std::string& note : result_.notes) text += labelled("Note", note);
        for (const Mistake& mistake : result_.mistakes) text += story(mistake);
        if (result_.root_cause() == nullptr) text += picture_of(result_);
        return result_.outcome == "pass" ? text : text + trial();
    }

    // The files are numbered in order, from 0.
    [[nodiscard]] std::string place(const std::string& file, std::uint32_t line) const {
        const auto found = files_.find(file);
        std::string words = fmt::format("line {} of {}", line, escaped(file));
        if (found == files_.end() || line > most_lines) return words;
        return fmt::format("<a href=\"#line-{}-{}-{}\">{}</a>", number_, std::distance(files_.begin(), found), line,
                           words);
    }

    [[nodiscard]] std::string row(const course::Criterion& criterion) const {
        const double worth = column_.worth_of(criterion);
        const auto [style, sign, meaning] = criterion.passed      ? std::tuple("pass", "✓", "Met")
                                            : criterion.is_waived ? std::tuple("kept", "–", "Not met, and not charged")
                                                                  : std::tuple("wrong", "✗", "Not met");
        std::string why = criterion.detail.empty() ? "" : "<p>" + escaped(criterion.detail) + "</p>";
        if (!criterion.passed && criterion.is_waived)
            why = "<p>Not met, but through a slip that is paid for elsewhere.</p>";
        if (!criterion.earns() && criterion.line != 0) {
            why += "<p class=\"quiet\">Look at " + place(criterion.file, criterion.line) + ":</p>" +
                   excerpt({.line = criterion.line, .source = criterion.source});
        }
        if (!criterion.earns()) why += labelled("Next", criterion.next_step);
        return fmt::format(
            R"(<div class="criterion"><span class="sign {}" role="img" aria-label="{}">{}</span><span>{}{}</span>)"
            "<span class=\"number\">{}</span><div{}>{}</div></div>\n",
            style, meaning, sign, escaped(criterion.name),
            column_.scale.requires_it(criterion) ? " <small class=\"quiet\">required</small>" : "",
            book_.partial_credit ? score(criterion.earns() ? worth : 0, worth) : "",
            criterion.earns() ? " class=\"quiet\"" : "", why);
    }

    [[nodiscard]] std::string story(const Mistake& mistake) const {
        std::string text =
            fmt::format("<article class=\"{}\"><h3>{}</h3>\n", result_.outcome, escaped(mistake.cause.text));
        if (mistake.cause.line != 0)
            text += fmt::format("<p class=\"quiet\">The cause is on {}.</p>\n",
                                place(mistake.cause.file, mistake.cause.line));
        if (mistake.story.empty()) text += excerpt(mistake.cause);
        std::string steps;
        for (const Remark& remark : mistake.story) {
            const bool is_shown_next = &remark != &mistake.story.back() && (&remark + 1)->line == remark.line;
            steps += fmt::format("<li>{}{}</li>\n", escaped(remark.text), is_shown_next ? "" : excerpt(remark));
        }
        if (!steps.empty()) text += "<ol>\n" + steps + "</ol>\n";
        if (&mistake == result_.root_cause()) text += picture_of(result_);
        text += labelled("On a real GPU", mistake.on_real_gpu);
        const bool is_said =
            result_.has_run() && std::ranges::count(result_.criteria, mistake.fix, &course::Criterion::next_step) > 0;
        if (!is_said)
            text += labelled("Next", mistake.fix.empty() && !result_.has_run() && !result_.criteria.empty()
                                         ? result_.criteria.front().next_step
                                         : mistake.fix);
        return text + lesson_named("Lesson", mistake.lesson, course_) + "</article>\n";
    }

    [[nodiscard]] std::string trial() const {
        const course::ShownTrial& shown = result_.trial;
        if (shown.is_grading_only)
            return "<p class=\"quiet\">This showed in a trial that only grading runs, so its input is not given.</p>\n";
        const auto part = [](const char* label, const std::string& text) {
            return text.empty() ? ""
                                : fmt::format("<p><b>{}</b></p>{}\n", label, scrolling("pre", label, escaped(text)));
        };
        return part("The input", shown.input) + part("Your program printed", shown.output) +
               part("To repeat this trial", shown.command);
    }

    [[nodiscard]] bool is_pointed_at(const std::string& file, std::uint32_t line) const {
        return std::ranges::any_of(
                   result_.mistakes,
                   [&](const Mistake& each) { return each.cause.line == line && each.cause.file == file; }) ||
               std::ranges::any_of(result_.criteria, [&](const course::Criterion& each) {
                   return !each.earns() && each.line == line && each.file == file;
               });
    }

    [[nodiscard]] std::string listings() const {
        std::string all;
        for (std::size_t index = 0; const auto& [path, source] : files_) {
            std::istringstream lines(source);
            std::string text;
            std::uint32_t number = 1;
            for (std::string line; number <= most_lines && std::getline(lines, line); ++number) {
                text += fmt::format("<i>{:>3}  </i>{}\n", number,
                                    is_pointed_at(path, number) ? fmt::format("<mark id=\"line-{}-{}-{}\">{}</mark>",
                                                                              number_, index, number, escaped(line))
                                                                : escaped(line));
            }
            if (lines.peek() != EOF) text += "<i>The rest is not shown.</i>";
            const bool is_main =
                path == column_.exercise.files.front() && std::ranges::count(answer_.other_files, answer_.file) == 0;
            all += fmt::format("<details><summary>{}: {}</summary>{}</details>\n",
                               is_main ? "The file that was graded" : "With it",
                               escaped(is_main ? answer_.file : path.string()), scrolling("pre", "Source", text));
            ++index;
        }
        return all;
    }

    const Gradebook& book_;
    const course::Course& course_;
    const Column& column_;
    const Mark& mark_;
    std::size_t number_;
    Result result_;
    Answer answer_;
    course::AnswerFiles files_;
};

}  // namespace

std::string feedback_page(const Gradebook& book, const Grade& grade, const course::Course& course, const Store& store) {
    std::string body = fmt::format(
        "<header><h1>{}</h1><span class=\"score\">{}</span></header>\n<p class=\"quiet\">Feedback on {}{}{}</p>\n",
        escaped(grade.student.name), score(grade.total, book.most_points()), escaped(book.title),
        book.late.due ? ", due " + moment_text(*book.late.due) : "",
        book.partial_credit ? "" : ". An exercise earns its points only if it passes whole.");
    std::vector<std::string> members(grade.student.members.size());
    std::ranges::transform(grade.student.members, members.begin(), &Person::name);
    body += labelled("Members", fmt::to_string(fmt::join(members, "; ")));
    body += remark_box(fmt::to_string(fmt::join(remarks_on(book, grade, false), " ")));
    std::string rows;
    std::string sections;
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Column& column = book.columns[index];
        rows +=
            fmt::format("<tr><td><a href=\"#exercise-{}\">{}</a></td><td>{}</td><td class=\"number\">{}</td></tr>\n",
                        index + 1, escaped(column.exercise.title), badge(grade.marks[index].outcome),
                        score(grade.marks[index].points, column.scale.points));
        sections += Section(book, grade, index, course, store).markup();
    }
    if (book.columns.size() > 1)
        body +=
            "<section>" +
            scrolling(
                "div", "Exercises",
                "<table><thead><tr><th>Exercise</th><th>Outcome</th><th class=\"number\">Points</th></tr></thead>\n" +
                    rows + "</table>") +
            "</section>\n";
    std::string files;
    for (const Concern& concern : grade.student.concerns) {
        if (concern.is_about_a_file())
            files += fmt::format("<p><code>{}</code>: {}</p>\n", escaped(concern.subject), escaped(concern.text));
    }
    if (!files.empty()) body += "<section><h2>Files that were not graded</h2>\n" + files + "</section>\n";
    return page_start(book.title + ": " + grade.student.name) + body + sections + page_end;
}

}  // namespace structlab::grading
