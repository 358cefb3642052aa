// Everything that a kernel can address, as regions with gaps between them. Addresses are not used twice, and a freed
// region stays on record, so a stray or stale pointer can always be traced to the region that it came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "device/address.h"
#include "device/shadow.h"

namespace structlab::device {

enum class RegionKind : std::uint8_t {
    global,
    managed,
    pinned,
    registered,  // host memory that the program handed to cudaHostRegister
    variable,
    constant,
    heap,
    argument,
    shared
};

struct Region {
    RegionKind kind = RegionKind::global;
    Address base{};
    std::uint64_t size = 0;
    std::uint64_t usable_size = 0;  // `size`, or 0 once freed
    std::byte* bytes = nullptr;
    bool freed = false;
    Shadow shadow;
    Address undefined_from{};  // where a kernel read the unwritten data that it then stored here

    [[nodiscard]] bool holds(Address address, std::uint64_t count) const {
        const std::uint64_t offset = raw(address) - raw(base);
        return offset < usable_size && count <= usable_size - offset;
    }
    [[nodiscard]] std::uint64_t offset_of(Address address) const { return raw(address) - raw(base); }
    [[nodiscard]] bool host_can_reach() const {
        return kind == RegionKind::managed || kind == RegionKind::pinned || kind == RegionKind::registered;
    }
};

class Memory {
public:
    // Reserves the device's addresses in this process, so that a host dereference of one faults. One at a time.
    Memory();
    ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    // Zero-filled, or null when the host has no memory left for it.
    Region* allocate(RegionKind kind, std::uint64_t size);
    Region& adopt(void* host_memory, std::uint64_t size);
    // A region whose bytes belong to whichever block is running.
    Region& declare_shared(std::uint64_t size);
    void release(Region& region);

    // The live region that holds the byte, or null.
    [[nodiscard]] Region* find(Address address) const;
    // The region, live or freed, that the address is in or is close enough to have strayed from, or null.
    [[nodiscard]] Region* nearest(Address address) const;
    [[nodiscard]] bool overlaps(Address address, std::uint64_t size) const;
    [[nodiscard]] const std::map<Address, Region*>& regions() const { return by_address_; }

    // The byte that a tolerated access outside any live region meets.
    std::byte& stray_byte(Address address);

private:
    Region& add(RegionKind kind, Address base, std::uint64_t size);
    Address place(RegionKind kind, std::uint64_t size);

    std::deque<Region> regions_;
    std::map<Address, Region*> by_address_;
    std::unordered_map<std::uint64_t, std::uint64_t> used_of_range_;
    std::unordered_map<Address, std::byte> strays_;
    std::byte discarded_{};
    std::uint64_t retained_ = 0;
};

}  // namespace structlab::device
