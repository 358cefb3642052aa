// Several programs as one, because a compile costs far more than a run, and most of that goes on CUDA's own headers.
#pragma once

#include "tests/support/support.h"

namespace structlab::tests {

// Whether STRUCTLAB_ALL_TESTS is set.
bool wants_all_tests();

// Each program gets a namespace of its own, so this suits only checks that do not depend on lines or on whole names.
// When all tests are wanted, each is compiled by itself after all.
class Bundle {
public:
    // A program is its files, one after another. `settings` gives all but the file.
    Bundle(std::vector<std::vector<fs::path>> programs, toolchain::Request settings = {});

    std::shared_ptr<analysis::Analysis> analyse(std::size_t program, const std::vector<std::string>& arguments = {});

private:
    std::vector<std::vector<fs::path>> programs_;
    toolchain::Request request_;
    ScratchFolder scratch_;
    std::size_t first_ = SIZE_MAX;  // of those that are compiled
    std::unique_ptr<toolchain::Executable> executable_;
};

}  // namespace structlab::tests
