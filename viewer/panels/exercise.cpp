// The exercise: the task, the verdict on the file as last saved, hints, and the learner's own run.
#include <fmt/format.h>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

void draw_criteria(const course::Verdict& verdict, Column& column) {
    for (const course::Criterion& criterion : verdict.criteria) {
        paint_badge({column.left + 9, column.y + 11}, criterion.passed ? "✓" : "×",
                    criterion.passed ? Ink::device : Ink::alarm);
        paint(Text{{column.right, column.y + 11},
                   fmt::format("{} / {}", criterion.passed ? criterion.points : 0, criterion.points),
                   Ink::muted,
                   body_size - 1,
                   Face::sans,
                   Align::right});
        Column text{column.left + 28, column.right - 50, column.y};
        text.paragraph(criterion.name);
        if (verdict.outcome == course::Outcome::wrong && !criterion.detail.empty()) {
            text.y -= 4;
            text.paragraph(criterion.detail, Ink::muted, body_size - 2);
        }
        column.y = text.y;
    }
}

void draw_verdict(const State& state, Column& column) {
    const Job& job = state.exercise;
    column.heading(job.is_busy() ? "CHECKING…" : "THE LAST CHECK");
    column.paragraph(job.result.error, Ink::alarm);
    if (!job.result.verdict) return;
    draw_criteria(*job.result.verdict, column);
    column.y += 6;
    if (job.result.verdict->outcome == course::Outcome::pass) {
        column.paragraph("Passed  ✓", Ink::device, heading_size, Face::bold);
    } else if (job.result.view && job.result.view->finding() != nullptr) {
        const analysis::Finding& finding = *job.result.view->finding();
        column.paragraph(fmt::format("{}: {}.", job.result.view->run->source.label(finding.cause), finding.message),
                         ink_of(finding));
    }
}

// Gives the lesson to go on to, if the learner asked.
const course::Lesson* draw_actions(State& state, const course::Exercise& exercise, const Rect& rect) {
    const bool passed =
        state.exercise.result.verdict && state.exercise.result.verdict->outcome == course::Outcome::pass;
    const auto third = [&](float index) {
        return Rect{rect.left + rect.width() / 3 * index + 3, rect.top, rect.left + rect.width() / 3 * (index + 1) - 3,
                    rect.bottom};
    };
    if (state.current_view() != nullptr && button(third(0), "See this run", !passed, ImGuiKey_R))
        state.shows_exercise_run = true;
    if (button(third(1), state.solution_source.empty() ? "Show the solution" : "Show my file", false, ImGuiKey_S))
        state.reveal_solution();
    if (passed)
        return state.next_lesson() != nullptr && button(third(2), "Next lesson   →", true, ImGuiKey_Enter)
                   ? state.next_lesson()
                   : nullptr;
    const std::size_t shown = state.progress.hints_shown[exercise.id];
    if (shown < exercise.hints.size() &&
        button(third(2), fmt::format("Hint {} of {}", shown + 1, exercise.hints.size()), false, ImGuiKey_H))
        state.next_hint();
    return nullptr;
}

}  // namespace

void draw_exercise(State& state, const Rect& rect) {
    RunView* view = state.current_view();
    if (state.shows_exercise_run && view != nullptr) {
        if (button({rect.left, rect.top, rect.left + 200, rect.top + 28}, "←   Back to the exercise", false,
                   ImGuiKey_R))
            state.shows_exercise_run = false;
        return draw_run(state, *view, {rect.left, rect.top + 36, rect.right, rect.bottom});
    }
    const course::Exercise& exercise = *state.current_exercise();
    const float split = rect.left + rect.width() * 0.48F;
    const Rect code{rect.left, rect.top, split, rect.bottom};
    if (!state.solution_source.empty()) {
        draw_listing(state.solution_source, code);
    } else if (view != nullptr) {
        draw_listing(view->run->trace.sources.front().text, code);
    } else {
        draw_absence(state.exercise, code);
    }
    const Rect page{split + margin, rect.top, rect.right, rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    {
        Scroller scroller("exercise", {page.left, page.top + 4, page.right, page.bottom - 62});
        Column column{scroller.origin.x + 28, scroller.origin.x + scroller.width - 28, scroller.origin.y + 16};
        column.paragraph(exercise.title, Ink::text, heading_size + 4, Face::bold);
        column.paragraph(exercise.task, Ink::text, body_size + 1);
        column.paragraph("Edit this file in your own editor. It is checked whenever you save. Click to copy the path.",
                         Ink::muted, body_size - 1);
        const float path_top = column.y;
        column.paragraph(state.answer.string(), Ink::host, body_size, Face::mono);
        if (is_clicked({column.left, path_top, column.right, column.y}, "path"))
            ImGui::SetClipboardText(state.answer.c_str());
        if (!state.solution_source.empty()) {
            column.heading("WHY THE SOLUTION WORKS");
            column.paragraph(exercise.why_it_works);
        }
        draw_verdict(state, column);
        for (std::size_t index = 0; index < std::min(state.progress.hints_shown[exercise.id], exercise.hints.size());
             ++index) {
            column.heading(fmt::format("HINT {}", index + 1));
            column.paragraph(exercise.hints[index]);
        }
        scroller.height = column.y - scroller.origin.y;
    }
    if (const course::Lesson* next =
            draw_actions(state, exercise, {page.left + 24, page.bottom - 52, page.right - 24, page.bottom - 16}))
        state.open_lesson(*next);
}

}  // namespace structlab::viewer
