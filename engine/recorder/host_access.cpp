#include "recorder/host_access.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "recorder/host_bounds.h"
#include "recorder/permits.h"

namespace structlab::recorder {
namespace {

using trace::Storage;

// A host loop that reads one place this often is waiting for the device to change it.
constexpr std::uint64_t reads_that_mean_polling = 100'000;
constinit std::uint64_t polled_address = 0;
constinit std::uint64_t poll_count = 0;

bool waits_if_polling(Session& current, std::uint64_t address) {
    poll_count = address == polled_address ? poll_count + 1 : 0;
    polled_address = address;
    if (poll_count <= reads_that_mean_polling) return false;
    const Inside inside;
    current.host_touches.clear();
    current.statements.settle();
    current.device->wait_for_everything();
    current.statements.resume();
    return true;
}

// These are held back, because they may turn out to be polling.
void hold_touch(Session& current, Tracked& object, std::uint64_t address, std::uint64_t size, bool is_write) {
    constexpr std::size_t most_touches = 256;
    const trace::ObjectId id = current.recorder.announce(object);
    const trace::Line at = current.statements.line();
    auto same = std::ranges::find_if(current.host_touches, [&](const HostTouch& each) {
        return each.touch.object == id && each.touch.is_write == is_write && each.touch.at == at;
    });
    if (same == current.host_touches.end()) {
        if (id == 0 || current.host_touches.size() == most_touches) return;
        same =
            current.host_touches.insert(same, {{{}, id, true, is_write, false, false, at}, trace::FootprintBuilder()});
    }
    const std::uint64_t offset = address - object.address;
    same->bytes.add(offset, std::min(size, object.live_size - offset));
}

void note_stand_in(Session& current, Tracked& object, std::uint64_t address, std::uint64_t size, bool is_write) {
    // The host compiler constructs and destroys a stand-in like any global, before and after main.
    if (!current.statements.in_main()) return;
    const Inside inside;
    const std::uint64_t offset = address - object.address;
    const trace::Touch touch{trace::footprint_of({offset, std::min(size, object.live_size - offset)}),
                             current.recorder.announce(object),
                             true,
                             is_write,
                             false,
                             false,
                             current.statements.line()};
    static auto& reported = *new std::set<std::tuple<trace::ObjectId, trace::Line, bool>>;
    if (touch.object != 0 && reported.emplace(touch.object, touch.at, is_write).second)
        current.recorder.emit_always(touch);
}

[[gnu::noinline]] void on_access(Session& current, std::uint64_t code, std::uint64_t address, std::uint64_t size,
                                 bool is_write) {
    Statements& statements = current.statements;
    Spot* spot = statements.spot_at(code);
    if (spot == nullptr) return;
    current.spots.give_window(*spot);
    spot->revoke();
    statements.arrive(*spot);
    if (is_write) statements.will_write(address, size);
    if (current.bad_index.accesses_wanted != 0) note_indexed(current, address, is_write);
    if (!current.unwaited_targets.empty()) note_if_unwaited(current, address, size, is_write);
    const bool may_leave = spot->line != nullptr && walk_to(*spot, statements.frame_serial(), address);
    if (address >= current.addresses.host_stack[0]) {
        if (may_leave && !spot->walk.is_muted) check_walk(current, *spot, size, is_write);
        if (is_write) {
            statements.unset_words.will_write(address, size);
        } else {
            current.reads.note(*spot, statements.line_state(), address, size);
        }
        return grant_on_stack(current, *spot, address, size, is_write);
    }
    if (spot->object == nullptr || !spot->object->holds(address)) {
        if (may_leave && spot->object != nullptr && spot->object->birth.storage == Storage::host_global)
            check_walk(current, *spot, size, is_write);
        spot->object = look_up(current, address, size, is_write);
    }
    if (Tracked* object = spot->object) {
        if (object->watched) {
            if (current.work_is_pending || !object->filled) note_watched(current, *object, address, size, is_write);
            if (object->filled)
                note_filled(current, *object, address, size, is_write, spot->line != nullptr && size <= sizeof(double));
        }
        if (is_write) {
            statements.will_write(*object, address, size);
        } else {
            current.reads.note(*spot, statements.line_state(), address, size);
        }
    } else if (!is_write && current.work_is_pending && current.registered.holds(address)) {
        waits_if_polling(current, address);
    }
    grant_elsewhere(current, *spot, address, size, is_write);
}

// Code that follows pointers from block to block has no use for a permit for one of them.
template <bool IsWrite>
[[gnu::always_inline]] inline bool roams(Session& current, Spot& spot, std::uint64_t address, std::uint64_t size) {
    if (!spot.may_roam) return false;
    const auto [block, is_ordinary] = current.recorder.block_near(address);
    if (block == nullptr
            ? current.recorder.may_be_in_other_than_block(address) || address >= current.addresses.host_stack[0]
            : !is_ordinary || (IsWrite && block->dirty.high == 0))
        return false;
    if (has_stayed(spot, block, address)) return false;
    if (IsWrite && block != nullptr) current.statements.will_write(*block, address, size);
    current.spots.gate().at = spot.code;
    return true;
}

template <bool IsWrite>
[[gnu::always_inline]] inline void on_unpermitted(std::uint64_t address, std::uint64_t size, std::uint64_t code) {
    Session* current = following();
    if (current == nullptr) return;
    Spot* spot = current->spots.at(code);
    if (spot == nullptr || !roams<IsWrite>(*current, *spot, address, size))
        on_access(*current, code, address, size, IsWrite);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): see gate.h
void __structlab_read(std::uint64_t address, std::uint64_t size, std::uint64_t code) {
    on_unpermitted<false>(address, size, code);
}

void __structlab_write(std::uint64_t address, std::uint64_t size, std::uint64_t code) {
    on_unpermitted<true>(address, size, code);
}
// NOLINTEND(readability-identifier-naming)

Tracked* look_up(Session& current, std::uint64_t address, std::uint64_t size, bool is_write) {
    if (address >= current.addresses.host_stack[0]) return nullptr;
    Tracked* block = current.recorder.block_near(address).block;
    if (block == nullptr ? !current.recorder.may_be_in_other_than_block(address) : block->holds(address)) return block;
    const Inside inside;
    Tracked* object = current.recorder.near(address, heap_slack);
    if (object == nullptr || object->birth.storage == Storage::stack) return nullptr;
    if (object->holds(address)) return object;
    const Storage storage = object->birth.storage;
    const bool has_slack = storage == Storage::host_heap || storage == Storage::managed || storage == Storage::pinned;
    if (!has_slack || (object->ended && storage != Storage::host_heap)) return nullptr;  // that one crashes by itself
    static auto& reported = *new std::set<std::pair<trace::Line, bool>>;
    const trace::Line line = current.statements.line();
    if (reported.emplace(line, object->ended).second) {
        current.statements.settle();
        current.record_fault({.kind = object->ended ? trace::FaultKind::freed : trace::FaultKind::out_of_bounds,
                              .by_host = true,
                              .is_write = is_write,
                              .address = address,
                              .highest = address,
                              .size = size,
                              .object = current.recorder.announce(*object),
                              .at = line});
    }
    return nullptr;
}

void note_registered(Session& current, Stretch bytes) {
    const Stretch before = current.registered.size != 0 ? current.registered : bytes;
    const std::uint64_t start = std::min(before.start, bytes.start);
    current.registered = {start, std::max(before.end(), bytes.end()) - start};
    current.spots.follow();
}

void allow_use_by_both(Session& current, std::uint64_t address) {
    const Inside inside;
    Tracked* object = current.recorder.find(address);
    if (object == nullptr || object->birth.storage == Storage::host_global) return;
    object->is_used_by_both = true;
    std::erase_if(current.host_touches, [&](const HostTouch& each) { return each.touch.object == object->birth.id; });
}

void note_watched(Session& current, Tracked& object, std::uint64_t address, std::uint64_t size, bool is_write) {
    if (object.birth.storage == Storage::host_global) return note_stand_in(current, object, address, size, is_write);
    if (!current.work_is_pending) return;
    if ((!is_write && waits_if_polling(current, address)) || object.is_used_by_both) return;
    const Inside inside;
    hold_touch(current, object, address, size, is_write);
}

void note_if_unwaited(Session& current, std::uint64_t address, std::uint64_t size, bool is_write) {
    const auto overlaps = [&](const auto& target) { return address < target[1] && target[0] < address + size; };
    const Inside inside;
    Tracked* object =
        std::ranges::any_of(current.unwaited_targets, overlaps) ? current.recorder.find(address) : nullptr;
    if (object != nullptr) hold_touch(current, *object, address, size, is_write);
}

void note_filled(Session& current, Tracked& object, std::uint64_t address, std::uint64_t size, bool is_write,
                 bool is_use) {
    const std::uint64_t offset = address - object.address;
    size = std::min(size, object.live_size - offset);
    if (is_write) return object.filled->will_write(offset, size);
    if (!object.filled->will_read(offset, size) || !is_use) return;
    const Inside inside;
    // While work is pending, what is missing is a wait, or the host is polling.
    static auto& reported = *new std::set<trace::Line>;
    if (current.work_is_pending || !reported.insert(current.statements.line()).second) return;
    current.record_fault({.kind = trace::FaultKind::undefined_use,
                          .by_host = true,
                          .address = address,
                          .highest = address,
                          .size = size,
                          .object = current.recorder.announce(object),
                          .at = current.statements.line()});
}

}  // namespace structlab::recorder
