// The busiest of the compiler's hooks, as they are linked into an executable. Only its own code can call them, so any
// return address has a place in the gate's table. Every call is the last thing done, so that no registers are saved.
#include "recorder/gate.h"

namespace structlab::recorder {
namespace {

[[gnu::tls_model("local-exec")]] constinit thread_local Gate gate;

[[gnu::always_inline]] inline std::uint64_t number(const void* pointer) {
    return reinterpret_cast<std::uint64_t>(pointer);
}

[[gnu::always_inline]] inline std::uint64_t own_code() { return number(__builtin_return_address(0)); }

bool is_on_its_line(const Spot& spot) {
    return (spot.duties & duty::same_line) == 0 || (gate.at != 0 && gate.spots[gate.at]->line == spot.line);
}

// Does nothing if it gives false.
bool walks_on(Spot& spot, std::uint64_t address) {
    if ((spot.duties & duty::walk) == 0) return true;
    const std::uint64_t frame = gate.top->serial;
    const std::uint64_t step = spot.walk.step_to(frame, address);
    if (spot.walk.may_leave(step, address)) return false;
    spot.walk.move(frame, step, address);
    return true;
}

[[gnu::noinline, gnu::flatten]] void read_with_duties(std::uint64_t address, std::uint64_t size, std::uint64_t code) {
    Spot* spot = gate.spots[code];
    if (spot == nullptr || !spot->permit.holds(address) || !is_on_its_line(*spot) ||
        ((spot->duties & duty::same_reader) != 0 && gate.top->outer_line != spot->reads.line) ||
        ((spot->duties & duty::run) != 0 && address != spot->window->next) || !walks_on(*spot, address))
        return __structlab_read(address, size, code);
    gate.at = code;
    if ((spot->duties & duty::run) != 0) spot->window->next += spot->window->step;
    if ((spot->duties & duty::bounds) == 0) return;
    spot->reads.widen(address);
    if (spot->duties != duty::bounds) return;
    spot->window->low = std::max(spot->reads.start, spot->permit.start);
    spot->window->high = std::min(spot->reads.highest + 1, spot->permit.end());
}

// Opens the window on what storing to again would change nothing for.
void widen_after_store(const Spot& spot, std::uint64_t address, std::uint64_t size) {
    Window& window = *spot.window;
    if (spot.duties == 0 || (spot.duties & ~(duty::dirty | duty::marks)) != 0) return;
    if ((spot.duties & duty::marks) == 0) {
        window.low = std::max(window.dirty->low, spot.permit.start);
        window.high = std::min(window.dirty->high - size + 1, spot.permit.end());
    } else {
        if (address + 1 != window.high + size) window.low = address;
        window.high = address + 1;
    }
}

[[gnu::noinline, gnu::flatten]] void write_with_duties(std::uint64_t address, std::uint64_t size, std::uint64_t code) {
    Spot* spot = gate.spots[code];
    if (spot == nullptr || !spot->permit.holds(address) || !is_on_its_line(*spot) ||
        ((spot->duties & duty::append) != 0 && address != spot->window->dirty->high) || !walks_on(*spot, address))
        return __structlab_write(address, size, code);
    gate.at = code;
    if ((spot->duties & duty::append) != 0) spot->window->dirty->high += size;
    if ((spot->duties & duty::dirty) != 0) spot->window->dirty->widen(address, size);
    if ((spot->duties & duty::marks) != 0) {
        constexpr std::uint64_t word = 4;
        auto* marks = reinterpret_cast<volatile std::uint8_t*>(spot->marks);  // or the loop becomes a call
        for (std::uint64_t at = address / word; at < (address + size + word - 1) / word; ++at) marks[at] = 0;
    }
    widen_after_store(*spot, address, size);
}

template <bool IsWrite>
[[gnu::always_inline]] inline void access(const void* pointer, std::uint64_t size) {
    if (gate.windows == 0) [[unlikely]]
        return;
    const std::uint64_t address = number(pointer);
    const std::uint64_t code = own_code();
    Window& window = window_at(gate.windows, code);
    if (address < window.high && address >= window.low) [[likely]] {
        gate.at = code;
    } else if (address < window.limit && address == (IsWrite ? window.dirty->high : window.next)) [[likely]] {
        (IsWrite ? window.dirty->high : window.next) = address + (IsWrite ? size : window.step);
        gate.at = code;
    } else {
        (IsWrite ? write_with_duties : read_with_duties)(address, size, code);
    }
}

[[gnu::noinline, gnu::flatten]] void leave_with_duties(std::uint64_t code) {
    const Spot* spot = gate.spots[code];
    if (gate.top == gate.kept || spot == nullptr || spot->permit.size == 0 || !is_on_its_line(*spot))
        return __structlab_leave(code);
    gate.at = (--gate.top)->at;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the compiler's names
#define STRUCTLAB_PERMITTED_HOOKS(size)                                     \
    void __tsan_read##size(void* address) { access<false>(address, size); } \
    void __tsan_write##size(void* address) { access<true>(address, size); }

extern "C" {

void __tsan_init() { __structlab_attach(gate_version, &gate); }

[[gnu::flatten]] void __tsan_func_entry(void* return_address) {
    if (gate.windows == 0) [[unlikely]]
        return;
    const auto* own_frame = static_cast<const std::uint64_t*>(__builtin_frame_address(0));
    const std::uint64_t caller = number(return_address);
    const std::uint64_t frame_pointer = own_frame[0];
    const std::uint64_t code = own_frame[1];
    const Window& window = window_at(gate.windows, code);
    const Spot* from = gate.code.holds(caller) ? gate.spots[caller] : nullptr;
    Frame* outer = gate.top;
    if (window.high == 0 || from == nullptr || from->permit.size == 0 || outer == gate.last ||
        outer->frame_pointer <= frame_pointer || (__builtin_expect(from->duties, 0) != 0 && !is_on_its_line(*from)))
        [[unlikely]]
        return __structlab_enter(caller, code, frame_pointer, number(own_frame + 2));
    outer->at = caller;
    Frame& frame = outer[1];
    frame.entry = gate.at = code;
    frame.frame_pointer = frame_pointer;
    frame.outer_line = from->line != nullptr ? from->line : outer->outer_line;
    gate.top = &frame;
    if (!window.is_users) [[likely]]
        return;
    frame.stack_pointer = number(own_frame + 2);
    frame.serial = ++gate.last_serial;
}

void __tsan_func_exit() {
    if (gate.windows == 0) [[unlikely]]
        return;
    if (window_at(gate.windows, own_code()).high == 0 || gate.top == gate.kept) [[unlikely]]
        return leave_with_duties(own_code());
    gate.at = (--gate.top)->at;
}

void __tsan_read_range(void* address, std::size_t size) { access<false>(address, size); }
void __tsan_write_range(void* address, std::size_t size) { access<true>(address, size); }
void __tsan_vptr_update(void* address, void* /*value*/) { access<true>(address, sizeof(void*)); }

STRUCTLAB_PERMITTED_HOOKS(1)
STRUCTLAB_PERMITTED_HOOKS(2)
STRUCTLAB_PERMITTED_HOOKS(4)
STRUCTLAB_PERMITTED_HOOKS(8)
STRUCTLAB_PERMITTED_HOOKS(16)
}
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::recorder
