#include "device/taint.h"

#include <utility>

namespace structlab::device {
namespace {

void report_use(Warp& warp, const Op& op, Slot slot, LaneMask lanes) {
    const Taint taint = taint_of(*warp.frame, slot);
    if ((taint.lanes & lanes) == 0) return;
    Fault& fault = warp.note(FaultKind::undefined_use, op, first_lane(taint.lanes & lanes), taint.origin);
    if (fault.count == 1) fault.region = warp.grid->machine.memory.nearest(taint.origin);
}

}  // namespace

Taint taint_of(const Frame& frame, Slot slot) {
    return slot.bank == Bank::frame && !frame.taints.empty() ? frame.taints[slot.offset / row_bytes] : Taint{};
}

void set_taint(Frame& frame, Slot slot, Taint taint, LaneMask lanes) {
    taint.lanes &= lanes;
    if (frame.taints.empty() && taint.lanes == 0) return;
    frame.taints.resize(frame.rows.size());
    Taint& stored = frame.taints[slot.offset / row_bytes];
    stored.lanes &= ~lanes;
    if (stored.lanes == 0) stored.origin = taint.origin;
    stored.lanes |= taint.lanes;
}

void track_taint(Warp& warp, const Op& op, LaneMask lanes) {
    Taint result;
    switch (op.role) {
        case Role::ignores: break;
        case Role::loads:
        case Role::stores: report_use(warp, op, op.inputs[0], lanes); break;
        case Role::copies:
        case Role::combines: {
            bool first = true;
            for (unsigned index = 0; index < op.input_count; ++index) {
                if (op.inputs[index].bank == Bank::constants) continue;
                const Taint taint = taint_of(*warp.frame, op.inputs[index]);
                if (std::exchange(first, false)) result = taint;
                result.lanes &= taint.lanes;
            }
            break;
        }
        default:
            for (unsigned index = 0; index < op.input_count; ++index) report_use(warp, op, op.inputs[index], lanes);
    }
    for (unsigned index = 0; index < op.output_count; ++index) set_taint(*warp.frame, op.outputs[index], result, lanes);
}

}  // namespace structlab::device
