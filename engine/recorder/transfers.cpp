#include "recorder/transfers.h"

#include <cstring>
#include <optional>

#include "recorder/host_access.h"

namespace structlab::recorder {
namespace {

using trace::Storage;

bool overruns(const Tracked* object, std::uint64_t address, std::uint64_t size) {
    return object != nullptr && size > object->address + object->live_size - address;
}

void* host_transfer(void* target, const void* source, std::optional<int> fill, std::size_t size, const void* caller) {
    Session* current = size != 0 ? following() : nullptr;
    if (current == nullptr) return fill ? std::memset(target, *fill, size) : std::memmove(target, source, size);
    current->statements.arrive(reinterpret_cast<std::uint64_t>(caller));
    const Inside inside;
    const trace::Transfer transfer{reinterpret_cast<std::uint64_t>(target), reinterpret_cast<std::uint64_t>(source),
                                   size};
    Tracked* written = look_up(*current, transfer.target, size, true);
    Tracked* read = source != nullptr ? look_up(*current, transfer.source, size, false) : nullptr;
    if (read != nullptr && read->watched) note_watched(*current, *read, transfer.source, size, false);
    if (written != nullptr && written->watched) note_watched(*current, *written, transfer.target, size, true);
    if (read != nullptr && read->filled) note_filled(*current, *read, transfer.source, size, false, false);
    if (written != nullptr && written->filled) note_filled(*current, *written, transfer.target, size, true, false);
    if (!current->unwaited_targets.empty()) {
        note_if_unwaited(*current, transfer.source, size, false);
        note_if_unwaited(*current, transfer.target, size, true);
    }
    const bool is_detailed = (!current->statements.is_summarising() && !current->statements.in_library()) ||
                             overruns(written, transfer.target, size) || overruns(read, transfer.source, size);
    if (is_detailed) {
        current->statements.settle();
        current->reads.write_before_store(current->statements.line(), transfer.target, size);
        size = before_transfer(*current, transfer);
    } else if (written != nullptr) {
        current->statements.will_write(*written, transfer.target, size);
    }
    note_set(*current, transfer.target, size);
    current->has_filled_with_filler |= fill && static_cast<std::uint8_t>(*fill) == trace::unwritten_byte;
    if (!fill) current->reads.note_range(current->statements.line(), transfer.source, transfer.size);
    fill ? std::memset(target, *fill, size) : std::memmove(target, source, size);
    if (is_detailed) after_transfer(*current, transfer);
    return target;
}

}  // namespace

std::uint64_t before_transfer(Session& current, const trace::Transfer& transfer) {
    Recorder& recorder = current.recorder;
    Tracked* source = recorder.find(transfer.source);
    const Tracked* target = recorder.find(transfer.target);
    // libc writes without hooks, as fread and scanf do.
    if (source != nullptr && !trace::is_device_only(source->birth.storage))
        recorder.record_changes(*source, trace::Writer::nearby_statement);
    if (source != nullptr) recorder.large_arrays.will_be_copied(*source);
    if (overruns(source, transfer.source, transfer.size) || overruns(target, transfer.target, transfer.size)) {
        recorder.announce(transfer.source);
        recorder.announce(transfer.target);
        recorder.emit_always(transfer);
    } else {
        recorder.emit(transfer);
    }
    if (target == nullptr || target->birth.storage != Storage::host_heap) return transfer.size;
    return std::min(transfer.size, target->address + target->live_size + heap_slack - transfer.target);
}

void after_transfer(Session& current, const trace::Transfer& transfer) {
    current.recorder.record_write(transfer.target, transfer.size,
                                  transfer.source != 0 ? trace::Writer::copy : trace::Writer::fill, transfer.source);
}

// NOLINTBEGIN(readability-identifier-naming): the linker's names
extern "C" {
void* __wrap_memmove(void* target, const void* source, std::size_t size) {
    return host_transfer(target, source, std::nullopt, size, __builtin_return_address(0));
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* target, const void* source, std::size_t size);
void* __wrap_memset(void* target, int value, std::size_t size) {
    return host_transfer(target, nullptr, value, size, __builtin_return_address(0));
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::recorder
