// What must hold of any picture of any run.
#pragma once

#include "analysis/finding.h"

namespace structlab::tests {

// In a small room and a large one, and at every step (an even sample of a long run): cards do not overlap, nor move
// unless the picture is packed, texts neither collide nor are lost, and each arrow runs from its pointer to the byte
// that the pointer holds the address of, over no other card and no text. The same holds of the still picture of the
// first finding.
void check_pictures(const analysis::Analysis& run);

}  // namespace structlab::tests
