// The inside of a launch: its picture fills the window, and this gives it the mouse and the keys.
#include <imgui_stdlib.h>

#include <ranges>

#include "viewer/layout/inside/sheet.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

struct Heading {
    ImGuiKey arrow;
    ImGuiKey letter;
    int x;
    int y;
};
constexpr std::array<Heading, 4> headings{{{ImGuiKey_LeftArrow, ImGuiKey_A, -1, 0},
                                           {ImGuiKey_RightArrow, ImGuiKey_D, 1, 0},
                                           {ImGuiKey_UpArrow, ImGuiKey_W, 0, -1},
                                           {ImGuiKey_DownArrow, ImGuiKey_S, 0, 1}}};

void handle_moving_keys(InsideView& view) {
    for (const auto& [arrow, letter, x, y] : headings) {
        if (is_pressed(arrow, true)) x != 0 ? view.step_by(x) : view.move_cursor(y);
        if (is_pressed(ImGuiKeyChord{ImGuiMod_Shift} | arrow, true)) view.move_selection(x, y);
        if (is_pressed(letter, true)) view.move_thread(x, y);
        if (is_pressed(ImGuiKeyChord{ImGuiMod_Shift} | letter)) view.move_block(x, y);
    }
    if (is_pressed(ImGuiKey_Home)) view.go_to_visit(0);
    if (is_pressed(ImGuiKey_End)) view.go_to_visit(SIZE_MAX);
    if (is_pressed(ImGuiKey_Enter)) view.go_to_line(view.cursor ? view.cursor : view.first->line());
    for (const bool forwards : {true, false}) {
        const ImGuiKeyChord shift = forwards ? ImGuiMod_None : ImGuiMod_Shift;
        if (is_pressed(shift | ImGuiKey_B, true)) view.go_to_barrier(forwards);
        if (is_pressed(shift | ImGuiKey_Tab, true)) view.select_next_table(forwards);
    }
}

void handle_showing_keys(InsideView& view) {
    if (is_pressed(ImGuiKey_P)) view.toggle_second();
    if (is_pressed(ImGuiKey_X)) view.swap_threads();
    if (is_pressed(ImGuiKey_G, true)) view.go_to_next_use();
    if (is_pressed(ImGuiKey_R)) ++view.request;
    if (is_pressed(ImGuiKey_U) && !view.first->visits.empty())
        view.frame = (view.frame + 1) % std::max<std::size_t>(view.first->block->stack_at(view.first->step).size(), 1);
    if (is_pressed(ImGuiKey_Z)) {
        if (!view.selected) view.select_next_table(true);
        view.is_enlarged = view.selected && !view.is_enlarged;
    }
}

void handle_inside_keys(InsideView& view, const Sheet& sheet) {
    if (is_pressed(ImGuiKey_Escape) || is_pressed(ImGuiKey_I)) {
        view.is_left = !view.selected || is_pressed(ImGuiKey_I);
        view.selected.reset();
        view.is_enlarged = false;
    }
    if (view.first) {
        for (const Target& target : sheet.targets) {
            if (target.has_page_keys && is_pressed(ImGuiKey_PageDown, true)) target.scroll(view, 2);
            if (target.has_page_keys && is_pressed(ImGuiKey_PageUp, true)) target.scroll(view, -2);
        }
        handle_moving_keys(view);
        handle_showing_keys(view);
    }
    if (is_pressed(ImGuiKey_N) || is_pressed(ImGuiMod_Shift | ImGuiKey_N)) view.go_to_launch(is_pressed(ImGuiKey_N));
    if (!is_pressed(ImGuiKey_K)) return;
    if (const analysis::Finding* shown = finding_inside(*view.run, view.launch, view.finding)) view.enter(*shown);
}

// True if it did something, after which the sheet is out of date.
bool handle_inside_mouse(InsideView& view, const Sheet& sheet) {
    const ImGuiIO& io = ImGui::GetIO();
    const Point at{io.MousePos.x, io.MousePos.y};
    const auto under = [&](auto has) {
        const auto found = std::ranges::find_if(sheet.targets | std::views::reverse, [&](const Target& target) {
            return target.*has && is_hovered(target.rect);
        });
        return found.base() != sheet.targets.begin() ? &*found : nullptr;
    };
    const Target* told = under(&Target::tip);
    std::string tip = told != nullptr ? told->tip(at) : "";
    for (const Text& text : sheet.texts) {
        if (tip.empty() && !text.whole.empty() && is_hovered(text.bounds().inset(-2, -3))) tip = text.whole;
    }
    if (!tip.empty()) show_tooltip(tip);
    if (const Target* scrolled = io.MouseWheel != 0 ? under(&Target::scroll) : nullptr) {
        scrolled->scroll(view, io.MouseWheel < 0 ? 1 : -1);
        return true;
    }
    const Target* clicked = under(&Target::click);
    if (clicked == nullptr) return false;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const bool is_right = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (!is_right && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return false;
    clicked->click(view, {at, is_right || io.KeyShift});
    return true;
}

void ask_for_a_place(InsideState& inside, const Rect& button, bool is_new) {
    const Rect box{button.right - 470, button.bottom + 8, button.right, button.bottom + 76};
    paint(Box{box, Ink::card, Ink::rule, 6});
    paint(
        Text{{box.left + 12, box.top + 15}, "block 3,1   thread 5   launch 2   index 200   width 24", Ink::muted, 14});
    ImGui::SetCursorScreenPos({box.left + 10, box.top + 32});
    ImGui::SetNextItemWidth(box.width() - 20);
    if (is_new) ImGui::SetKeyboardFocusHere();
    push_font(Face::mono, body_size);
    if (ImGui::InputText("##place", &*inside.typed, ImGuiInputTextFlags_EnterReturnsTrue))
        inside.view->obey(*inside.typed);
    ImGui::PopFont();
    if (ImGui::IsItemDeactivated()) inside.typed.reset();
}

}  // namespace

void draw_launch(State& state, const Rect& rect) {
    InsideState& inside = state.inside;
    InsideView& view = *inside.view;
    const Sheet sheet = draw_inside(view, {rect.right, rect.bottom}, true);
    paint(sheet, {});
    if (sheet.fix.width() > 0 && state.tab == Tab::file && state.trial.result.fix &&
        view.finding == view.run->findings.data()) {
        draw_tried_fix(state, sheet.fix);
        if (!inside.view) return;
    }
    const bool was_typing = inside.typed.has_value();
    if (is_pressed(ImGuiKey_Slash) || (is_hovered(sheet.go_to) && ImGui::IsMouseReleased(ImGuiMouseButton_Left)))
        inside.typed = inside.typed.value_or("");
    if (inside.typed) return ask_for_a_place(inside, sheet.go_to, !was_typing);
    if (is_pressed(ImGuiKey_F1) || is_pressed(ImGuiMod_Shift | ImGuiKey_Slash)) state.overlay = Overlay::help;
    if (is_pressed(ImGuiKey_T)) state.is_light = !state.is_light;
    if (!handle_inside_mouse(view, sheet)) handle_inside_keys(view, sheet);
    if (view.is_left) state.leave_launch();
}

}  // namespace structlab::viewer
