// Finds where a warp's accesses lead, tells the observers, and carries them out lane by lane, with every check. Loads
// and stores come here when their fast path does not apply.
#pragma once

#include <span>

#include "device/warp.h"

namespace structlab::device {

constexpr std::size_t widest_access = 32;
using AccessBytes = std::array<std::byte, widest_access>;

// Or an atomic operation. Texture fetches and printf read memory too, and are none of these.
inline bool is_load_or_store(const Op& op) {
    return op.access != nullptr && op.role != Role::consumes && op.type.bytes != 0;
}

inline std::uint32_t access_size(const Op& op) {
    if (op.role == Role::updates) return op.type.bytes;
    return op.type.bytes * (op.role == Role::loads ? op.output_count : op.input_count - 1U);
}

// What a store writes for one lane.
AccessBytes stored_bytes(const Warp& warp, const Op& store, unsigned lane);

Site& find_site(Warp& warp, const Op& op);
inline Site& site_of(Warp& warp, const Op& op) {
    Site* site = warp.grid->latest_sites[op.access->number];
    return site != nullptr && (op.at || site->users_call == warp.frame->users_call) ? *site : find_site(warp, op);
}

void move_site(const Warp& warp, Site& site, Region& region);
// The live region that holds the byte, or null. It becomes the site's.
Region* find_region(const Warp& warp, Site& site, Address address);
inline Region* region_at(const Warp& warp, Site& site, Address address) {
    const bool is_same = site.block == warp.block && site.region->holds(address, 1);
    return is_same ? site.region : find_region(warp, site, address);
}

// The site must have been moved to the region.
inline void announce(const WarpAccess& access) {
    for_each_lane(access.site.watchers,
                  [&](unsigned index) { access.warp.grid->observers.all[index]->access(access); });
}

class LaneAccesses {
public:
    // Each notes the faults, and ends the launch at one that hardware refuses.
    LaneAccesses(Warp& warp, const Op& op, LaneMask lanes);
    LaneAccesses(Warp& warp, const Op& op, unsigned lane, Address address, std::uint32_t size);

    void announce(const Exchange* exchange = nullptr) const { announce_lanes(lanes_ & ~in_stack_, exchange); }
    [[nodiscard]] Address address(unsigned lane) const { return addresses_[lane]; }
    [[nodiscard]] const Region& region(unsigned lane) const { return *regions_[lane]; }  // of one without a fault
    Unwritten read(unsigned lane, void* into) const;
    void write(unsigned lane, const void* from, Unwritten unwritten = {}) const;

private:
    void check();
    void check_stack(unsigned lane);
    void check_elsewhere(unsigned lane);
    Fault& note(FaultKind kind, unsigned lane, const Region* region) const;
    void announce_lanes(LaneMask lanes, const Exchange* exchange) const;
    Unwritten read_stack(unsigned lane, std::byte* into) const;
    void write_stack(unsigned lane, const std::byte* from, Unwritten unwritten) const;

    Warp& warp_;
    const Op& op_;
    Site& site_;
    LaneMask lanes_;
    LaneMask in_stack_ = 0;
    std::uint32_t size_;
    std::array<Address, warp_size> addresses_;
    std::array<Region*, warp_size> regions_;  // null for a stray access that hardware would let pass
};

}  // namespace structlab::device
