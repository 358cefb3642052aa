// How the window is divided.
#include <algorithm>
#include <utility>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float bar_height = 44;
constexpr float timeline_height = 48;
constexpr float gap = 8;
constexpr float editors_share = 0.46F;
constexpr double flight_seconds = 0.8;

// When the step on screen was first drawn.
struct Arrival {
    const RunView* view = nullptr;
    trace::StepIndex step = 0;
    double time = 0;
    bool animates = false;
};
Arrival arrival;

float flight_progress(State& state, const RunView& view) {
    if (arrival.view != &view || arrival.step != view.step)
        arrival = {&view, view.step, ImGui::GetTime(), arrival.animates};
    const double progress = arrival.animates ? (ImGui::GetTime() - arrival.time) / flight_seconds : 1;
    state.is_animating |= progress < 1;
    return static_cast<float>(std::min(progress, 1.0));
}

void handle_zoom(State& state) {
    if (!ImGui::GetIO().KeyCtrl) return;
    if (ImGui::IsKeyPressed(ImGuiKey_Equal) || ImGui::IsKeyPressed(ImGuiKey_KeypadAdd))
        state.zoom = std::min(state.zoom + 0.125F, 3.0F);
    if (ImGui::IsKeyPressed(ImGuiKey_Minus) || ImGui::IsKeyPressed(ImGuiKey_KeypadSubtract))
        state.zoom = std::max(state.zoom - 0.125F, 0.5F);
    if (ImGui::IsKeyPressed(ImGuiKey_0)) state.zoom = 1;
}

void draw_edited_source(State& state, RunView& view, const Rect& rect) {
    std::vector<StoryMark> marks = view.story_marks();
    add_other_findings(*view.run, marks);
    const trace::Line current = view.step_count() > 0 ? view.run->model.steps[view.step]->at : trace::Line{};
    if (std::ranges::count(marks, current, &StoryMark::at) == 0) marks.push_back({current});
    const trace::Line line = std::exchange(view.line_to_reveal, {});
    if (line && !state.is_typing && state.draft != nullptr && state.path_of_source(line.file) == state.draft->path())
        state.caret.line_to_show = line.line;
    draw_editor(state, &view, marks, rect);
}

void draw_page(State& state, Rect body) {
    if (!state.notice.empty()) {
        Column column{body.left + margin, body.right - 100, body.top + 2};
        column.paragraph(state.notice, Ink::caution);
        if (button({body.right - 84, body.top, body.right, body.top + 24}, "Dismiss", false, ImGuiKey_Escape))
            state.notice.clear();
        body.top = column.y + 2;
    }
    ImGui::PushID(state.stop != nullptr ? state.stop->id.c_str() : state.file.c_str());
    ImGui::PushID(static_cast<int>(state.tab));
    switch (state.tab) {
        case Tab::predict: draw_prediction(state, body); break;
        case Tab::compare: draw_comparison(state, body); break;
        case Tab::exercise: draw_exercise(state, body); break;
        case Tab::map: draw_course_map(state, body); break;
        default:
            if (state.current_view() != nullptr) {
                draw_run(state, *state.current_view(), body);
            } else if (state.tab == Tab::file && state.is_editing) {
                const float split = body.left + body.width() * editors_share;
                draw_editor(state, nullptr, {}, {body.left, body.top, split, body.bottom});
                draw_absence(state.opened, {split + gap, body.top, body.right, body.bottom});
            } else {
                draw_absence(*state.current_job(), body);
            }
    }
    ImGui::PopID();
    ImGui::PopID();
}

}  // namespace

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
    const bool has_steps = view.step_count() > 0;
    if (is_pressed(ImGuiKey_Z)) {
        state.is_memory_alone = !state.is_memory_alone;
        view.reveals_step = true;
    }
    const bool is_alone = state.is_memory_alone && has_steps;
    const float story =
        std::clamp(story_height(state, view, rect.width()), 100.0F, std::max(100.0F, rect.height() * 0.3F));
    const float story_top = is_alone ? rect.bottom + gap : rect.bottom - story;
    const float timeline_top = has_steps ? story_top - gap - timeline_height : story_top;
    const bool is_edited = state.tab == Tab::file && state.is_editing;
    const float code = is_edited ? rect.width() * editors_share
                                 : std::clamp(source_width(view), rect.width() * 0.3F, rect.width() * 0.4F);
    const float split = rect.left + (is_alone ? -gap : code);
    if (has_steps) draw_timeline(state, view, {rect.left, timeline_top, rect.right, story_top - gap});
    draw_memory(state, view, {split + gap, rect.top, rect.right, timeline_top - gap}, flight_progress(state, view));
    if (is_alone) return;
    const Rect source{rect.left, rect.top, split, timeline_top - gap};
    is_edited ? draw_edited_source(state, view, source) : draw_source(state, view, source);
    draw_story(state, view, {rect.left, story_top, rect.right, rect.bottom});
}

void draw_frame(State& state, bool animates) {
    arrival.animates = animates;
    state.is_animating = false;
    use_theme(state.is_light);
    ImGui::NewFrame();
    const Rect rect{0, 0, ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
    const auto cover_window = [&](const char* name, ImGuiWindowFlags flags) {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize({rect.right, rect.bottom});
        ImGui::Begin(name, nullptr,
                     flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNav);
    };
    const bool is_covered = state.overlay != Overlay::none;
    handle_zoom(state);
    state.is_typing &= std::exchange(state.has_drawn_editor, false) || state.caret.wants_keys;
    listen_to_keys(!is_covered, state.is_typing);
    cover_window("structlab", ImGuiWindowFlags_NoBringToFrontOnFocus);
    if (state.inside.view) {
        draw_launch(state, rect);
    } else {
        draw_top_bar(state, {0, 0, rect.right, bar_height});
        draw_page(state, Rect{0, bar_height, rect.right, rect.bottom}.inset(gap, gap));
    }
    ImGui::End();
    if (is_covered) {
        listen_to_keys(true);
        ImGui::SetNextWindowBgAlpha(0.8F);
        cover_window("overlay", ImGuiWindowFlags_None);
        draw_overlay(state, rect);
        ImGui::End();
    }
    ImGui::Render();
}

}  // namespace structlab::viewer
