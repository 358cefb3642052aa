// Runs whose launches can be entered.
#pragma once

#include "course/course.h"
#include "tests/support/support.h"

namespace structlab::tests {

// One case of tests/inside/replays.cu.
inline std::shared_ptr<analysis::Analysis> kept_case(const std::string& name,
                                                     trace::Keeping keeping = trace::Keeping::all) {
    return course::analysed_with_lessons(
        toolchain::record({.file = root() / "tests/inside/replays.cu", .arguments = {name}, .keeping = keeping}));
}

}  // namespace structlab::tests
