// A lesson's captions on moments inside its kernels.
#pragma once

#include "analysis/inside/thread_values.h"
#include "course/course.h"

namespace structlab::course {

struct InsideCaption {
    trace::StepIndex kernel = 0;  // the step of the run in which the launch ran
    std::uint64_t launch = 0;     // counted from 1
    std::uint32_t thread = 0;     // of its first block
    analysis::FinishedLine line;
    std::string text;
    std::vector<std::pair<std::string, std::string>> locals;  // the thread's then, in words, without its parameters
};

// In the lesson's order. One whose moment never comes is left out, and so are all if the run keeps no blocks.
std::vector<InsideCaption> captions_inside(const Lesson& lesson, const analysis::Analysis& run, bool fixed);

}  // namespace structlab::course
