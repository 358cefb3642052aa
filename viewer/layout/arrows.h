// Routes pointers' arrows. One that stays in its column loops through the margin on the right, in a lane of its own;
// one that changes sides curves through the gutter.
#pragma once

#include "viewer/layout/picture.h"

namespace structlab::viewer {

struct Connection {
    std::size_t from_column = 0;
    float from_y = 0;
    std::size_t to_column = 0;
    float to_y = 0;
    Ink ink = Ink::host;
    bool is_illegal = false;
};

// How far inside a card's right edge an arrow's dot sits.
constexpr float dot_inset = 11;

std::vector<Arrow> route(std::vector<Connection> connections, const Columns& columns);

}  // namespace structlab::viewer
