#include "device/access.h"

#include <algorithm>
#include <utility>

#include "device/batches.h"
#include "device/program.h"
#include "device/taint.h"

namespace structlab::device {
namespace {

// Hardware checks a thread's stack only against the whole of its local memory.
constexpr std::uint64_t stack_slack = 1024;

std::uint64_t stack_offset(Address address) { return raw(address) - ranges::local.start; }
std::uint32_t stack_word(Address address) { return static_cast<std::uint32_t>(stack_offset(address) / 4); }

// The running block's copy of a shared variable, or null if this kernel has none.
Region* blocks_copy(const Warp& warp, const Region& declared) {
    const auto found = std::ranges::find(warp.block->shared, &declared, &Region::declared);
    return found != warp.block->shared.end() ? &*found : nullptr;
}

// Whether a word is filler depends on its neighbours, which may be another batch's.
bool is_written_in_batch(const Grid& grid, const Region& region, std::uint64_t offset, std::uint32_t size) {
    OwnClaims& claims = grid.batch->claims;
    if (!region.may_hold_filler())
        return !region.definedness.is_undefined(offset, size) || claims.has_written(region, offset, size);
    constexpr std::uint32_t word_size = sizeof trace::unwritten_word;
    for (std::uint64_t word = offset / word_size * word_size; word < offset + size; word += word_size) {
        if (region.looks_like_filler(word) && !claims.has_written(region, word, word_size)) throw OrderMatters();
    }
    return true;
}

}  // namespace

AccessBytes stored_bytes(const Warp& warp, const Op& store, unsigned lane) {
    AccessBytes bytes{};
    for (std::size_t part = 0; part + 1 < store.input_count; ++part) {
        const std::uint64_t value = warp.get(store.inputs[part + 1], lane);
        std::memcpy(&bytes[part * store.type.bytes], &value, store.type.bytes);
    }
    return bytes;
}

Site& find_site(Warp& warp, const Op& op) {
    Grid& grid = *warp.grid;
    const Op* users_call = op.at ? nullptr : warp.frame->users_call;
    Site*& site = grid.site_index[{&op, users_call}];
    if (site == nullptr)
        site = &grid.sites.emplace_back(
            Site{&op, users_call, warp.line_of(op), static_cast<std::uint32_t>(grid.sites.size())});
    return *(grid.latest_sites[op.access->number] = site);
}

void move_site(const Warp& warp, Site& site, Region& region) {
    if (site.region == nullptr || site.region->storage != region.storage || site.region->is_input != region.is_input) {
        const std::vector<Observer*>& observers = warp.grid->observers.all;
        const AccessCode& code = site.code();
        const bool reads_input =
            region.is_input && code.kind == trace::AccessKind::read && code.strength == Strength::plain;
        // Every block has the same arguments to write to.
        if (region.storage == Storage::argument && code.kind != trace::AccessKind::read) warp.grid->require_order();
        site.watchers = 0;
        for (std::size_t index = 0; index < observers.size(); ++index) {
            const Observer& observer = *observers[index];
            if (observer.wants(site, region.storage) && (!reads_input || observer.wants_inputs()))
                site.watchers |= 1U << index;
        }
    }
    site.region = &region;
    site.block = warp.block;
}

Region* find_region(const Warp& warp, Site& site, Address address) {
    Region* region = nullptr;
    if (ranges::shared.holds(raw(address))) {
        for (Region& each : warp.block->shared) region = each.holds(address, 1) ? &each : region;
    } else {
        region = warp.grid->machine.memory.find(address);
    }
    if (region != nullptr) move_site(warp, site, *region);
    return region;
}

LaneAccesses::LaneAccesses(Warp& warp, const Op& op, LaneMask lanes)
    : warp_(warp), op_(op), site_(site_of(warp, op)), lanes_(lanes), size_(access_size(op)) {
    for_each_lane(lanes, [&](unsigned lane) { addresses_[lane] = Address{warp.get(op.inputs[0], lane) + op.offset}; });
    check();
}

LaneAccesses::LaneAccesses(Warp& warp, const Op& op, unsigned lane, Address address, std::uint32_t size)
    : warp_(warp), op_(op), site_(site_of(warp, op)), lanes_(1U << lane), size_(size) {
    addresses_[lane] = address;
    check();
}

void LaneAccesses::check() {
    for_each_lane(lanes_, [&](unsigned lane) {
        in_stack_ |= ranges::local.holds(raw(addresses_[lane])) ? 1U << lane : 0;
        regions_[lane] = &warp_.grid->stack;
    });
    if (op_.access->derivation.root != Derivation::Root::own_frame) announce_lanes(in_stack_, nullptr);
    for_each_lane(lanes_,
                  [&](unsigned lane) { (in_stack_ >> lane & 1) != 0 ? check_stack(lane) : check_elsewhere(lane); });
}

Fault& LaneAccesses::note(FaultKind kind, unsigned lane, const Region* region) const {
    Fault& fault = warp_.note(kind, op_, lane, addresses_[lane]);
    if (fault.count == 1) {
        fault.size = size_;
        fault.is_write = op_.access->kind != trace::AccessKind::read;
        fault.region = region != nullptr ? &region->identity() : nullptr;
    }
    return fault;
}

void LaneAccesses::check_stack(unsigned lane) {
    const std::uint64_t end = stack_offset(addresses_[lane]) + size_;
    if (raw(addresses_[lane]) % size_ != 0) warp_.stop(note(FaultKind::misaligned, lane, nullptr));
    if (end <= warp_.frame->stack_end()) return;
    if (end > warp_.frame->stack_end() + stack_slack) warp_.stop(note(FaultKind::unmapped, lane, nullptr));
    note(FaultKind::out_of_bounds, lane, nullptr);
    regions_[lane] = nullptr;
}

void LaneAccesses::check_elsewhere(unsigned lane) {
    const Address address = addresses_[lane];
    Region* region = region_at(warp_, site_, address);
    if (region == nullptr) region = warp_.grid->machine.memory.nearest(address);
    if (region == nullptr) warp_.stop(note(FaultKind::unmapped, lane, nullptr));
    if (raw(address) % size_ != 0) warp_.stop(note(FaultKind::misaligned, lane, region));
    if (op_.access->kind != trace::AccessKind::read && region->storage == Storage::constant)
        warp_.stop(note(FaultKind::read_only, lane, region));
    regions_[lane] = region->holds(address, size_) ? region : nullptr;
    if (regions_[lane] != nullptr) return;
    const bool is_another_kernels =
        region->storage == Storage::shared && blocks_copy(warp_, region->identity()) == nullptr;
    const auto escape = warp_.grid->machine.escapes.find(raw(region->base));
    if (is_another_kernels && region->offset_of(address) < region->size) {
        Fault& fault = note(FaultKind::ended_variable, lane, region);
        if (escape != warp_.grid->machine.escapes.end()) fault.computed_at = escape->second.at;
    } else {
        note(region->freed ? FaultKind::freed : FaultKind::out_of_bounds, lane, region);
    }
}

void LaneAccesses::announce_lanes(LaneMask lanes, const Exchange* exchange) const {
    for (bool continues = false; lanes != 0;) {
        const unsigned first = first_lane(lanes);
        Region* region = regions_[first];
        if (region == nullptr) {
            lanes &= lanes - 1;
            continue;
        }
        const std::uint64_t origin = region->offset_of(addresses_[first]) >> 32 << 32;
        Spread spread{.low = ~0U, .high = 0, .contiguous = false, .group_lanes = 0};
        spread.offsets.fill(static_cast<std::uint32_t>(region->offset_of(addresses_[first])));
        LaneMask alike = 0;
        for_each_lane(lanes, [&](unsigned lane) {
            const std::uint64_t offset = region->offset_of(addresses_[lane]) - origin;
            if (regions_[lane] != region || offset >> 32 != 0) return;
            alike |= 1U << lane;
            spread.offsets[lane] = static_cast<std::uint32_t>(offset);
            spread.low = std::min(spread.low, spread.offsets[lane]);
            spread.high = std::max(spread.high, spread.offsets[lane]);
        });
        move_site(warp_, site_, *region);
        device::announce(
            {warp_, site_, *region, alike, size_, spread, origin, exchange, std::exchange(continues, true)});
        lanes &= ~alike;
    }
}

Unwritten LaneAccesses::read_stack(unsigned lane, std::byte* into) const {
    for (std::size_t index = 0; index < size_; ++index)
        into[index] =
            regions_[lane] != nullptr ? warp_.stack_byte(stack_offset(addresses_[lane]) + index, lane) : std::byte{};
    Unwritten source;
    for (std::uint64_t at = 0; warp_.tainted && at < size_; at += 4) {
        const auto taint = warp_.stack_taints.find(stack_word(addresses_[lane] + at));
        if (taint == warp_.stack_taints.end() || (taint->second.lanes >> lane & 1) == 0) return {};
        if (at == 0) source = taint->second.in_lane(lane);
    }
    return source;
}

Unwritten LaneAccesses::read(unsigned lane, void* into) const {
    auto* bytes = static_cast<std::byte*>(into);
    if ((in_stack_ >> lane & 1) != 0) return read_stack(lane, bytes);
    const Address address = addresses_[lane];
    const Region* region = regions_[lane];
    if (region == nullptr) {
        for (std::size_t index = 0; index < size_; ++index)
            bytes[index] = warp_.grid->machine.memory.stray_byte(address + index);
        return {};
    }
    const std::uint64_t offset = region->offset_of(address);
    if (warp_.grid->is_claimed(*region) && is_written_in_batch(*warp_.grid, *region, offset, size_)) {
        std::memcpy(bytes, region->bytes + offset, size_);
        return {};
    }
    if (region->read(offset, {bytes, size_})) return {};
    const Unwritten value = region->unwritten_at(offset, warp_.thread_number(lane));
    if (value.is_result()) warp_.grid->require_order();
    return value;
}

void LaneAccesses::write_stack(unsigned lane, const std::byte* from, Unwritten unwritten) const {
    if (regions_[lane] == nullptr) return;
    for (std::size_t index = 0; index < size_; ++index)
        warp_.stack_byte(stack_offset(addresses_[lane]) + index, lane) = from[index];
    for (std::uint64_t at = 0; warp_.tainted && at < size_; at += 4) {
        Taint& taint = warp_.stack_taints[stack_word(addresses_[lane] + at)];
        const Taint own = Taint::of(size_ < 4 ? Unwritten{} : unwritten, 1U << lane);
        const Taint others = taint.within(~(1U << lane));
        taint = lane < first_lane(others.copies()) ? merged(warp_, own, others) : merged(warp_, others, own);
    }
}

void LaneAccesses::write(unsigned lane, const void* from, Unwritten unwritten) const {
    const auto* bytes = static_cast<const std::byte*>(from);
    if ((in_stack_ >> lane & 1) != 0) return write_stack(lane, bytes, unwritten);
    const Address address = addresses_[lane];
    Region* region = regions_[lane];
    if (region == nullptr) {
        for (std::size_t index = 0; index < size_; ++index)
            warp_.grid->machine.memory.stray_byte(address + index) = bytes[index];
        return;
    }
    if (unwritten && region->storage != Storage::shared)
        store_outside_block(warp_, op_, lane, *region, address, unwritten);
    const std::uint64_t offset = region->offset_of(address);
    if (unwritten && !region->host_can_reach()) {
        region->store_unwritten(offset, size_, unwritten);
    } else if (!warp_.grid->is_claimed(*region)) {
        region->will_write(offset, size_);
    }
    warp_.grid->memory_changed |= std::memcmp(region->bytes + offset, bytes, size_) != 0;
    std::memcpy(region->bytes + offset, bytes, size_);
}

}  // namespace structlab::device
