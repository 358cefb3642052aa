// The panel at the bottom: what this step did, or the finding's story at the step where it shows.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float side_width = 310;
constexpr float inset = 20;
constexpr float story_padding = 8;
constexpr float beat_indent = 26;
constexpr float story_size = 16;

// These give the beat that was clicked.
const analysis::Beat* tell_why(const std::vector<analysis::Beat>& beats, Column& column) {
    column.paragraph("Why is this value here?", Ink::text, heading_size - 1, Face::bold);
    const analysis::Beat* clicked = tell_beats(beats, nullptr, column);
    column.y += 4;
    column.paragraph("Click a line to go to its step. Esc brings the step's story back.", Ink::faint, story_size - 2);
    return clicked;
}

// A lesson has pages of its own for the fix and for real hardware.
const analysis::Beat* tell_finding(const RunView& view, const analysis::Finding& finding, bool is_lesson,
                                   Column& column) {
    column.paragraph(finding.message, Ink::text, heading_size - 1, Face::bold);
    const analysis::Beat* clicked = tell_beats(finding.story, &finding, column);
    column.y += 4;
    if (finding.step < view.step_count()) column.paragraph(view.caption_at(finding.step), Ink::muted, story_size);
    if (is_lesson && view.step_count() > 0) return clicked;
    if (!finding.fix.empty()) column.paragraph("Fix: " + finding.fix, Ink::muted, story_size);
    if (&finding == view.finding()) column.paragraph(view.walk_in_words(), Ink::muted, story_size);
    column.paragraph(finding.on_hardware, Ink::muted, story_size);
    if (column.only_measures) return clicked;  // the rest may be scrolled to
    for (const analysis::Beat& beat : finding.consequences)
        column.paragraph(fmt::format("Then, at line {}: {}.", beat.at.line, beat.text), Ink::muted, story_size);
    return clicked;
}

void tell_start(const State& state, Column& column) {
    if (state.tab == Tab::fixed) return column.paragraph(state.lesson()->fix, Ink::text, story_size);
    column.paragraph(
        "Step with the arrow keys, or press Space to play. K jumps to the key step. Click a value to see its "
        "bytes and where it came from. Help explains the picture.",
        Ink::muted, story_size);
}

void tell_step(const State& state, const RunView& view, Column& column) {
    column.paragraph(view.headline, Ink::text, heading_size - 2, Face::bold);
    column.paragraph(view.caption_at(view.step), Ink::text, body_size + 1);
    if (view.step == 0) tell_start(state, column);
    if (view.shows_finding()) column.paragraph("Earlier: " + view.finding()->message + ".", Ink::muted, story_size);
    if (view.timeline.loop_at(view.step) != nullptr)
        column.paragraph("This is a later round of a loop. L goes past the loop, and D to the next CUDA call.",
                         Ink::faint, story_size - 2);
    if (view.run->findings.empty() && (view.step + 1 == view.step_count() || state.tab == Tab::file))
        column.paragraph("No mistakes were found in this run.", Ink::device);
}

void draw_output(const State& state, const RunView& view, const Rect& rect) {
    constexpr std::size_t longest_output = 20000;
    Scroller scroller("output", rect, ImGuiMod_Alt);
    Column column{scroller.origin.x, scroller.origin.x + scroller.width - 12, scroller.origin.y};
    const trace::Trace& recorded = view.run->trace;
    const std::string output =
        recorded.standard_output.substr(0, longest_output) + recorded.standard_error.substr(0, longest_output);
    if (!output.empty() && (view.step >= view.key_step || state.lesson() == nullptr || state.tab == Tab::file)) {
        column.paragraph("By its end, the program prints", Ink::faint, story_size - 2);
        column.y -= 5;
        column.paragraph(output, Ink::text, story_size - 1, Face::mono);
        if (output.size() < recorded.standard_output.size() + recorded.standard_error.size())
            column.paragraph("… `structlab run` prints all of it.", Ink::faint, story_size - 2);
    }
    scroller.height = column.y - scroller.origin.y - 5;
}

void draw_onward(State& state, RunView& view, const Rect& rect) {
    if (view.run->findings.size() > 1 && state.tab != Tab::broken) {
        if (button(rect, fmt::format("Finding {} of {}   →", view.finding_index + 1, view.run->findings.size()), true,
                   ImGuiKey_N))
            view.show_finding(view.finding_index + (view.is_at_finding() ? 1 : 0));
    } else if (state.tab == Tab::broken &&
               (view.shows_finding() || (view.finding() == nullptr && view.step >= view.key_step))) {
        const course::Choice* prediction = state.prediction();
        if (prediction != nullptr) {
            paint(Text{{rect.left, rect.centre().y},
                       prediction->is_right ? "You predicted this  ✓" : "Not what you predicted",
                       prediction->is_right ? Ink::device : Ink::caution,
                       story_size - 1,
                       Face::sans});
        }
        if (button({prediction != nullptr ? rect.right - 126 : rect.left, rect.top, rect.right, rect.bottom},
                   "See the fix   →", true, ImGuiKey_Enter))
            state.show(Tab::fixed);
    } else if (state.tab == Tab::fixed && view.step >= view.key_step) {
        if (button(rect, "Compare the two   →", true, ImGuiKey_Enter)) state.show(Tab::compare);
    } else if (state.tab == Tab::broken || state.tab == Tab::fixed) {
        if (button(rect, "Next step   →", true, ImGuiKey_Enter)) view.go_to(view.step + 1);
        if (is_pressed(ImGuiKey_N)) view.show_finding(0);
    } else if (view.finding() != nullptr && !view.is_at_finding()) {
        if (button(rect, "Go to the finding   →", false, ImGuiKey_N)) view.show_finding(view.finding_index);
    }
}

}  // namespace

void draw_tried_fix(State& state, const Rect& rect) {
    const TriedFix& fix = *state.trial.result.fix;
    paint(Box{rect, Ink::card, Ink::none, 6});
    paint(Text{
        {rect.left + 12, rect.top + 17}, "Fix · tried, and " + fix.outcome, Ink::device, story_size - 1, Face::sans});
    ImGui::PushID("fix");
    draw_difference(fix.lines, {rect.left, rect.top + 28, rect.right, rect.bottom});
    ImGui::PopID();
    if (ButtonRow{rect.right - 6, rect.top + 5}.add("Apply", true) || is_command(ImGuiKey_Enter)) state.apply_fix();
}

const analysis::Beat* tell_beats(const std::vector<analysis::Beat>& beats, const analysis::Finding* finding,
                                 Column& column) {
    const analysis::Beat* clicked = nullptr;
    for (std::size_t index = 0; index < beats.size(); ++index) {
        const analysis::Beat& beat = beats[index];
        Column text = column.indented(beat_indent);
        text.paragraph(beat.text, Ink::text, story_size);
        if (!column.only_measures) {
            paint_badge({column.left + 9, column.y + 10}, std::to_string(index + 1),
                        finding != nullptr ? ink_of(*finding, beat) : Ink::muted);
            if (is_clicked({column.left, column.y, column.right, text.y}, std::to_string(index).c_str()))
                clicked = &beat;
        }
        column.y = text.y - 4;
    }
    return clicked;
}

float story_height(const State& state, const RunView& view, float width) {
    const Column blank{inset, width - side_width - inset, story_padding + 2, true};
    Column start = blank;
    start.y += 28;
    tell_start(state, start);
    float tallest = std::max(start.y, state.tab == Tab::file && state.trial.result.fix ? 190.0F : 124.0F);
    for (const analysis::Finding& finding :
         std::span(view.run->findings).first(std::min<std::size_t>(view.run->findings.size(), 8))) {
        Column column = blank;
        tell_finding(view, finding, state.tab == Tab::broken, column);
        tallest = std::max(tallest, column.y);
    }
    return tallest;
}

void draw_story(State& state, RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    const std::vector<analysis::Beat> why = view.why_selected();
    const bool tells_finding = view.is_at_finding() && why.empty();
    const bool offers_fix = state.tab == Tab::file && state.trial.result.fix && view.is_at_finding();
    const float side_left = rect.right - (offers_fix ? std::max(side_width, rect.width() * 0.4F) : side_width);
    paint(Box{{rect.left, rect.top, rect.left + 5, rect.bottom},
              tells_finding ? ink_of(*view.finding()) : Ink::rule,
              Ink::none,
              2});
    {
        Scroller scroller("story", {rect.left + inset, rect.top + story_padding, side_left, rect.bottom - 2},
                          ImGuiMod_Ctrl);
        Column column{scroller.origin.x, scroller.origin.x + scroller.width - inset, scroller.origin.y};
        if (!why.empty()) {
            if (const analysis::Beat* beat = tell_why(why, column)) view.go_to(beat->step);
        } else if (tells_finding) {
            if (const analysis::Beat* beat = tell_finding(view, *view.finding(), state.tab == Tab::broken, column))
                view.go_to(beat->step);
        } else if (view.step_count() > 0) {
            tell_step(state, view, column);
        }
        scroller.height = column.y - scroller.origin.y - 5;
    }
    const Rect side{side_left + 8, rect.top + 10, rect.right - 12, rect.bottom - 10};
    const bool has_button = state.tab != Tab::file || view.run->findings.size() > (view.is_at_finding() ? 1 : 0);
    const Rect above{side.left, side.top, side.right, side.bottom - (has_button ? 34.0F : 0.0F)};
    offers_fix ? draw_tried_fix(state, above) : draw_output(state, view, above);
    draw_onward(state, view, {side.left, side.bottom - 31, side.right, side.bottom});
}

}  // namespace structlab::viewer
