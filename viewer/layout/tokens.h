// The colours of a line of source.
#pragma once

#include "viewer/layout/scene.h"

namespace structlab::viewer {

struct Token {
    std::string text;
    Ink ink = Ink::text;
};

// With spaces for its tabs.
std::string with_spaces(std::string_view line);

// One row of a line that is too long for its panel.
struct LinePiece {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t indent = 0;
};
// At least one, each at most so wide with its indent. It breaks at a space where there is one to be had.
std::vector<LinePiece> broken(std::string_view line, std::size_t characters);

// Together they are the line, with spaces for its tabs.
std::vector<Token> tokens_of(std::string_view line);

}  // namespace structlab::viewer
