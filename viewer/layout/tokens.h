// The colours of a line of source.
#pragma once

#include "viewer/layout/scene.h"

namespace structlab::viewer {

struct Token {
    std::string text;
    Ink ink = Ink::text;
};

// Together they are the line, with spaces for its tabs.
std::vector<Token> tokens_of(std::string_view line);

}  // namespace structlab::viewer
