// The two palettes.
#include <array>

#include "viewer/panels/canvas.h"

namespace structlab::viewer {
namespace {

struct Shades {
    Ink ink;
    ImU32 dark;  // 0xRRGGBBAA
    ImU32 light;
};

constexpr std::array<Shades, static_cast<std::size_t>(Ink::count)> palette{{
    {Ink::none, 0, 0},
    {Ink::backdrop, 0x11141AFF, 0xE3E7EEFF},
    {Ink::panel, 0x1A1E28FF, 0xFAFBFDFF},
    {Ink::card, 0x262C3BFF, 0xE9EDF4FF},
    {Ink::well, 0x12151CFF, 0xFFFFFFFF},
    {Ink::rule, 0x394154FF, 0xC9D0DCFF},
    {Ink::text, 0xE3E7F0FF, 0x1B2230FF},
    {Ink::muted, 0x9DA6BAFF, 0x4F5A6EFF},
    {Ink::faint, 0x7A8499FF, 0x6E788BFF},
    {Ink::host, 0x5AB0F7FF, 0x0B63B8FF},
    {Ink::device, 0x6DD398FF, 0x0E7A42FF},
    {Ink::both, 0xC39BF5FF, 0x7440BDFF},
    {Ink::alarm, 0xFF6F6FFF, 0xC92525FF},
    {Ink::alarm_wash, 0xFF6F6F2E, 0xC925251F},
    {Ink::caution, 0xF2C55CFF, 0x966400FF},
    {Ink::caution_wash, 0xF2C55C28, 0xE0A00030},
    {Ink::changed_wash, 0x8FB8FF30, 0x2F6FE028},
    {Ink::neutral_wash, 0xAAB4CC22, 0x46526A1C},
    {Ink::button, 0x262C3BFF, 0xE3E8F0FF},
    {Ink::button_lit, 0x354670FF, 0xBFD2F5FF},
    {Ink::keyword, 0xB4A7F0FF, 0x5B3FC4FF},
    {Ink::literal, 0xE0B48CFF, 0x9A4A0AFF},
}};

bool is_light = false;

}  // namespace

ImU32 colour_of(Ink ink) {
    const Shades& shades = palette[static_cast<std::size_t>(ink)];
    const ImU32 value = is_light ? shades.light : shades.dark;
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
    set(ImGuiCol_Text, Ink::text);
    set(ImGuiCol_Border, Ink::rule);
    set(ImGuiCol_ScrollbarBg, Ink::none);
    set(ImGuiCol_ScrollbarGrab, Ink::rule);
    set(ImGuiCol_ScrollbarGrabHovered, Ink::faint);
    set(ImGuiCol_ScrollbarGrabActive, Ink::muted);
}

}  // namespace structlab::viewer
