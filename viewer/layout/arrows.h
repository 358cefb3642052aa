// Routes arrows. One that stays in its column loops through the margin on the right, in a lane of its own; one that
// changes sides curves through the gutter. None passes over a card, apart from its own two.
#pragma once

#include "viewer/layout/picture.h"

namespace structlab::viewer {

// From a pointer's row to the byte that it leads to.
std::vector<Point> route_pointer(const Picture& picture, const Columns& columns, const Card& from, const PlacedRow& row,
                                 const Card& to, std::uint64_t offset);
// From edge to edge, at these heights.
std::vector<Point> route_copy(const Columns& columns, const Card& from, float from_y, const Card& to, float to_y);

}  // namespace structlab::viewer
