// The panel at the bottom: what this step did, or the finding's story once it has happened.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/steps.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float side_width = 270;
constexpr float inset = 22;
constexpr float beat_indent = 28;
constexpr float story_size = 15.5F;

void tell_finding(RunView& view, Column& column) {
    const analysis::Finding& finding = *view.finding();
    column.paragraph(finding.message, Ink::text, heading_size - 1, Face::bold);
    for (std::size_t index = 0; index < finding.story.size(); ++index) {
        const analysis::Beat& beat = finding.story[index];
        Column text = column.indented(beat_indent);
        paint_badge({column.left + 9, column.y + 10}, std::to_string(index + 1), ink_of(finding, beat));
        text.paragraph(beat.text, Ink::text, story_size);
        if (is_clicked({column.left, column.y, column.right, text.y}, std::to_string(index).c_str()))
            view.go_to(beat.step);
        column.y = text.y - 2;
    }
    column.y += 2;
    if (!finding.fix.empty()) column.paragraph("Fix: " + finding.fix, Ink::muted, story_size);
    if (!finding.on_hardware.empty()) column.paragraph(finding.on_hardware, Ink::muted, story_size);
    for (const analysis::Beat& beat : finding.consequences)
        column.paragraph(fmt::format("Then, at line {}: {}.", beat.at.line, beat.text), Ink::muted, story_size);
}

void tell_step(const State& state, const RunView& view, Column& column) {
    const analysis::Model& model = view.run->model;
    const trace::Line at = model.steps[view.step]->at;
    column.paragraph((at ? view.run->source.label(at) + ".  " : "") + analysis::step_summary(model, view.step),
                     Ink::text, heading_size - 2, Face::bold);
    column.paragraph(view.captions[view.step], Ink::text, body_size + 1);
    if (view.step == 0 && state.tab == Tab::fixed) column.paragraph(state.lesson->fix);
    if (view.step == 0)
        column.paragraph(
            "Step with the arrow keys, or press Space to play. K jumps to the key step. Click a value to see its "
            "bytes.",
            Ink::muted, story_size);
    if (view.step + 1 == view.step_count() && view.run->findings.empty())
        column.paragraph("No mistakes were found in this run.", Ink::device);
}

void draw_output(const State& state, const RunView& view, const Rect& rect) {
    Scroller scroller("output", rect);
    Column column{scroller.origin.x, scroller.origin.x + scroller.width - 12, scroller.origin.y};
    const course::Choice* prediction = state.tab == Tab::broken && view.shows_finding() ? state.prediction() : nullptr;
    if (prediction != nullptr)
        column.paragraph(prediction->is_right ? "You predicted this  ✓" : "Not what you predicted",
                         prediction->is_right ? Ink::device : Ink::caution, story_size);
    const std::string output = (view.run->trace.standard_output + view.run->trace.standard_error).substr(0, 4000);
    const bool has_run = view.shows_finding() || view.step + 2 >= view.step_count() || view.step >= view.key_step();
    if (!output.empty() && has_run) {
        column.paragraph("The program prints", Ink::faint, story_size - 2);
        column.y -= 4;
        column.paragraph(output, Ink::muted, story_size - 1, Face::mono);
    }
    scroller.height = column.y - scroller.origin.y - 5;
}

void draw_onward(State& state, RunView& view, const Rect& rect) {
    if (view.run->findings.size() > 1 && state.tab != Tab::broken) {
        if (button(rect, fmt::format("Finding {} of {}   →", view.finding_index + 1, view.run->findings.size()), true,
                   ImGuiKey_N))
            view.show_finding(view.finding_index + 1);
    } else if (state.tab == Tab::broken && view.shows_finding()) {
        if (button(rect, "See the fix   →", true, ImGuiKey_Enter)) state.show(Tab::fixed);
    } else if (state.tab == Tab::fixed && view.step >= view.key_step()) {
        if (button(rect, "Compare the two   →", true, ImGuiKey_Enter)) state.show(Tab::compare);
    } else if (view.finding() != nullptr && !view.shows_finding()) {
        if (button(rect, "Go to the trouble   →", false, ImGuiKey_N)) view.show_finding(view.finding_index);
    }
}

}  // namespace

Ink ink_of(const analysis::Finding& finding) {
    if (finding.severity == analysis::Severity::note) return Ink::muted;
    return finding.severity == analysis::Severity::error ? Ink::alarm : Ink::caution;
}

Ink ink_of(const analysis::Finding& finding, const analysis::Beat& beat) {
    if (beat.at == finding.symptom) return ink_of(finding);
    return beat.at == finding.cause ? Ink::caution : Ink::muted;
}

float story_height(const RunView& view, float width) {
    float tallest = 130;
    const Column column{inset, width - side_width - inset, 0};
    for (const analysis::Finding& finding :
         std::span(view.run->findings).first(std::min<std::size_t>(view.run->findings.size(), 8))) {
        float height = 30 + column.height_of(finding.message, heading_size - 1, Face::bold) +
                       column.height_of("Fix: " + finding.fix, story_size);
        for (const analysis::Beat& beat : finding.story)
            height += column.indented(beat_indent).height_of(beat.text, story_size) + 3;
        if (!finding.on_hardware.empty()) height += column.height_of(finding.on_hardware, story_size) + 5;
        tallest = std::max(tallest, height + 4);
    }
    return tallest;
}

void draw_story(State& state, RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    const bool tells_finding =
        view.shows_finding() && (view.step == view.finding()->step || view.captions[view.step].empty());
    paint(Box{{rect.left, rect.top, rect.left + 5, rect.bottom},
              tells_finding ? ink_of(*view.finding()) : Ink::rule,
              Ink::none,
              2});
    {
        Scroller scroller("story", {rect.left + inset, rect.top + 10, rect.right - side_width, rect.bottom - 4});
        Column column{scroller.origin.x, scroller.origin.x + scroller.width - inset, scroller.origin.y};
        if (view.step_count() > 0 && (!tells_finding || view.step != view.finding()->step))
            tell_step(state, view, column);
        if (tells_finding) tell_finding(view, column);
        scroller.height = column.y - scroller.origin.y - 5;
    }
    const Rect side{rect.right - side_width + 10, rect.top + 12, rect.right - 14, rect.bottom - 12};
    draw_output(state, view, {side.left, side.top, side.right, side.bottom - 38});
    draw_onward(state, view, {side.left, side.bottom - 33, side.right, side.bottom});
}

}  // namespace structlab::viewer
