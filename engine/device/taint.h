// Follows data that was never written through registers. It costs nothing until a warp has loaded some. Where a value
// is only partly unwritten (a field with the padding beside it) it counts as written, so there are no false alarms.
#pragma once

#include "device/warp.h"

namespace structlab::device {

[[nodiscard]] Taint taint_of(const Frame& frame, Slot slot);
void set_taint(Frame& frame, Slot slot, Taint taint, LaneMask lanes);

// Call before the op runs, in a tainted warp. Reports a computation on unwritten data, and marks the outputs.
void track_taint(Warp& warp, const Op& op, LaneMask lanes);

}  // namespace structlab::device
