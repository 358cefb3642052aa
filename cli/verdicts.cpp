// A verdict as text for a terminal.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/commands.h"
#include "course/assigned.h"

namespace structlab::cli {
namespace {

using course::Outcome;

std::string why_it_is_lost(const course::Criterion& criterion, bool with_advice) {
    const std::string indent(13, ' ');
    if (criterion.is_waived) return paragraphs("This comes of the same slip, so it costs nothing more.", indent);
    std::string text = paragraphs(criterion.detail, indent);
    if (criterion.line == 0 || !with_advice) return text;
    const std::size_t start = std::min(criterion.source.find_first_not_of(" \t"), criterion.source.size());
    text += fmt::format("{}{}:{}: {}\n", indent, criterion.file, criterion.line, criterion.source.substr(start));
    return base::printable(text) + paragraphs("Next: " + criterion.next_step, indent);
}

// A finding's line and advice are left out if the findings are to follow in full.
std::string criteria_text(const course::Exercise& exercise, const course::Verdict& verdict, bool findings_follow) {
    const std::optional<course::Scale> assigned = course::assigned_scale(exercise.id);
    const course::Scale scale = assigned.value_or(course::Scale{course::Scale().whole_weight(verdict.criteria)});
    const bool was_judged = verdict.outcome == Outcome::wrong || verdict.outcome == Outcome::undecided;
    std::string text = fmt::format("{} ({})\n\n", exercise.title, exercise.id);
    std::vector<std::string> advised;
    if (findings_follow && was_judged) {
        for (const analysis::Finding& finding : verdict.run->findings) advised.push_back(finding.fix);
    }
    for (const course::Criterion& criterion : verdict.criteria) {
        const double worth = std::round(scale.worth_of(criterion, verdict.criteria) * 100) / 100;
        text += fmt::format("  {}  {}/{}  {}{}\n", criterion.passed ? "pass" : "FAIL", criterion.earns() ? worth : 0,
                            worth, criterion.name, scale.requires_it(criterion) ? " (required)" : "");
        if (criterion.passed || !was_judged) continue;
        text += why_it_is_lost(criterion, std::ranges::count(advised, criterion.next_step) == 0);
        if (!criterion.is_waived) advised.push_back(criterion.next_step);
    }
    const course::Earned earned = scale.earned_by(verdict.criteria, verdict.bounds);
    if (!verdict.has_run() || (!assigned && earned.adjustment.empty())) return text;
    return text + "\n" +
           paragraphs(fmt::format("{}: {} of {} points.{}{}", assigned ? "In the assignment" : "In all", earned.points,
                                  scale.points, earned.adjustment.empty() ? "" : " ", earned.adjustment));
}

std::string trial_text(const course::ShownTrial& trial, bool in_full, const std::filesystem::path& answer) {
    if (trial.is_grading_only) return fmt::format("\nTrial {} is one that only grading runs.\n", trial.number);
    std::string text;
    if (in_full && !trial.input.empty())
        text += fmt::format("\nThe input of trial {}:\n{}", trial.number, paragraphs(trial.input, "  "));
    if (!trial.output.empty())
        text += fmt::format("\nWhat your program printed in trial {}:\n{}{}", trial.number, trial.output,
                            trial.output.ends_with('\n') ? "" : "\n");
    if (in_full && trial.number != 0)
        text += fmt::format("\nTo repeat it: {}{}\n", trial.command, answer.empty() ? "" : " " + shell_word(answer));
    return text;
}

std::string outcome_text(const course::Verdict& verdict) {
    if (verdict.outcome == Outcome::grader_fault) return "The answer could not be judged: " + verdict.problem + "\n";
    if (verdict.outcome == Outcome::undecided)
        return "\n" + paragraphs(verdict.problem + " In grading, a person decides.");
    return verdict.outcome == Outcome::pass ? "\nPassed.\n" : "";
}

std::size_t rows_in(const std::string& text) { return std::ranges::count(text, '\n'); }

// The criteria say all that is needed of an answer that ran. Of any other, the first finding does.
std::string brief_text(const course::Exercise& exercise, const course::Verdict& verdict, std::size_t most_rows) {
    std::string text = criteria_text(exercise, verdict, false) + outcome_text(verdict);
    if (verdict.outcome != Outcome::wrong && verdict.run && !verdict.run->findings.empty()) {
        analysis::ReportStyle style = style_for(stdout);
        style.pictures = false;
        text += "\n" + report_text(*verdict.run, verdict.run->findings.front(), style);
    }
    text = fitted(text);
    while (rows_in(text) + 2 > most_rows) text.erase(text.rfind('\n', text.size() - 2) + 1);
    return text + "\nType d and Enter for the whole report, with the input and a picture of memory.\n";
}

}  // namespace

std::string verdict_text(const Arguments& arguments, const course::Exercise& exercise, const course::Verdict& verdict,
                         std::size_t most_rows) {
    const bool has_passed = verdict.outcome == Outcome::pass;
    std::string text = criteria_text(exercise, verdict, true) + (verdict.notes.empty() ? "" : "\n");
    for (const std::string& note : verdict.notes) text += paragraphs("Note: " + note);
    text =
        fitted(text) + trial_text(verdict.trial, !has_passed || arguments.attempt.shown_trial != 0, arguments.answer);
    text += outcome_text(verdict);
    if (verdict.run && !has_passed && !verdict.run->findings.empty())
        text += "\n" + fitted(report_text(*verdict.run, style_for(stdout)));
    return has_passed || rows_in(text) <= most_rows ? text : brief_text(exercise, verdict, most_rows);
}

}  // namespace structlab::cli
