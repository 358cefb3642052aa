// Everything that a kernel can address, as regions with gaps between them. Addresses are not used twice, and a freed
// region stays on record, so a stray or stale pointer can always be traced to the region that it came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "device/region.h"

namespace structlab::device {

// Freed device memory keeps its contents on hardware until it is handed out again. Small blocks do so here.
constexpr std::uint64_t largest_retained = 1 << 16;

class Memory {
public:
    // Reserves the device's addresses in this process, so that a host dereference of one faults. One at a time.
    Memory();
    ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    // It reads as zeros. Null when the host has no memory left for it.
    Region* allocate(Storage storage, std::uint64_t size);
    Region& adopt(void* host_memory, std::uint64_t size);
    // A region with addresses and no bytes: each block gets a copy of it.
    Region& declare_shared(std::uint64_t size);
    void release(Region& region);
    // Makes a region that an earlier run had, at the same address. Throws std::bad_alloc.
    Region& restore(Storage storage, Address base, std::uint64_t size);
    // How far the addresses for this kind of memory have been given out.
    std::uint64_t& addresses_used(Storage storage);

    // The live region that holds the byte, or null.
    [[nodiscard]] Region* find(Address address) const;
    // The region, live or freed, that the address is in or is close enough to have strayed from, or null.
    [[nodiscard]] Region* nearest(Address address) const;
    [[nodiscard]] bool overlaps(Address address, std::uint64_t size) const;
    [[nodiscard]] const std::map<Address, Region*>& regions() const { return by_address_; }
    [[nodiscard]] const std::deque<Region>& in_order_of_birth() const { return regions_; }

    [[nodiscard]] std::uint64_t live_bytes() const { return live_bytes_; }

    // The byte that a tolerated access outside any live region meets.
    std::byte& stray_byte(Address address);

    std::function<void(const Region&)> after_release;

private:
    Region* allocate_at(Storage storage, Address base, std::uint64_t size);
    Region& add(Storage storage, Address base, std::uint64_t size);
    Address place(Storage storage, std::uint64_t size);

    std::deque<Region> regions_;
    std::map<Address, Region*> by_address_;
    std::unordered_map<std::uint64_t, std::uint64_t> used_of_range_;
    std::unordered_map<Address, std::byte> strays_;
    std::byte discarded_{};
    std::uint64_t retained_ = 0;
    std::uint64_t live_bytes_ = 0;
};

}  // namespace structlab::device
