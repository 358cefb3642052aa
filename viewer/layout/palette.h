// The value of each ink in the two themes.
#pragma once

#include "viewer/layout/scene.h"

namespace structlab::viewer {

// 0xRRGGBBAA.
std::uint32_t value_of(Ink ink, bool is_light);
// The tint that goes behind text of this ink.
Ink wash_of(Ink ink);

}  // namespace structlab::viewer
