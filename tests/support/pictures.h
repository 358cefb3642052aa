// What must hold of the picture of any run, at every step.
#pragma once

#include "analysis/finding.h"

namespace structlab::tests {

// No cards or texts overlap, and every arrow ends on a card's edge and passes over none but its own.
void check_pictures(const analysis::Analysis& run);

}  // namespace structlab::tests
