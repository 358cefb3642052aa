// The palette, as Dear ImGui wants it.
#include "viewer/layout/palette.h"
#include "viewer/panels/canvas.h"

namespace structlab::viewer {
namespace {

bool is_light = false;

}  // namespace

ImU32 colour_of(Ink ink) {
    const std::uint32_t value = value_of(ink, is_light);
    return IM_COL32(value >> 24, value >> 16 & 0xFF, value >> 8 & 0xFF, value & 0xFF);
}

void use_theme(bool light) {
    is_light = light;
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {0, 0};
    style.ItemSpacing = {0, 0};
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 11;
    const auto set = [&](ImGuiCol part, Ink ink) {
        style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour_of(ink));
    };
    set(ImGuiCol_WindowBg, Ink::backdrop);
    set(ImGuiCol_PopupBg, Ink::well);
    set(ImGuiCol_FrameBg, Ink::well);
    set(ImGuiCol_InputTextCursor, Ink::text);
    set(ImGuiCol_Text, Ink::text);
    set(ImGuiCol_TextSelectedBg, Ink::host);
    style.Colors[ImGuiCol_TextSelectedBg].w = 0.3F;
    set(ImGuiCol_Border, Ink::rule);
    set(ImGuiCol_ScrollbarBg, Ink::none);
    set(ImGuiCol_ScrollbarGrab, Ink::rule);
    set(ImGuiCol_ScrollbarGrabHovered, Ink::faint);
    set(ImGuiCol_ScrollbarGrabActive, Ink::muted);
}

}  // namespace structlab::viewer
