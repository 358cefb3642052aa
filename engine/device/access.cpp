#include "device/access.h"

#include <algorithm>
#include <limits>

#include "device/program.h"

namespace structlab::device {
namespace {

// Hardware checks a thread's stack only against the whole of its local memory.
constexpr std::uint64_t stack_slack = 1024;

struct Access {
    Warp& warp;
    const Op& op;
    unsigned lane;
    Address address;
    std::uint32_t size;
    bool is_write;

    Fault& note(FaultKind kind, const Region* region) const {
        Fault& fault = warp.note(kind, op, lane, address);
        if (fault.count == 1) {
            fault.size = size;
            fault.is_write = is_write;
            fault.region = region;
        }
        return fault;
    }

    // Whether the bytes are in the thread's stack, rather than a tolerated distance beyond it.
    [[nodiscard]] bool check_stack() const {
        const std::uint64_t end = raw(address) - ranges::local.start + size;
        if (raw(address) % size != 0) warp.stop(note(FaultKind::misaligned, nullptr));
        if (end <= warp.frame->stack_end()) return true;
        if (end > warp.frame->stack_end() + stack_slack) warp.stop(note(FaultKind::unmapped, nullptr));
        note(FaultKind::out_of_bounds, nullptr);
        return false;
    }

    // The region that holds all the bytes, or null for a stray access that hardware would let pass.
    [[nodiscard]] Region* check() const {
        const Memory& memory = warp.grid->machine.memory;
        Region* region = op.site.region;
        if (region == nullptr || !region->holds(address, size)) region = memory.nearest(address);
        if (region == nullptr) warp.stop(note(FaultKind::unmapped, nullptr));
        if (raw(address) % size != 0) warp.stop(note(FaultKind::misaligned, region));
        if (is_write && region->kind == RegionKind::constant) warp.stop(note(FaultKind::read_only, region));
        if (region->holds(address, size)) {
            touch(warp, op, *region, region->offset_of(address), region->offset_of(address) + size);
            return region;
        }
        note(region->freed ? FaultKind::freed : FaultKind::out_of_bounds, region);
        return nullptr;
    }
};

std::uint32_t stack_word(Address address) { return static_cast<std::uint32_t>(raw(address) - ranges::local.start) / 4; }

}  // namespace

void Grid::close_site(const Op& op) {
    const Site& site = op.site;
    if (site.region == nullptr || site.region->kind == RegionKind::shared) return;
    const auto [entry, is_new] = touch_index.try_emplace({&op, site.region}, report.touches.size());
    if (is_new) report.touches.push_back({site.region, op.role != Role::loads, site.low, site.high, site.position});
    Touch& touch = report.touches[entry->second];
    touch.low = std::min(touch.low, site.low);
    touch.high = std::max(touch.high, site.high);
}

void move_site(Warp& warp, const Op& op, Region& region) {
    warp.grid->close_site(op);
    if (op.site.region == nullptr) warp.grid->sites.push_back(&op);
    op.site = {&region, std::numeric_limits<std::uint64_t>::max(), 0, warp.position(op)};
}

Address read_lane(Warp& warp, const Op& op, unsigned lane, Address address, std::span<std::byte> bytes) {
    const Access access{warp, op, lane, address, static_cast<std::uint32_t>(bytes.size()), false};
    if (ranges::local.holds(raw(address))) {
        const bool inside = access.check_stack();
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            bytes[index] = inside ? warp.stack_byte(raw(address) - ranges::local.start + index, lane) : std::byte{};
        }
        Address origin{};
        for (std::uint64_t at = 0; warp.tainted && at < bytes.size(); at += 4) {
            const auto taint = warp.stack_taints.find(stack_word(address + at));
            if (taint == warp.stack_taints.end() || (taint->second.lanes >> lane & 1) == 0) return {};
            if (at == 0) origin = taint->second.origin;
        }
        return origin;
    }
    const Region* region = access.check();
    if (region == nullptr) {
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            bytes[index] = warp.grid->machine.memory.stray_byte(address + index);
        }
        return {};
    }
    std::memcpy(bytes.data(), region->bytes + region->offset_of(address), bytes.size());
    if (region->shadow.count_undefined(region->offset_of(address), bytes.size()) < bytes.size()) return {};
    return region->undefined_from != Address{} ? region->undefined_from : address;
}

void write_lane(Warp& warp, const Op& op, unsigned lane, Address address, std::span<const std::byte> bytes,
                Address undefined_from) {
    const Access access{warp, op, lane, address, static_cast<std::uint32_t>(bytes.size()), true};
    const bool defined = undefined_from == Address{};
    if (ranges::local.holds(raw(address))) {
        if (!access.check_stack()) return;
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            warp.stack_byte(raw(address) - ranges::local.start + index, lane) = bytes[index];
        }
        for (std::uint64_t at = 0; warp.tainted && at < bytes.size(); at += 4) {
            Taint& taint = warp.stack_taints[stack_word(address + at)];
            taint.lanes &= ~(1U << lane);
            if (defined || bytes.size() < 4) continue;
            if (taint.lanes == 0 || lane < first_lane(taint.lanes)) taint.origin = undefined_from;
            taint.lanes |= 1U << lane;
        }
        return;
    }
    Region* region = access.check();
    if (region == nullptr) {
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            warp.grid->machine.memory.stray_byte(address + index) = bytes[index];
        }
        return;
    }
    std::byte* target = region->bytes + region->offset_of(address);
    warp.grid->memory_changed |= std::memcmp(target, bytes.data(), bytes.size()) != 0;
    std::memcpy(target, bytes.data(), bytes.size());
    // The host's writes to memory that it can reach do not pass through here, so such memory always counts as written.
    region->shadow.set(region->offset_of(address), bytes.size(), defined || region->host_can_reach());
    if (!defined && region->undefined_from == Address{}) region->undefined_from = undefined_from;
}

}  // namespace structlab::device
