// Where the learner is, the lesson's tabs, and the buttons that are always there.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float title_size = heading_size - 2;

void draw_tabs(State& state, const Rect& rect) {
    struct Entry {
        Tab tab;
        const char* label;
        ImGuiKey key;
    };
    constexpr std::array<Entry, 6> entries{{{Tab::predict, "Predict", ImGuiKey_P},
                                            {Tab::broken, "Broken", ImGuiKey_B},
                                            {Tab::fixed, "Fixed", ImGuiKey_F},
                                            {Tab::compare, "Compare", ImGuiKey_C},
                                            {Tab::file, "What if?", ImGuiKey_W},
                                            {Tab::exercise, "Exercise", ImGuiKey_E}}};
    const float width = rect.width() / entries.size();
    float x = rect.left;
    for (const Entry& entry : entries) {
        const bool is_offered = entry.tab == Tab::file ? state.lesson() != nullptr : state.has_tab(entry.tab);
        if (is_offered &&
            button({x + 2, rect.top, x + width - 2, rect.bottom}, entry.label, state.tab == entry.tab, entry.key)) {
            if (entry.tab == Tab::file && state.tab != Tab::file)
                state.what_if(state.lesson()->request(state.tab == Tab::fixed));
            state.show(entry.tab);
        }
        x += width;
    }
}

// Gives the left edge of what it drew.
float draw_tools(State& state, const Rect& line) {
    float x = line.right + 4;
    const auto next = [&](float width) {
        x -= width + 4;
        return Rect{x, line.top, x + width, line.bottom};
    };
    if (button(next(50), "Help", false, ImGuiKey_F1) || is_pressed(ImGuiMod_Shift | ImGuiKey_Slash))
        state.overlay = Overlay::help;
    if (button(next(52), state.is_light ? "Dark" : "Light", false, ImGuiKey_T)) state.is_light = !state.is_light;
    if (button(next(54), "Open", false, ImGuiKey_O) || is_pressed(ImGuiMod_Ctrl | ImGuiKey_O)) state.ask(Overlay::open);
    if (line.width() < 1100) return x;
    const RunView* view = state.current_view();
    std::string status =
        view == nullptr || view->run->trace.device == "virtual" ? "virtual device" : view->run->trace.device;
    if (state.is_waiting()) status = "compiling…";
    if (state.stop != nullptr)
        status +=
            fmt::format("  ·  {} of {} done", state.progress.passed_in(state.course), state.course.exercises.size());
    // The same room whatever it says, so that the tabs stay where they are.
    return x - 12 -
           std::max(paint(Text{{x - 12, line.centre().y}, status, Ink::muted, body_size - 2, Face::sans, Align::right}),
                    180.0F);
}

}  // namespace

void draw_top_bar(State& state, const Rect& rect) {
    paint(Box{rect, Ink::panel});
    const Rect line = rect.inset(8, 7);
    const float y = line.centre().y;
    if (button({line.left, line.top, line.left + 72, line.bottom}, "Course", state.tab == Tab::map, ImGuiKey_M))
        state.tab != Tab::map ? state.show(Tab::map) : state.close_map();
    const float tools_left = draw_tools(state, line);
    float x = line.left + 86;
    if (state.stop == nullptr) {
        paint(Text{{x, y}, fit_mono(state.file.string(), title_size, tools_left - x - 20), Ink::text, title_size});
        return;
    }
    const float tabs_width = std::clamp(line.width() * 0.34F, 400.0F, 480.0F);
    const float tabs_left = std::min(std::max(line.centre().x - tabs_width / 2, x + 420), tools_left - tabs_width - 12);
    const std::string title = state.lesson() != nullptr
                                  ? fmt::format("{}  {}", state.lesson()->number, state.stop->title)
                                  : state.stop->title;
    const std::string chapter = state.stop->chapter + "  /   ";
    if (x + width_of(chapter, body_size - 1, Face::sans) + width_of(title, title_size, Face::bold) + 12 < tabs_left)
        x += paint(Text{{x, y}, chapter, Ink::muted, body_size - 1, Face::sans});
    if (tabs_left - x > 60)
        paint(
            Text{{x, y}, fitted(title, title_size, Face::bold, tabs_left - x - 10), Ink::text, title_size, Face::bold});
    draw_tabs(state, {tabs_left, line.top, tabs_left + tabs_width, line.bottom});
}

}  // namespace structlab::viewer
