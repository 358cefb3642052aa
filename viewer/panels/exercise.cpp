// The exercise: the task, the verdict on the file as last saved, hints, and the learner's own run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "course/hints.h"
#include "course/judge_call.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

// The one that the page tells and the margin marks.
const analysis::Finding* finding_to_tell(const State& state) {
    const Job::Result& result = state.exercise.result;
    if (state.is_untouched || !result.view || !result.verdict || result.verdict->outcome == course::Outcome::pass)
        return nullptr;
    const auto found = std::ranges::find_if(result.view->run->findings, course::counts);
    return found != result.view->run->findings.end() ? &*found : nullptr;
}

// What has been said already is not said again.
void draw_criteria(const State& state, const course::Verdict& verdict, const analysis::Finding* told, Column& column) {
    const course::AssignedExercise* work = state.assigned.find(state.stop->id);
    const course::Scale scale =
        work != nullptr ? work->scale : course::Scale{course::Scale().whole_weight(verdict.criteria)};
    std::set<std::string> said{""};
    for (const course::Criterion& criterion : verdict.criteria) {
        const Point badge{column.left + 9, column.y + 11};
        if (state.is_untouched) {
            paint_disc(badge, 3.5F, Ink::faint);
        } else if (criterion.passed) {
            paint_badge(badge, "✓", Ink::device);
        } else {
            paint_badge(badge, criterion.is_waived ? "-" : "×", criterion.is_waived ? Ink::muted : Ink::alarm);
        }
        const double worth = std::round(scale.worth_of(criterion, verdict.criteria) * 100) / 100;
        const std::string points = state.is_untouched ? fmt::format("{}", worth)
                                                      : fmt::format("{} / {}", criterion.earns() ? worth : 0, worth);
        const float width =
            paint(Text{{column.right, badge.y}, points, Ink::muted, body_size - 1, Face::sans, Align::right});
        Column text{column.left + 28, column.right - std::max(width + 10, 50.0F), column.y};
        text.paragraph(criterion.name + (scale.requires_it(criterion) ? " (required)" : ""));
        const bool is_told = told != nullptr && criterion.detail.find(told->message) != std::string::npos;
        if (verdict.outcome == course::Outcome::wrong && !state.is_untouched && !is_told &&
            said.insert(criterion.detail).second) {
            text.y -= 4;
            const bool has_step = !criterion.earns() && said.insert(criterion.next_step).second;
            text.paragraph(criterion.detail + (has_step ? " Next: " + criterion.next_step : ""), Ink::muted,
                           body_size - 2);
        }
        column.y = text.y;
    }
    if (state.is_untouched) return;
    if (verdict.has_run())
        column.paragraph(scale.earned_by(verdict.criteria, verdict.bounds).adjustment, Ink::muted, body_size - 1);
    for (const std::string& note : verdict.notes) column.paragraph(note, Ink::muted, body_size - 1);
}

void draw_verdict(State& state, Column& column) {
    const Job& job = state.exercise;
    const char* heading = job.is_busy() ? "CHECKING…" : "THE LAST CHECK";
    column.heading(state.is_untouched ? "WHAT IS CHECKED" : heading);
    const analysis::Finding* finding = finding_to_tell(state);
    const bool is_told = finding != nullptr && job.result.error.find(finding->message) != std::string::npos;
    const bool is_starters = state.is_untouched && job.result.verdict && !job.result.verdict->needs_a_person();
    if (!is_told && !is_starters) column.paragraph(job.result.error, Ink::alarm);
    if (!job.result.verdict) return;
    if (finding != nullptr) {
        const std::string where =
            finding->story.empty() && finding->cause ? job.result.view->run->source.label(finding->cause) + ": " : "";
        column.paragraph(where + finding->message + ".", ink_of(*finding), body_size, Face::bold);
        const analysis::Beat* clicked = tell_beats(finding->story, finding, column);
        if (clicked != nullptr && clicked->at && !state.path_of_source(clicked->at.file).empty())
            state.edit(state.path_of_source(clicked->at.file), clicked->at.line);
        column.y += 12;
    }
    draw_criteria(state, *job.result.verdict, finding, column);
    column.y += 6;
}

void draw_task(State& state, const Rect& rect) {
    const course::Exercise& exercise = *state.stop->exercise;
    Scroller scroller("exercise", rect, ImGuiMod_None);
    Column column{scroller.origin.x + 28, scroller.origin.x + scroller.width - 28, scroller.origin.y + 14};
    const std::optional<course::Verdict>& last = state.exercise.result.verdict;
    const bool has_passed = last && last->outcome == course::Outcome::pass;
    if (has_passed) column.paragraph("Passed  ✓", Ink::device, heading_size, Face::bold);
    if (!state.solution_source.empty()) {
        column.y -= 10;
        column.heading("WHY THE REFERENCE SOLUTION WORKS");
        column.paragraph(exercise.why_it_works);
        column.y += 16;
    }
    column.paragraph(exercise.title, Ink::text, heading_size + 4, Face::bold);
    if (const course::AssignedExercise* work = state.assigned.find(exercise.id)) {
        column.paragraph(fmt::format("Assigned in {}, for {}{}. {}", state.assigned.title, work->worth(),
                                     state.assigned.due.empty() ? "" : ", due " + state.assigned.due, work->terms),
                         Ink::host);
    }
    column.paragraph(exercise.task, Ink::text, body_size + 1);
    column.paragraph(
        "Click the text, or press Ctrl E, to edit it; Ctrl S saves and checks it. It is checked when another editor "
        "saves "
        "it, too. Click the path to copy it.",
        Ink::muted, body_size - 1);
    const float path_top = column.y;
    column.paragraph(state.answer.string(), Ink::host, body_size - 1, Face::mono);
    if (is_clicked({column.left, path_top, column.right, column.y}, "path") || is_pressed(ImGuiMod_Ctrl | ImGuiKey_C))
        ImGui::SetClipboardText(state.answer.c_str());
    draw_verdict(state, column);
    const std::size_t hints =
        state.solution_source.empty() ? std::min(state.progress.hints_shown[exercise.id], exercise.hints.size()) : 0;
    const std::vector<std::string> fitting = course::hints_for(exercise, last ? &*last : nullptr);
    for (std::size_t index = 0; index < hints; ++index) {
        column.heading(fmt::format("HINT {}", index + 1));
        column.paragraph(fitting[index]);
    }
    scroller.height = column.y - scroller.origin.y;
    // A new hint is at the end, and a pass or the solution at the start. Either may be out of sight.
    int& seen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("asked"), -1);
    const int asked = state.solution_source.empty() && !has_passed ? static_cast<int>(hints) : 100;
    if (seen >= 0 && asked > seen) ImGui::SetScrollY(asked == 100 ? 0 : scroller.height);
    seen = asked;
}

void draw_actions(State& state, const Rect& rect) {
    const course::Exercise& exercise = *state.stop->exercise;
    const bool passed =
        state.exercise.result.verdict && state.exercise.result.verdict->outcome == course::Outcome::pass;
    ButtonRow buttons{rect.right, rect.top, rect.height()};
    if (passed ? buttons.add("Next   →", true, ImGuiKey_Enter) : buttons.add("Skip   →", false, ImGuiKey_N))
        return state.move_on();
    if (buttons.add("Reset", false, ImGuiKey_X)) state.reset_exercise();
    if (buttons.add("Solution", !state.solution_source.empty(), ImGuiKey_S)) state.toggle_solution();
    const std::size_t shown = state.progress.hints_shown[exercise.id];
    if (!passed && shown < exercise.hints.size() &&
        buttons.add(fmt::format("Hint {} of {}", shown + 1, exercise.hints.size()), false, ImGuiKey_H))
        state.next_hint();
    if (state.current_view() != nullptr && buttons.add("See this run", !passed && !state.is_untouched, ImGuiKey_R))
        state.shows_exercise_run = true;
}

}  // namespace

void draw_exercise(State& state, const Rect& rect) {
    RunView* view = state.current_view();
    if (state.shows_exercise_run && view != nullptr) {
        if (button({rect.left, rect.top, rect.left + 200, rect.top + 26}, "←   Back to the exercise", false,
                   ImGuiKey_R))
            state.shows_exercise_run = false;
        ImGui::PushID("run");
        draw_run(state, *view, {rect.left, rect.top + 32, rect.right, rect.bottom});
        return ImGui::PopID();
    }
    const bool has_reference = !state.solution_source.empty();
    // The answer and the reference each need half the width, so the page then goes below them.
    const float split = rect.left + rect.width() * (has_reference ? 0.5F : 0.52F) - 4;
    const float bottom = has_reference ? rect.bottom - std::clamp(rect.height() * 0.27F, 150.0F, 220.0F) : rect.bottom;
    const analysis::Finding* finding = finding_to_tell(state);
    std::vector<StoryMark> marks;
    if (finding != nullptr) {
        marks = marks_of(*finding);
        add_other_findings(*view->run, marks);
    }
    draw_editor(state, view, marks, {rect.left, rect.top, split, bottom});
    if (has_reference) {
        const Rect code{split + 8, rect.top, rect.right, bottom};
        paint(Box{code, Ink::panel, Ink::none, 6});
        paint(Text{{code.left + 14, code.top + 18}, "THE REFERENCE SOLUTION", Ink::device, body_size - 1, Face::bold});
        draw_listing(state.solution_source, {code.left, code.top + 32, code.right, code.bottom});
    }
    const Rect page{has_reference ? rect.left : split + 8, has_reference ? bottom + 8 : rect.top, rect.right,
                    rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    draw_task(state, {page.left, page.top + 4, page.right, page.bottom - 56});
    draw_actions(state, {page.left + 12, page.bottom - 48, page.right - 12, page.bottom - 14});
}

}  // namespace structlab::viewer
