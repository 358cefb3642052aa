// The functions that g++ calls from code compiled with -fsanitize=thread. We supply them in place of the sanitizer.
// An executable has the busiest in its own code (see gate.h), and comes here only for the rest.
#include <unistd.h>

#include <cstdio>

#include "recorder/host_access.h"

namespace structlab::recorder {
namespace {

[[gnu::always_inline]] inline std::uint64_t hook_caller() {
    return reinterpret_cast<std::uint64_t>(__builtin_return_address(0));
}

[[gnu::always_inline]] inline void on_access(const void* pointer, std::uint64_t size, bool is_write) {
    (is_write ? __structlab_write : __structlab_read)(reinterpret_cast<std::uint64_t>(pointer), size, hook_caller());
}

[[gnu::always_inline]] inline void on_atomic(const void* pointer, std::uint64_t size, bool is_write) {
    if (watching == nullptr) return;
    on_access(pointer, size, is_write);
    if (is_write && watching->work_is_pending) allow_use_by_both(*watching, reinterpret_cast<std::uint64_t>(pointer));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the compiler's
// names
#define STRUCTLAB_ACCESS_HOOKS(size)                                           \
    void __tsan_read##size(void* address) { on_access(address, size, false); } \
    void __tsan_write##size(void* address) { on_access(address, size, true); }

#define STRUCTLAB_UPDATE_HOOK(bits, name, builtin)                                                                   \
    std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* address, std::uint##bits##_t value, int) { \
        on_atomic(address, sizeof value, true);                                                                      \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                                            \
    }

#define STRUCTLAB_EXCHANGE_HOOK(bits, strength)                                                                  \
    bool __tsan_atomic##bits##_compare_exchange_##strength(                                                      \
        std::uint##bits##_t* address, std::uint##bits##_t* expected, std::uint##bits##_t value, int, int) {      \
        on_atomic(address, sizeof value, true);                                                                  \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    }

#define STRUCTLAB_ATOMIC_HOOKS(bits)                                                                 \
    std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* address, int) {        \
        on_atomic(address, sizeof *address, false);                                                  \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                           \
    }                                                                                                \
    void __tsan_atomic##bits##_store(std::uint##bits##_t* address, std::uint##bits##_t value, int) { \
        on_atomic(address, sizeof value, true);                                                      \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                          \
    }                                                                                                \
    STRUCTLAB_UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                       \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                       \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                       \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                       \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                         \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                       \
    STRUCTLAB_UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)                                     \
    STRUCTLAB_EXCHANGE_HOOK(bits, strong)                                                            \
    STRUCTLAB_EXCHANGE_HOOK(bits, weak)

extern "C" {

void __structlab_attach(std::uint32_t version, Gate* gate) {
    if (version != gate_version) {
        std::fputs("structlab: another version of structlab built this program. Build it again.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    Session& current = session();
    const Inside inside;
    current.spots.attach(*gate);
}

void __structlab_enter(std::uint64_t caller, std::uint64_t code, std::uint64_t frame_pointer,
                       std::uint64_t stack_pointer) {
    if (Session* current = following()) current->statements.enter(caller, code, frame_pointer, stack_pointer);
}

void __structlab_leave(std::uint64_t code) {
    if (Session* current = following()) current->statements.leave(code);
}

void __tsan_init() { session(); }

void __tsan_func_entry(void* caller) {
    const auto* own_frame = static_cast<const std::uint64_t*>(__builtin_frame_address(0));
    __structlab_enter(reinterpret_cast<std::uint64_t>(caller), own_frame[1], own_frame[0],
                      reinterpret_cast<std::uint64_t>(own_frame + 2));
}

void __tsan_func_exit() { __structlab_leave(hook_caller()); }

void __tsan_read_range(void* address, std::size_t size) { on_access(address, size, false); }
void __tsan_write_range(void* address, std::size_t size) { on_access(address, size, true); }
void __tsan_vptr_update(void** address, void* /*value*/) {
    on_access(static_cast<void*>(address), sizeof(void*), true);
}
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

STRUCTLAB_ACCESS_HOOKS(1)
STRUCTLAB_ACCESS_HOOKS(2)
STRUCTLAB_ACCESS_HOOKS(4)
STRUCTLAB_ACCESS_HOOKS(8)
STRUCTLAB_ACCESS_HOOKS(16)
STRUCTLAB_ATOMIC_HOOKS(8)
STRUCTLAB_ATOMIC_HOOKS(16)
STRUCTLAB_ATOMIC_HOOKS(32)
STRUCTLAB_ATOMIC_HOOKS(64)
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace structlab::recorder
