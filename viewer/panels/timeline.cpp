// The steps of a run on a line, to click, drag or play through.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/steps.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

using trace::StepIndex;

constexpr double seconds_per_step = 1.1;
constexpr float label_size = 13;
constexpr float closest_dots = 11;

// A disc for the host's own work, a square for the runtime's and the device's, and an exclamation mark for a mistake.
void paint_step(const RunView& view, StepIndex index, Point at) {
    for (const analysis::Finding& finding : view.run->findings) {
        if (finding.step != index || finding.time == 0 || finding.severity == analysis::Severity::note) continue;
        paint_disc(at, 8, ink_of(finding));
        paint(Text{at, "!", Ink::panel, 14, Face::bold, Align::centre});
        return;
    }
    const analysis::StepInfo& step = view.run->model.steps[index];
    if (step.call != nullptr || step->issued != 0) {
        paint(Box{{at.x - 5, at.y - 5, at.x + 5, at.y + 5}, Ink::device, Ink::none, 2});
    } else {
        paint_disc(at, 5, step->kind == trace::StepKind::statement ? Ink::host : Ink::faint);
    }
}

void handle_controls(State& state, RunView& view, const Rect& rect) {
    static double last_move = 0;
    const Rect row{rect.left + 10, rect.top + 9, rect.right, rect.bottom - 9};
    const std::size_t last = view.step_count() - 1;
    const StepIndex before = view.step;
    if (button({row.left, row.top, row.left + 32, row.bottom}, "←") || is_pressed(ImGuiKey_LeftArrow, true))
        view.go_to(view.step - std::min(view.step, 1U));
    if (button({row.left + 104, row.top, row.left + 136, row.bottom}, "→") || is_pressed(ImGuiKey_RightArrow, true))
        view.go_to(view.step + 1);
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
    const float left = rect.left + 186;
    const std::string total = std::to_string(view.step_count() - 1);
    const float right = rect.right - 56 - 2 * width_of(total, label_size, Face::sans);
    const float y = rect.top + 16;
    const auto last = static_cast<StepIndex>(view.step_count() - 1);
    const float spacing = (right - left) / static_cast<float>(std::max(last, 1U));
    const auto x_of = [&](StepIndex index) { return left + spacing * static_cast<float>(index); };
    is_clicked({left - 14, rect.top, right + 14, rect.bottom}, "timeline");
    if (ImGui::IsItemActive()) {
        state.is_playing = false;
        const auto wanted =
            static_cast<std::size_t>(std::max(std::round((ImGui::GetMousePos().x - left) / spacing), 0.0F));
        if (wanted != view.step) view.go_to(wanted);
    }
    paint(Box{{left, y - 1.5F, right, y + 1.5F}, Ink::rule});
    paint(Text{{rect.right - 14, y},
               fmt::format("{} / {}", view.step, last),
               Ink::muted,
               label_size,
               Face::sans,
               Align::right});

    std::vector<StepIndex> marked{view.step};
    for (const analysis::Finding& finding : view.run->findings) marked.push_back(finding.step);
    for (const bool calls : {true, false}) {
        for (StepIndex index = 0; spacing >= closest_dots && index <= last; ++index) {
            if ((view.run->model.steps[index]->kind != trace::StepKind::statement) == calls) marked.push_back(index);
        }
    }
    // Labels go to the steps that matter most first, where there is room.
    std::vector<Rect> taken;
    for (const StepIndex index : marked) {
        const bool is_current = index == view.step;
        if (!is_current) paint_step(view, index, {x_of(index), y});
        std::string label = fit_mono(analysis::step_label(view.run->model, index), label_size, 150);
        const auto room_for = [&] {
            const float half = width_of(label, label_size, Face::sans) / 2 + 5;
            return Rect{x_of(index) - half, 0, x_of(index) + half, 1};
        };
        for (const std::string_view prefix : {"cudaDevice", "cudaStream"}) {
            if (room_for().width() > spacing * 1.2F && label.starts_with(prefix) && label.ends_with("Synchronize") &&
                !is_current)
                label.erase(0, prefix.size());
        }
        if (std::ranges::any_of(taken, [&](const Rect& other) { return other.overlaps(room_for()); })) continue;
        taken.push_back(room_for());
        paint(Text{{x_of(index), y + 20},
                   label,
                   is_current ? Ink::text : Ink::muted,
                   label_size,
                   is_current ? Face::bold : Face::sans,
                   Align::centre});
    }
    paint_disc({x_of(view.step), y}, 11, Ink::text);
    paint_disc({x_of(view.step), y}, 9.5F, Ink::panel);
    paint_step(view, view.step, {x_of(view.step), y});
}

}  // namespace structlab::viewer
