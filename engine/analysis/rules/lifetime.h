// Memory that is used or released after its end, or released by the wrong function.
#pragma once

#include "analysis/rules/origins.h"

namespace structlab::analysis {

// "Release it with cudaFreeHost."
std::string release_advice(const Inquiry& inquiry, const Object& object);

// Both fill in a finding whose symptom and step are set, up to the last beat of its story.
void explain_use_after_end(const Inquiry& inquiry, Finding& finding, const Object& object, Place pointer,
                           const std::string& user);
void explain_bad_release(const Inquiry& inquiry, Finding& finding, std::uint64_t address, const std::string& releaser);

}  // namespace structlab::analysis
