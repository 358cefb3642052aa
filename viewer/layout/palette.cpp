#include "viewer/layout/palette.h"

#include <algorithm>

namespace structlab::viewer {
namespace {

constexpr int heat_levels = 16;

// In the order of the inks.
const auto named_shades = std::to_array<Shades>({
    {Ink::none, "none", 0, 0},
    {Ink::backdrop, "backdrop", 0x11141AFF, 0xE3E7EEFF},
    {Ink::panel, "panel", 0x1A1E28FF, 0xFAFBFDFF},
    {Ink::card, "card", 0x262C3BFF, 0xE9EDF4FF},
    {Ink::well, "well", 0x12151CFF, 0xFFFFFFFF},
    {Ink::rule, "rule", 0x394154FF, 0xC9D0DCFF},
    {Ink::text, "text", 0xE3E7F0FF, 0x1B2230FF},
    {Ink::muted, "muted", 0xA9B2C5FF, 0x485266FF},
    {Ink::faint, "faint", 0x8B95AAFF, 0x5F697CFF},
    {Ink::host, "host", 0x5AB0F7FF, 0x0B63B8FF},
    {Ink::device, "device", 0x6DD398FF, 0x0B733DFF},
    {Ink::both, "both", 0xC39BF5FF, 0x7440BDFF},
    {Ink::alarm, "alarm", 0xFF6F6FFF, 0xC22020FF},
    {Ink::alarm_wash, "alarm-wash", 0xFF6F6F2E, 0xC925251F},
    {Ink::caution, "caution", 0xF2C55CFF, 0x8A5B00FF},
    {Ink::caution_wash, "caution-wash", 0xF2C55C28, 0xE0A00030},
    {Ink::good_wash, "good-wash", 0x6DD39828, 0x0E9A4222},
    {Ink::changed_wash, "changed-wash", 0x8FB8FF30, 0x2F6FE028},
    {Ink::neutral_wash, "neutral-wash", 0xAAB4CC22, 0x46526A1C},
    {Ink::button, "button", 0x262C3BFF, 0xE3E8F0FF},
    {Ink::button_lit, "button-lit", 0x354670FF, 0xBFD2F5FF},
    {Ink::keyword, "keyword", 0xB4A7F0FF, 0x5B3FC4FF},
    {Ink::literal, "literal", 0xE0B48CFF, 0x9A4A0AFF},
});

std::uint32_t blend(std::uint32_t from, std::uint32_t to, int level) {
    std::uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |= ((from >> shift & 0xFF) * (heat_levels - 1 - level) + (to >> shift & 0xFF) * level) / (heat_levels - 1)
                 << shift;
    return mixed;
}

const std::vector<Shades> all_shades = [] {
    std::vector<Shades> shades(named_shades.begin(), named_shades.end());
    const auto add = [&](const char* name, std::array<std::uint32_t, 2> dark, std::array<std::uint32_t, 2> light) {
        for (int level = 0; level < heat_levels; ++level)
            shades.push_back({static_cast<Ink>(shades.size()), name + std::to_string(level),
                              blend(dark[0], dark[1], level), blend(light[0], light[1], level)});
    };
    add("heat-", {0x161F30FF, 0x2C66AEFF}, {0xF6F9FEFF, 0x5C9FE6FF});
    add("changed-heat-", {0x2C2412FF, 0x805E12FF}, {0xFFF6DCFF, 0xE0A526FF});
    return shades;
}();

}  // namespace

std::span<const Shades> palette() { return all_shades; }
const Shades& shades_of(Ink ink) { return all_shades[static_cast<std::size_t>(ink)]; }
std::uint32_t value_of(Ink ink, bool is_light) { return is_light ? shades_of(ink).light : shades_of(ink).dark; }

Ink wash_of(Ink ink) {
    if (ink == Ink::alarm) return Ink::alarm_wash;
    return ink == Ink::caution ? Ink::caution_wash : Ink::neutral_wash;
}

Ink heat_of(double share, bool is_changed) {
    const int level = std::min(static_cast<int>(std::clamp(share, 0.0, 1.0) * heat_levels), heat_levels - 1);
    return static_cast<Ink>(static_cast<int>(Ink::heat) + level + (is_changed ? heat_levels : 0));
}

}  // namespace structlab::viewer
