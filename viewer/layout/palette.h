// The value of each ink in the two themes.
#pragma once

#include <span>

#include "viewer/layout/scene.h"

namespace structlab::viewer {

struct Shades {
    Ink ink;
    std::string name;  // in a style sheet
    std::uint32_t dark;
    std::uint32_t light;
};

std::span<const Shades> palette();
const Shades& shades_of(Ink ink);

// 0xRRGGBBAA.
std::uint32_t value_of(Ink ink, bool is_light);
// The tint that goes behind text of this ink.
Ink wash_of(Ink ink);
// The shade of a number that lies so far, from 0 to 1, between the least and the greatest. Ink::text can be read on
// all.
Ink heat_of(double share, bool is_changed);

}  // namespace structlab::viewer
