// How the window is divided, and its top bar.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float bar_height = 46;
constexpr float timeline_height = 58;

void handle_keys(State& state) {
    if (is_pressed(ImGuiKey_T)) state.is_light = !state.is_light;
    if (!ImGui::GetIO().KeyCtrl) return;
    if (ImGui::IsKeyPressed(ImGuiKey_Equal) || ImGui::IsKeyPressed(ImGuiKey_KeypadAdd))
        state.zoom = std::min(state.zoom + 0.125F, 3.0F);
    if (ImGui::IsKeyPressed(ImGuiKey_Minus) || ImGui::IsKeyPressed(ImGuiKey_KeypadSubtract))
        state.zoom = std::max(state.zoom - 0.125F, 0.5F);
    if (ImGui::IsKeyPressed(ImGuiKey_0)) state.zoom = 1;
}

void draw_tabs(State& state, const Rect& rect) {
    struct Entry {
        Tab tab;
        const char* label;
        ImGuiKey key;
    };
    constexpr std::array<Entry, 5> entries{{{Tab::predict, "Predict", ImGuiKey_P},
                                            {Tab::broken, "Broken", ImGuiKey_B},
                                            {Tab::fixed, "Fixed", ImGuiKey_F},
                                            {Tab::compare, "Compare", ImGuiKey_C},
                                            {Tab::exercise, "Exercise", ImGuiKey_E}}};
    const float width = rect.width() / entries.size();
    float x = rect.left;
    for (const Entry& entry : entries) {
        if (button({x + 2, rect.top, x + width - 2, rect.bottom}, entry.label, state.tab == entry.tab, entry.key))
            state.show(entry.tab);
        x += width;
    }
}

}  // namespace

void draw_top_bar(State& state, const Rect& rect) {
    paint(Box{rect, Ink::panel});
    const Rect line = rect.inset(margin, 8);
    const float y = line.centre().y;
    if (button({line.left, line.top, line.left + 76, line.bottom}, "Course", state.tab == Tab::map, ImGuiKey_M)) {
        state.show(state.tab != Tab::map ? Tab::map : (state.lesson != nullptr ? Tab::broken : Tab::file));
    }
    const auto passed = std::ranges::count_if(state.course.exercises, [&](const course::Exercise& exercise) {
        return state.progress.passed.contains(exercise.id);
    });
    const RunView* view = state.current_view();
    const std::string device =
        view == nullptr || view->run->trace.device == "virtual" ? "virtual device" : view->run->trace.device;
    const std::string status = fmt::format("{}   ·   {} of {} done", device, passed, state.course.exercises.size());
    const float status_left =
        line.right - 6 - paint(Text{{line.right - 6, y}, status, Ink::muted, body_size - 2, Face::sans, Align::right});
    float x = line.left + 92;
    if (state.lesson == nullptr) {
        paint(Text{{x, y},
                   fit_mono(state.file.string(), heading_size - 2, status_left - x - 20),
                   Ink::text,
                   heading_size - 2});
        return;
    }
    constexpr float tabs_width = 440;
    const std::string title =
        fmt::format("{}  {}", state.lesson - state.course.lessons.data() + 1, state.lesson->title);
    const std::string chapter = state.lesson->chapter + "  /   ";
    const float title_width = width_of(title, heading_size - 2, Face::bold);
    const float tabs_left =
        std::min(std::max(line.centre().x - tabs_width / 2, x + title_width + 24), status_left - tabs_width - 16);
    if (x + width_of(chapter, body_size - 1, Face::sans) + title_width + 16 < tabs_left)
        x += paint(Text{{x, y}, chapter, Ink::muted, body_size - 1, Face::sans});
    paint(Text{{x, y}, title, Ink::text, heading_size - 2, Face::bold});
    draw_tabs(state, {tabs_left, line.top, tabs_left + tabs_width, line.bottom});
}

void draw_absence(const Job& job, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    if (job.is_busy()) {
        paint(Text{rect.centre(), "Compiling and running…", Ink::muted, heading_size, Face::sans, Align::centre});
        return;
    }
    Column column{rect.left + 32, rect.right - 32, rect.top + 32};
    column.paragraph("This could not be opened", Ink::alarm, heading_size, Face::bold);
    column.paragraph(job.result.error);
}

void draw_run(State& state, RunView& view, const Rect& rect) {
    const float story = std::clamp(story_height(view, rect.width()), 110.0F, std::max(110.0F, rect.height() * 0.3F));
    const float story_top = rect.bottom - story;
    const float timeline_top = view.step_count() > 0 ? story_top - margin - timeline_height : story_top;
    const float split = rect.left + std::clamp(rect.width() * 0.37F, 300.0F, 680.0F);
    if (view.step_count() > 0) draw_timeline(state, view, {rect.left, timeline_top, rect.right, story_top - margin});
    draw_source(view, {rect.left, rect.top, split, timeline_top - margin});
    draw_memory(view, {split + margin, rect.top, rect.right, timeline_top - margin});
    draw_story(state, view, {rect.left, story_top, rect.right, rect.bottom});
}

void draw_window(State& state, const Rect& rect) {
    handle_keys(state);
    draw_top_bar(state, {rect.left, rect.top, rect.right, rect.top + bar_height});
    Rect body = Rect{rect.left, rect.top + bar_height, rect.right, rect.bottom}.inset(margin, margin);
    if (!state.notice.empty()) {
        Column column{body.left + margin, body.right, body.top};
        column.paragraph(state.notice, Ink::caution);
        body.top = column.y;
    }
    ImGui::PushID(state.lesson != nullptr ? state.lesson->id.c_str() : "file");
    ImGui::PushID(static_cast<int>(state.tab));
    switch (state.tab) {
        case Tab::predict: draw_prediction(state, body); break;
        case Tab::compare: draw_comparison(state, body); break;
        case Tab::exercise: draw_exercise(state, body); break;
        case Tab::map: draw_course_map(state, body); break;
        default:
            state.current_view() != nullptr ? draw_run(state, *state.current_view(), body)
                                            : draw_absence(*state.current_job(), body);
    }
    ImGui::PopID();
    ImGui::PopID();
}

}  // namespace structlab::viewer
