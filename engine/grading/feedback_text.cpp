#include "grading/feedback_text.h"

#include <fmt/format.h>

#include "grading/html.h"

namespace structlab::grading {
namespace {

std::string criterion_text(const course::Criterion& criterion) {
    if (criterion.passed) return "  pass  " + criterion.name + "\n";
    std::string text =
        fmt::format("  {}  {}: {}\n", criterion.is_waived ? "kept" : "FAIL", criterion.name, criterion.detail);
    if (criterion.line != 0)
        text += fmt::format("        {}:{}: {}\n", criterion.file, criterion.line, trimmed(criterion.source));
    if (!criterion.next_step.empty()) text += "        next: " + criterion.next_step + "\n";
    return text;
}

std::string mistake_text(const Mistake& mistake) {
    std::string text =
        fmt::format("\n{}:{}: {}: {}\n", mistake.cause.file, mistake.cause.line, mistake.severity, mistake.cause.text);
    for (const Remark& remark : mistake.story) {
        text += fmt::format("  {}\n", remark.text);
        if (remark.line != 0) text += fmt::format("  {:>5} | {}\n", remark.line, remark.source);
    }
    return text + (mistake.fix.empty() ? "" : "  fix: " + mistake.fix + "\n");
}

}  // namespace

std::string feedback_text(const Column& column, const Mark& mark, const Store& store) {
    const Result result = result_of(mark, store);
    if (result.outcome == "missing") return "No file was recognised as an answer to " + column.exercise.id + ".\n";
    if (result.needs_a_person())
        return mark.is_overridden ? "Your instructor graded this.\n"
                                  : fmt::format("{}\n{}\n", held_words, result.problem);
    std::string text = outcome_words(result.outcome) + "\n";
    if (result.has_run()) {
        for (const course::Criterion& criterion : result.criteria) text += criterion_text(criterion);
    }
    if (!mark.adjustment.empty() && !mark.is_overridden) text += mark.adjustment + "\n";
    for (const std::string& note : result.notes) text += "note: " + note + "\n";
    for (const Mistake& mistake : result.mistakes) text += mistake_text(mistake);
    if (!result.text_picture.empty()) text += "\n" + result.text_picture;
    if (result.outcome == "pass") return text;
    if (!result.trial.input.empty()) text += "\nThe input:\n" + result.trial.input + "\n";
    if (!result.trial.output.empty()) text += "\nYour program printed:\n" + result.trial.output + "\n";
    return text;
}

std::string feedback_text(const Gradebook& book, const Grade& grade, const Store& store) {
    std::string text = fmt::format("Feedback on {} for {}: {}\n", book.title, grade.student.name,
                                   score(grade.total, book.most_points()));
    for (const std::string& remark : remarks_on(book, grade)) text += remark + "\n";
    for (const Concern& concern : grade.student.concerns) {
        if (concern.is_about_a_file()) text += fmt::format("Not graded: {}: {}\n", concern.subject, concern.text);
    }
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        const Column& column = book.columns[index];
        text += fmt::format("\n== {} ({}): {}\n{}", column.exercise.title, column.exercise.id,
                            score(grade.marks[index].points, column.scale.points),
                            feedback_text(column, grade.marks[index], store));
    }
    return printable(text);
}

}  // namespace structlab::grading
