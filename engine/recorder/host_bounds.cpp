#include "recorder/host_bounds.h"

#include <set>
#include <utility>

namespace structlab::recorder {
namespace {

// The statement's other operands may be read between the check and the element.
constexpr int accesses_after_a_check = 6;

// What g++ passes for -fsanitize=bounds.
struct TypeDescriptor {
    std::uint16_t kind;
    std::uint16_t info;  // of an integer: the logarithm of its width in bits, and then a bit for a sign
};

struct SubscriptSite {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;  // writable, so that a site can be marked as done
    const TypeDescriptor* array;
    const TypeDescriptor* index;
};

std::int64_t value_of(std::uint64_t bits, const TypeDescriptor& type) {
    const unsigned unused = 64 - std::min(1U << (type.info >> 1), 64U);
    return (type.info & 1) != 0 ? static_cast<std::int64_t>(bits << unused) >> unused : static_cast<std::int64_t>(bits);
}

}  // namespace

void check_walk(Session& current, Spot& spot, std::uint64_t size, bool is_write) {
    Walk& walk = spot.walk;
    const Inside inside;
    Tracked* object = current.recorder.find(walk.address - walk.step);
    current.spots.list(spot);
    walk.safe = object != nullptr ? Stretch{object->address, object->live_size}
                                  : current.recorder.vacancy_at(walk.address - walk.step);
    walk.is_muted = object == nullptr || !object->holds(walk.address - 2 * walk.step);
    if (walk.is_muted || object->holds(walk.address)) return;
    walk.is_muted = true;
    if (object->birth.storage != trace::Storage::stack && object->birth.storage != trace::Storage::host_global) return;
    static auto& reported = *new std::set<std::pair<trace::Line, trace::Line>>;
    if (!reported.emplace(spot.line->line, object->birth.at).second) return;
    current.statements.settle();
    current.record_fault({.kind = trace::FaultKind::walked_off,
                          .by_host = true,
                          .is_write = is_write,
                          .address = walk.address,
                          .highest = walk.address,
                          .size = size,
                          .object = current.recorder.announce(*object),
                          .at = spot.line->line});
}

void note_indexed(Session& current, std::uint64_t address, bool is_write) {
    BadIndex& bad = current.bad_index;
    bad.accesses_wanted = bad.at == current.statements.line() ? bad.accesses_wanted - 1 : 0;
    if (bad.at != current.statements.line()) return;
    const Inside inside;
    current.recorder.emit(trace::Indexing{.address = address, .index = bad.index, .is_write = is_write, .at = bad.at});
    current.recorder.flush();
}

// NOLINTNEXTLINE(readability-identifier-naming): the compiler's name
extern "C" void __ubsan_handle_out_of_bounds(void* data, void* index) {
    auto& site = *static_cast<SubscriptSite*>(data);
    Session* current = following();
    if (current == nullptr || std::exchange(site.column, UINT32_MAX) == UINT32_MAX) return;
    current->statements.arrive(reinterpret_cast<std::uint64_t>(__builtin_return_address(0)));
    if (!current->statements.line()) return;
    current->statements.settle();
    current->bad_index = {value_of(reinterpret_cast<std::uint64_t>(index), *site.index), current->statements.line(),
                          accesses_after_a_check};
}

}  // namespace structlab::recorder
