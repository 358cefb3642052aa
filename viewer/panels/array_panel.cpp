// One array, in place of the picture of memory.
#include "viewer/layout/details.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

void move_array_cursor(ArrayView& array, const Rect& rect) {
    constexpr std::int64_t page = 12;
    const auto travel = [](ImGuiKeyChord back, ImGuiKeyChord on) {
        return std::int64_t{is_pressed(on, true)} - std::int64_t{is_pressed(back, true)};
    };
    std::int64_t rows = travel(ImGuiKey_UpArrow, ImGuiKey_DownArrow) +
                        travel(ImGuiMod_Shift | ImGuiKey_UpArrow, ImGuiMod_Shift | ImGuiKey_DownArrow) +
                        page * travel(ImGuiKey_PageUp, ImGuiKey_PageDown);
    std::int64_t columns = travel(ImGuiMod_Shift | ImGuiKey_LeftArrow, ImGuiMod_Shift | ImGuiKey_RightArrow);
    if (is_hovered(rect)) {
        const ImGuiIO& io = ImGui::GetIO();
        (io.KeyShift ? columns : rows) -= static_cast<std::int64_t>(io.MouseWheel * 3);
        columns -= static_cast<std::int64_t>(io.MouseWheelH * 3);
    }
    if (rows != 0 || columns != 0) array.move(rows, columns);
}

}  // namespace

void draw_array(State& state, RunView& view, const Rect& rect) {
    ArrayView& array = *view.array;
    const float strip_top = rect.bottom - hex_strip_height(view, rect.width());
    const Rect area{rect.left, rect.top, rect.right, strip_top - 4};
    move_array_cursor(array, area);
    paint(array.scene({area.width(), area.height()}), {{area.left, area.top}});
    ButtonRow buttons{area.right - 10, area.top + 9};
    const bool closes = buttons.add("Close", false, ImGuiKey_A) || is_pressed(ImGuiKey_Escape);
    if (buttons.add("Width…", false, ImGuiMod_Shift | ImGuiKey_J)) state.ask(Overlay::width);
    if (buttons.add("Go to index…", false, ImGuiKey_J)) state.ask(Overlay::index);
    const Point mouse{ImGui::GetMousePos().x - area.left, ImGui::GetMousePos().y - area.top};
    if (const std::optional<Part> part = is_hovered(area) ? array.part_at(mouse) : std::nullopt) {
        show_tooltip(details_of(view.run->model, *part, view.time()).summary);
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) array.pick(mouse);
    }
    view.selected = array.cursor();
    draw_hex_strip(view, {rect.left, strip_top, rect.right, rect.bottom});
    if (closes) view.close_array();
}

}  // namespace structlab::viewer
