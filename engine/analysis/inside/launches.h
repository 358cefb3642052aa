// A run's launches, by the numbers that users give them: from 1, in the order of the calls.
#pragma once

#include "analysis/model.h"

namespace structlab::analysis {

struct NumberedLaunch {
    std::uint64_t number = 0;
    const trace::Launch* launch = nullptr;
    StepIndex call = 0;
    std::optional<StepIndex> work;  // the step in which it ran, if it did

    const trace::Launch* operator->() const { return launch; }
    // "product<<<(3, 3), (8, 8)>>>".
    [[nodiscard]] std::string spelled() const;
};

// Nothing if the trace has no such launch.
std::optional<NumberedLaunch> launch_numbered(const Model& model, std::uint64_t number);
// The one that a step asks for or runs.
std::optional<NumberedLaunch> launch_of(const Model& model, StepIndex step);

// These throw base::Error, which says what there is instead.
NumberedLaunch launch_that_ran(const Model& model, std::uint64_t number);
void require_within(const NumberedLaunch& launch, const trace::Thread& thread);

}  // namespace structlab::analysis
