// What happened at a step, in words, from its events.
#pragma once

#include <string>

#include "analysis/model.h"

namespace structlab::analysis {

// A word or two: "cudaMemcpy", "launch", "kernel", "new", "exit", or the name of the variable that changed.
std::string step_label(const Model& model, StepIndex step);
// A sentence or two.
std::string step_summary(const Model& model, StepIndex step);

}  // namespace structlab::analysis
