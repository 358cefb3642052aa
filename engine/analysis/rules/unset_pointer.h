// A null or never-set pointer that a kernel, a copy or the host has used. The same reasoning serves all three.
#pragma once

#include "analysis/rules/origins.h"

namespace structlab::analysis {

// Fills in the finding, whose symptom is set, up to the last beat of its story. `user` is "The kernel", "cudaMemcpy"...
void explain_unset_pointer(const Inquiry& inquiry, Finding& finding, Place pointer, const std::string& user);

}  // namespace structlab::analysis
