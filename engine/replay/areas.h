// The memory that a block can reach, as it was before a stretch of its steps. A page is copied when it is first
// touched.
#pragma once

#include "device/warp.h"
#include "replay/draft.h"
#include "replay/journal_reader.h"

namespace structlab::replay {

class Areas {
public:
    Areas(Draft& draft, Restored& restored) : draft_(draft), restored_(restored) {}

    void will_touch(const device::Block& block, Address address);
    // False if they were never written, or are in no region.
    bool read(const device::Block& block, Address address, std::span<std::byte> into);
    // Describes them in the record, and starts afresh. Each gets up to `wanted_bytes` besides the pages touched.
    void write(const device::Block& block, std::uint64_t wanted_bytes);

private:
    using Pages = std::map<std::uint64_t, trace::Page>;

    const device::Region* region_at(const device::Block& block, Address address);
    Pages& pages_of(const device::Region& region);
    void copy_page(const device::Region& region, std::uint64_t number);
    void add_targets_of(const device::Block& block, const device::Region& argument,
                        std::vector<const device::Region*>& regions);
    trace::Declaration declaration_of(const device::Region& region);

    Draft& draft_;
    Restored& restored_;
    std::vector<const device::Region*> order_;
    std::unordered_map<const device::Region*, Pages> pages_;
    const device::Region* latest_ = nullptr;
};

}  // namespace structlab::replay
