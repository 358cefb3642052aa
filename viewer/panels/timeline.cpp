// The steps of a run on a line, to click, drag or play through.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/insides.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

using trace::StepIndex;

constexpr double seconds_per_step = 1.1;
constexpr float label_size = 13;

void handle_controls(State& state, RunView& view, const Rect& rect) {
    static double last_move = 0;
    const Rect row{rect.left + 10, rect.top + 9, rect.right, rect.bottom - 9};
    const std::size_t last = view.step_count() - 1;
    const StepIndex before = view.step;
    if (button({row.left, row.top, row.left + 32, row.bottom}, "←") || is_pressed(ImGuiKey_LeftArrow, true))
        view.go_to(view.step - std::min(view.step, 1U));
    if (button({row.left + 104, row.top, row.left + 136, row.bottom}, "→") || is_pressed(ImGuiKey_RightArrow, true))
        view.go_to(view.step + 1);
    if (button({row.left + 140, row.top, row.left + 254, row.bottom}, "Next CUDA call") || is_pressed(ImGuiKey_D, true))
        view.go_to(view.timeline.next_call(view.step, true));
    if (is_pressed(ImGuiMod_Shift | ImGuiKey_D, true)) view.go_to(view.timeline.next_call(view.step, false));
    if (is_pressed(ImGuiKey_L, true)) view.go_to(view.timeline.past_loop(view.step, true));
    if (is_pressed(ImGuiMod_Shift | ImGuiKey_L, true)) view.go_to(view.timeline.past_loop(view.step, false));
    if (is_pressed(ImGuiKey_Home)) view.go_to(0);
    if (is_pressed(ImGuiKey_End)) view.go_to(last);
    if (is_pressed(ImGuiKey_K)) view.go_to(view.key_step);
    if (is_pressed(ImGuiKey_LeftBracket, true)) view.go_to_adjacent_line(false);
    if (is_pressed(ImGuiKey_RightBracket, true)) view.go_to_adjacent_line(true);
    if (view.step != before) state.is_playing = false;
    if (button({row.left + 36, row.top, row.left + 100, row.bottom}, state.is_playing ? "Pause" : "Play",
               state.is_playing, ImGuiKey_Space)) {
        state.is_playing = !state.is_playing;
        if (view.step == last) view.go_to(0);
        last_move = ImGui::GetTime();
    }
    // A caption needs time to be read.
    if (state.is_playing &&
        ImGui::GetTime() - last_move > seconds_per_step * (view.captions[view.step].empty() ? 1 : 4)) {
        last_move = ImGui::GetTime();
        view.go_to(view.step + 1);
        state.is_playing = view.step != last && (view.finding() == nullptr || view.finding()->step != view.step);
    }
}

}  // namespace

void draw_timeline(State& state, RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    handle_controls(state, view, rect);
    const std::string total = std::to_string(view.step_count() - 1);
    const bool can_enter = &view == state.current_view() && launch_to_enter(view);
    if (can_enter && button({rect.left + 268, rect.top + 9, rect.left + 362, rect.bottom - 9}, "Step inside",
                            view.run->model.steps[view.step]->kind == trace::StepKind::kernel, ImGuiKey_I))
        state.enter_launch();
    const Rect line{rect.left + (view.run->model.launches.empty() ? 296.0F : 394.0F), rect.top + 5,
                    rect.right - 56 - 2 * width_of(total, label_size, Face::sans), rect.bottom};
    is_clicked(line.inset(-14, 0), "timeline");
    const StepIndex under = view.timeline.step_nearest((ImGui::GetMousePos().x - line.left) / line.width());
    if (ImGui::IsItemActive()) {
        state.is_playing = false;
        if (under != view.step) view.go_to(under);
    } else if (const Timeline::Loop* loop = ImGui::IsItemHovered() ? view.timeline.loop_at(under) : nullptr) {
        show_tooltip(fmt::format("A loop goes on for {} steps. L goes past it.", loop->last - loop->first + 1));
    }
    paint(view.timeline.draw(line, view.step), {});
    paint(Text{{rect.right - 14, line.top + Timeline::line_y},
               fmt::format("{} / {}", view.step, total),
               Ink::muted,
               label_size,
               Face::sans,
               Align::right});
}

}  // namespace structlab::viewer
