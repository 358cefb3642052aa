// Host and device memory, side by side; or the compiler's words, for a program that never ran.
#include <algorithm>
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

void pick(RunView& view, const Scene& scene, const Placing& placing) {
    const Part* under = nullptr;
    for (const Part& part : scene.parts) under = is_hovered(placing.of(part.rect)) ? &part : under;
    std::string tip = under != nullptr ? details_of(view.run->model, *under, view.time()).summary : "";
    for (const Text& text : scene.texts) {
        if (!text.whole.empty() && tip.find(text.whole) == std::string::npos &&
            is_hovered(placing.of(text.bounds().inset(-2, -3))))
            tip += (tip.empty() ? "" : "\n") + text.whole;
    }
    if (!tip.empty()) show_tooltip(tip);
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
        view.selected = under != nullptr ? std::optional(*under) : std::nullopt;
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
    const Card* card = std::exchange(view.reveals_selection, false) && view.selected
                           ? view.picture.card_of(view.selected->place.object)
                           : nullptr;
    if (card != nullptr)
        scroller.reveal((view.selected->rect.top - 2 * sizes::title) * scale,
                        (view.selected->rect.bottom + sizes::title) * scale);
}

}  // namespace

void handle_selection_keys(RunView& view) {
    if (is_pressed(ImGuiKey_DownArrow, true)) view.move_selection(true);
    if (is_pressed(ImGuiKey_UpArrow, true)) view.move_selection(false);
    if (is_pressed(ImGuiKey_G)) view.follow_pointer();
    if (is_pressed(ImGuiKey_U)) view.toggle_unfolded();
    if (is_pressed(ImGuiKey_Escape)) view.selected.reset();
}

void draw_memory(RunView& view, const Rect& rect, float flight) {
    if (view.step_count() == 0) return draw_compiler_output(view, rect);
    const float scale = fitting_scale(view.picture, rect.width(), rect.height() - 6);
    Rect area = rect.inset(std::max(rect.width() - widest_picture * scale, 0.0F) / 2, 0);
    if (view.selected) {
        const Card* card = view.picture.card_of(view.selected->place.object);
        if (card == nullptr || shown_on(*card, view.run->model, view.moment()) != view.selected->place.object)
            view.selected.reset();
    }
    if (view.selected) {
        area.bottom -= hex_strip_height(view, area.width()) + 4;
        draw_hex_strip(view, {area.left, area.bottom + 4, area.right, rect.bottom});
    }
    const Columns columns(view.picture, area.width() / scale);
    paint(draw_panels(view.picture, columns, area.height() / scale), {{area.left, area.top}, scale});
    paint(draw_status(view.run->model, columns, view.step), {{area.left, area.top}, scale});
    Scroller scroller("memory", {area.left, area.top + sizes::header * scale, area.right, area.bottom}, ImGuiMod_None);
    scroller.height = view.picture.height * scale;
    Moment moment = view.moment();
    moment.visible_top = scroller.visible_top / scale;
    moment.visible_bottom = scroller.visible_bottom / scale;
    reveal(view, moment, scroller, scale);
    const Scene scene = draw(*view.run, view.picture, columns, moment);
    const Placing placing{scroller.origin, scale};
    paint(scene, placing);
    if (flight < 1) paint_flights(scene, placing, flight);
    pick(view, scene, placing);
}

}  // namespace structlab::viewer
