// A step in words, for terminals and screen readers.
#pragma once

#include "viewer/layout/run_view.h"

namespace structlab::viewer {

// What happened, or the finding's story, as paragraphs. The first is the heading, and there always is one.
std::vector<std::string> narration_of(const RunView& view);
// Every card of the picture, in its order; or all the values of the array that is open.
std::string memory_in_words(const RunView& view);

}  // namespace structlab::viewer
