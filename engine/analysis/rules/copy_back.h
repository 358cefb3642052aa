// A copy from the device that replaced a pointer of the host's own.
#pragma once

#include "analysis/rules/origins.h"

namespace structlab::analysis {

// If the history has such a copy, makes it the finding's cause and gives true.
bool blame_copy_back(const Inquiry& inquiry, Finding& finding, const History& history);

}  // namespace structlab::analysis
