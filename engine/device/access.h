// One thread's access to memory, with every check. Loads and stores come here when their fast path does not apply.
#pragma once

#include <span>

#include "device/warp.h"

namespace structlab::device {

// Returns where the data came from if none of it was ever written, and the null address otherwise.
Address read_lane(Warp& warp, const Op& op, unsigned lane, Address address, std::span<std::byte> bytes);
// `undefined_from` is such an address, when the value being stored is itself unwritten data.
void write_lane(Warp& warp, const Op& op, unsigned lane, Address address, std::span<const std::byte> bytes,
                Address undefined_from = {});

void move_site(Warp& warp, const Op& op, Region& region);

// Records that the op reached these offsets of the region.
inline void touch(Warp& warp, const Op& op, Region& region, std::uint64_t low, std::uint64_t high) {
    if (op.site.region != &region) move_site(warp, op, region);
    op.site.low = std::min(op.site.low, low);
    op.site.high = std::max(op.site.high, high);
}

}  // namespace structlab::device
