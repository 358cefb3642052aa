// A lesson's words on a moment of one thread, in a launch's first block.
#pragma once

#include "analysis/inside/block.h"

namespace structlab::viewer {

struct ThreadCaption {
    trace::StepIndex kernel = 0;  // the step of the run in which the launch ran
    std::uint64_t launch = 0;
    std::uint32_t thread = 0;
    analysis::BlockStep step = 0;  // of the thread's warp
    std::string text;
};

}  // namespace structlab::viewer
