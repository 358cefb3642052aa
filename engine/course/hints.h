// Which hints an attempt gets.
#pragma once

#include "course/verdict.h"

namespace structlab::course {

// The exercise's own, which are about the starter's mistake. If the verdict is about some other mistake, a question on
// that one takes the place of the first. `last` is on the learner's file as it is now, or null.
std::vector<std::string> hints_for(const Exercise& exercise, const Verdict* last);

}  // namespace structlab::course
