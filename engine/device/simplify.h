// Removes the busywork that unoptimised (-G) code is full of: chains of moves and of branches. Every memory access
// and every computation stays, so nothing that could be reported is lost.
#pragma once

#include "device/code.h"

namespace structlab::device {

void simplify(Routine& routine);

}  // namespace structlab::device
