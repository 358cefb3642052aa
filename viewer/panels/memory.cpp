// Host and device memory, side by side; or the compiler's words, for a program that never ran.
#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "viewer/layout/details.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float widest_picture = 1150;

void draw_compiler_output(const RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    paint(Box{{rect.left, rect.top, rect.right, rect.top + 4}, Ink::alarm, Ink::none, 2});
    Scroller scroller("compiler", rect.inset(0, 8), ImGuiMod_None);
    Column column{scroller.origin.x + 20, scroller.origin.x + scroller.width - 24, scroller.origin.y + 4};
    column.paragraph("THE COMPILER", Ink::alarm, body_size, Face::bold);
    column.paragraph("This program never ran, so there is no memory to show. These are nvcc's own words.", Ink::muted);
    column.y += 8;
    std::istringstream lines(view.run->trace.compiler_output.substr(0, 20000));
    for (std::string line; std::getline(lines, line);) {
        Ink ink = line.starts_with(' ') ? Ink::text : Ink::muted;
        if (line.find(": warning") != std::string::npos) ink = Ink::caution;
        if (line.find(": error") != std::string::npos) ink = Ink::alarm;
        column.paragraph(line, ink, body_size + 1, Face::mono);
        column.y += line.empty() ? 10 : -5;
    }
    scroller.height = column.y - scroller.origin.y;
}

void pick(RunView& view, const Scene& scene, const Placing& placing, float width, bool is_live) {
    const Part* under = nullptr;
    for (const Part& part : scene.parts) under = is_hovered(placing.of(part.rect)) ? &part : under;
    std::string tip = under != nullptr ? details_of(view.run->model, *under, view.time()).summary : "";
    for (const Text& text : scene.texts) {
        if (!text.whole.empty() && tip.find(text.whole) == std::string::npos &&
            is_hovered(placing.of(text.bounds().inset(-2, -3))))
            tip += (tip.empty() ? "" : "\n") + text.whole;
    }
    const Columns columns(view.picture, width);
    const auto fold = std::ranges::find_if(view.picture.cards, [&](const Card& card) {
        return card.fold && is_hovered(placing.of(columns.rect_of(card)));
    });
    if (fold != view.picture.cards.end())
        tip += (tip.empty() ? "" : "\n") + std::string("Click to show them. V shows everything.");
    if (under != nullptr && is_live && array_at(view.run->model, under->place, under->is_whole))
        tip += "\nA double click opens the whole array.";
    if (!tip.empty()) show_tooltip(tip);
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::IsAnyItemHovered()) return;
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && view.selected && is_live) return void(view.open_array());
    if (fold != view.picture.cards.end()) return view.open_fold(Fold(*fold->fold));
    view.selected = under != nullptr ? std::optional(*under) : std::nullopt;
    view.reveals_selection = true;  // its bytes are about to take the bottom of the panel
}

void paint_flights(const Scene& scene, const Placing& placing, float progress) {
    const float left_to_go = 1 - progress * progress * (3 - 2 * progress);
    for (const Flight& flight : scene.flights) {
        paint(Box{flight.to.inset(1, 1), Ink::card}, placing);
        const Point origin = placing.of(
            Point{(flight.from.x - flight.to.left) * left_to_go, (flight.from.y - flight.to.top) * left_to_go});
        paint(cargo_of(scene, flight), {origin, placing.scale});
    }
}

void reveal(RunView& view, const Moment& moment, const Scroller& scroller, float scale) {
    // ImGui cannot scroll a part of the window before it has seen how tall the content is.
    if (ImGui::IsWindowAppearing()) view.reveals_step = true;
    if (ImGui::IsWindowAppearing()) return;
    if (std::exchange(view.reveals_step, false)) {
        const auto span = span_of_interest(*view.run, view.picture, moment);
        if (span && (span->first < moment.visible_top || span->second > moment.visible_bottom)) {
            const float spare =
                std::max(moment.visible_bottom - moment.visible_top - (span->second - span->first), 0.0F);
            scroller.reveal((span->first - spare / 3) * scale, (span->second + spare / 3) * scale);
        }
    }
    if (std::exchange(view.reveals_selection, false) && view.selected)
        scroller.reveal((view.selected->rect.top - 2 * sizes::title) * scale,
                        (view.selected->rect.bottom + sizes::title) * scale);
}

// Gives the host's panel.
Rect draw_picture(RunView& view, const Rect& rect, float flight, bool is_live) {
    const float scale = view.arranger.fitting_scale(rect.width(), rect.height() - 6);
    view.set_room(std::floor(rect.height() / scale - sizes::header));
    Rect area = rect.inset(std::max(rect.width() - widest_picture * scale, 0.0F) / 2, 0);
    if (view.selected) {
        area.bottom -= hex_strip_height(view, area.width()) + 4;
        draw_hex_strip(view, {area.left, area.bottom + 4, area.right, rect.bottom});
    }
    const Columns columns(view.picture, area.width() / scale);
    paint(draw_panels(view.picture, columns, area.height() / scale), {{area.left, area.top}, scale});
    paint(draw_status(view.run->model, columns, view.step), {{area.left, area.top}, scale});
    ImGui::SetNextWindowContentSize({0, view.picture.height * scale});
    const Scroller scroller("memory", {area.left, area.top + sizes::header * scale, area.right, area.bottom},
                            ImGuiMod_None);
    Moment moment = view.moment();
    moment.visible_top = scroller.visible_top / scale;
    moment.visible_bottom = scroller.visible_bottom / scale;
    reveal(view, moment, scroller, scale);
    const Scene scene = draw(*view.run, view.picture, columns, moment);
    const Placing placing{scroller.origin, scale};
    paint(scene, placing);
    if (flight < 1) paint_flights(scene, placing, flight);
    pick(view, scene, placing, area.width() / scale, is_live);
    return {area.left, area.top, area.left + columns.panels[0].right * scale, area.top + sizes::header * scale};
}

}  // namespace

void draw_memory(RunView& view, const Rect& rect) {
    if (view.step_count() == 0) return draw_compiler_output(view, rect);
    view.close_array();
    draw_picture(view, rect, 1, false);
}

void draw_memory(State& state, RunView& view, const Rect& rect, float flight) {
    if (view.step_count() == 0) return draw_compiler_output(view, rect);
    if (is_pressed(ImGuiKey_Slash) || is_pressed(ImGuiMod_Ctrl | ImGuiKey_F)) state.ask(Overlay::find);
    if (is_pressed(ImGuiKey_G)) view.follow_pointer();
    if (view.array) return draw_array(state, view, rect);
    if (is_pressed(ImGuiKey_DownArrow, true)) view.move_selection(true);
    if (is_pressed(ImGuiKey_UpArrow, true)) view.move_selection(false);
    if (is_pressed(ImGuiKey_U)) view.toggle_unfolded();
    if (is_pressed(ImGuiKey_Escape)) view.selected.reset();
    const Rect heading = draw_picture(view, rect, flight, true);
    ButtonRow buttons{heading.right - 6, heading.top + 6, heading.height() - 7};
    if (buttons.add("Find")) state.ask(Overlay::find);
    const bool goes_to_index = is_pressed(ImGuiKey_J);
    if ((buttons.add("Array", false, ImGuiKey_A) || goes_to_index) && !view.open_array())
        state.notice =
            view.selected ? "What is selected is in no array, and points to none." : "There is no array at this step.";
    if (goes_to_index && view.array) state.ask(Overlay::index);
    const bool is_opened = view.wishes.shows_all || !view.wishes.opened_runs.empty();
    const bool has_folds =
        std::ranges::any_of(view.picture.cards, [](const Card& card) { return card.fold.has_value(); });
    if ((is_opened || has_folds) && buttons.add(is_opened ? "Fold" : "Show all", false, ImGuiKey_V)) view.toggle_all();
}

}  // namespace structlab::viewer
