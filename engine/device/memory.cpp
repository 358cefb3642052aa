#include "device/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <tuple>

namespace structlab::device {
namespace {

constexpr std::uint64_t page = 4096;
constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint64_t most_retained = 16 * mebibyte;
constexpr std::size_t most_stray_bytes = 1 << 20;
constexpr int reservation_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

Range range_of(Storage storage) {
    switch (storage) {
        case Storage::managed: return ranges::managed;
        case Storage::pinned: return ranges::pinned;
        case Storage::device_variable:
        case Storage::constant: return ranges::symbols;
        case Storage::device_heap: return ranges::heap;
        case Storage::argument: return ranges::arguments;
        case Storage::shared: return ranges::shared;
        default: return ranges::global;
    }
}

// Half of a gap counts as the far side of the region before it, and half as the near side of the next.
std::uint64_t gap_of(Storage storage) {
    if (storage == Storage::device_heap || storage == Storage::argument) return page;
    return storage == Storage::shared ? mebibyte / 4 : mebibyte;
}

bool is_mapped_in_place(Storage storage) { return storage == Storage::managed || storage == Storage::pinned; }
bool owns_bytes(Storage storage) {
    return !is_mapped_in_place(storage) && storage != Storage::registered && storage != Storage::shared;
}

// One page on each side is mapped too: a host overrun of such memory goes unnoticed on a real system.
void* mapping_start(Address base) { return as_pointer(Address{raw(base) - page}); }
std::uint64_t mapping_size(std::uint64_t size) { return round_up(size, page) + 2 * page; }

}  // namespace

Memory::Memory() {
    void* wanted = as_pointer(Address{ranges::all.start});
    if (mmap(wanted, ranges::all.size, PROT_NONE, reservation_flags | MAP_FIXED_NOREPLACE, -1, 0) != wanted) {
        throw std::system_error(errno, std::generic_category(),
                                "cannot reserve addresses for the virtual device (is `ulimit -v` set?)");
    }
}

Memory::~Memory() {
    for (const Region& region : regions_) {
        if (owns_bytes(region.storage)) std::free(region.bytes);
    }
    munmap(as_pointer(Address{ranges::all.start}), ranges::all.size);
}

std::uint64_t& Memory::addresses_used(Storage storage) { return used_of_range_[range_of(storage).start]; }

Address Memory::place(Storage storage, std::uint64_t size) {
    const Range range = range_of(storage);
    const std::uint64_t gap = gap_of(storage);
    if (size > range.size / 4) return {};
    const std::uint64_t span = round_up(size, gap) + gap;
    std::uint64_t& used = addresses_used(storage);
    for (int laps = 0; laps < 2;) {
        if (used + gap + span > range.size) {  // only now do the addresses of freed regions come round again
            used = 0;
            ++laps;
        }
        const Address base{range.start + used + gap};
        auto other = by_address_.lower_bound(Address{range.start + used});
        while (other != by_address_.end() && other->first < base + span && other->second->freed) {
            other = by_address_.erase(other);
        }
        if (other == by_address_.end() || other->first >= base + span) {
            used += span;
            return base;
        }
        used = raw(other->first) - range.start + round_up(std::max<std::uint64_t>(other->second->size, 1), gap);
    }
    return {};
}

Region& Memory::add(Storage storage, Address base, std::uint64_t size) {
    Region& region = regions_.emplace_back();
    region.storage = storage;
    region.base = base;
    region.size = region.usable_size = size;
    region.definedness = Definedness(size, storage != Storage::device_global && storage != Storage::device_heap);
    by_address_[base] = &region;
    live_bytes_ += size;
    return region;
}

Region* Memory::allocate(Storage storage, std::uint64_t size) {
    const Address base = place(storage, size);
    return base != Address{} ? allocate_at(storage, base, size) : nullptr;
}

Region& Memory::restore(Storage storage, Address base, std::uint64_t size) {
    if (storage == Storage::shared) {
        Region& declared = add(storage, base, size);
        declared.usable_size = 0;
        return declared;
    }
    Region* region = allocate_at(storage, base, size);
    if (region == nullptr) throw std::bad_alloc();
    return *region;
}

Region* Memory::allocate_at(Storage storage, Address base, std::uint64_t size) {
    void* bytes = nullptr;
    if (!is_mapped_in_place(storage)) {
        bytes = std::calloc(1, std::max<std::uint64_t>(size, 1));
    } else if (mprotect(mapping_start(base), mapping_size(size), PROT_READ | PROT_WRITE) == 0) {
        bytes = as_pointer(base);
    }
    if (bytes == nullptr) return nullptr;
    Region& region = add(storage, base, size);
    region.bytes = static_cast<std::byte*>(bytes);
    if (is_mapped_in_place(storage)) region.fill_with_filler();
    return &region;
}

Region& Memory::adopt(void* host_memory, std::uint64_t size) {
    Region& region = add(Storage::registered, address_of(host_memory), size);
    region.bytes = static_cast<std::byte*>(host_memory);
    return region;
}

Region& Memory::declare_shared(std::uint64_t size) {
    return restore(Storage::shared, place(Storage::shared, size), size);
}

void Memory::release(Region& region) {
    live_bytes_ -= region.size;
    region.freed = true;
    if (after_release) after_release(region);
    region.usable_size = 0;
    region.definedness = {};
    region.results = std::vector<UseSet>();
    if (region.storage == Storage::registered || region.storage == Storage::argument) {
        by_address_.erase(region.base);
    } else if (owns_bytes(region.storage) && region.size <= largest_retained && retained_ < most_retained) {
        retained_ += region.size;
        return;
    }
    if (owns_bytes(region.storage)) std::free(region.bytes);
    if (is_mapped_in_place(region.storage)) {
        std::ignore = mmap(mapping_start(region.base), mapping_size(region.size), PROT_NONE,
                           reservation_flags | MAP_FIXED, -1, 0);
    }
    region.bytes = nullptr;
}

Region* Memory::find(Address address) const {
    const auto after = by_address_.upper_bound(address);
    if (after == by_address_.begin()) return nullptr;
    Region* region = std::prev(after)->second;
    return region->holds(address, 1) ? region : nullptr;
}

Region* Memory::nearest(Address address) const {
    const auto after = by_address_.upper_bound(address);
    if (after != by_address_.begin()) {
        Region* before = std::prev(after)->second;
        const std::uint64_t gap = before->storage == Storage::registered ? page : gap_of(before->storage);
        if (before->offset_of(address) < round_up(before->size, gap) + gap / 2) return before;
    }
    if (after == by_address_.end() || after->second->storage == Storage::registered) return nullptr;
    return raw(after->first) - raw(address) <= gap_of(after->second->storage) / 2 ? after->second : nullptr;
}

bool Memory::overlaps(Address address, std::uint64_t size) const {
    const auto next = by_address_.lower_bound(address);
    return find(address) != nullptr || (next != by_address_.end() && next->first < address + size);
}

std::byte& Memory::stray_byte(Address address) {
    const Region* region = nearest(address);
    if (region != nullptr && region->bytes != nullptr && region->offset_of(address) < region->size) {
        return region->bytes[region->offset_of(address)];
    }
    if (strays_.size() < most_stray_bytes || strays_.contains(address)) return strays_[address];
    discarded_ = {};
    return discarded_;
}

}  // namespace structlab::device
