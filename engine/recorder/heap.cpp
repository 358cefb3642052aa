// The host's allocator. The linker sends the program's own calls to the __wrap_ functions. Freed blocks wait in
// quarantine, so that a stale pointer still names its block.
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <new>

#include "recorder/session.h"
#include "recorder/side_heap.h"

// NOLINTBEGIN(readability-identifier-naming): glibc's names
extern "C" void __libc_free(void*);
extern "C" void* __libc_realloc(void*, std::size_t);
// NOLINTEND(readability-identifier-naming)

namespace structlab::recorder {
namespace {

constexpr std::uint64_t most_blocks = 200'000;  // later ones are not followed
constexpr std::uint64_t quarantine_bytes = 32 << 20;

struct HeapState {
    std::uint64_t blocks = 0;
    std::deque<Tracked*> quarantine;
    std::uint64_t quarantined = 0;
};

HeapState& heap() {
    static auto& state = *new HeapState;
    return state;
}

// Null only for an alignment that there cannot be.
void* take_block(std::size_t size, std::size_t padded, std::size_t alignment, bool zeroed) {
    void* block = nullptr;
    if (const Undisturbed undisturbed; zeroed) {
        block = std::calloc(1, padded);
    } else if (posix_memalign(&block, std::max<std::size_t>(alignment, BlockIndex::granule), padded) == EINVAL) {
        return nullptr;
    }
    if (block != nullptr) return block;
    const Inside inside;
    session().stop_for_memory(size);
}

// True for most of what other threads and libraries free, which they can then do without the lock.
bool is_unknown(const Session& current, const void* pointer) {
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    return current.recorder.block_near(address).block == nullptr &&
           !current.recorder.may_be_in_other_than_block(address) && address < current.addresses.host_stack[0];
}

void* allocate(std::size_t size, std::size_t alignment, const char* origin, const void* caller) {
    Session* current = following();
    if (current != nullptr) current->statements.arrive(reinterpret_cast<std::uint64_t>(caller));
    const bool zeroed = std::string_view(origin) == "calloc";
    const bool follows = current != nullptr && current->statements.line() && heap().blocks < most_blocks;
    if (!follows) return take_block(size, size, alignment, zeroed);
    void* block = take_block(size, size + heap_slack > size ? size + heap_slack : size, alignment, zeroed);
    if (block == nullptr) return nullptr;
    const Inside inside;
    ++heap().blocks;
    if (!zeroed && size <= largest_filled_block) std::memset(block, trace::unwritten_byte, size);
    Tracked& object = current->recorder.create({.storage = trace::Storage::host_heap,
                                                .address = reinterpret_cast<std::uint64_t>(block),
                                                .size = size,
                                                .at = current->statements.line(),
                                                .origin = origin,
                                                .by_library = current->statements.in_library()},
                                               block);
    object.is_as_allocated = !zeroed;
    if (!zeroed && size <= largest_filled_block) {
        object.unset_words = UnsetWords(object.address, size);
        object.unset_words.mark(object.address, size);
    }
    if (zeroed) current->recorder.record_write(object, {.size = size, .writer = trace::Writer::fill});
    if (!zeroed && size > largest_filled_block) std::memcpy(object.mirror.data(), block, object.mirror.size());
    return block;
}

void hold_in_quarantine(Session& current, Tracked& object) {
    HeapState& state = heap();
    state.quarantine.push_back(&object);
    state.quarantined += object.birth.size + heap_slack;
    while (state.quarantined > quarantine_bytes) {
        const Tracked& oldest = *state.quarantine.front();
        state.quarantine.pop_front();
        state.quarantined -= oldest.birth.size + heap_slack;
        current.recorder.forget(oldest);
        __libc_free(reinterpret_cast<void*>(oldest.address));
    }
}

void release(void* pointer, const char* by, const void* caller) {
    if (pointer == nullptr) return;
    Session& current = session();
    if (following() != nullptr) current.statements.arrive(reinterpret_cast<std::uint64_t>(caller));
    if (is_unknown(current, pointer)) {
        const Undisturbed undisturbed;
        return __libc_free(pointer);
    }
    const Inside inside;
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    Tracked* object = current.recorder.near(address, 1);
    if (object == nullptr) return __libc_free(pointer);
    if (is_main_thread() && !current.statements.is_summarising()) current.statements.settle();
    if (object->birth.storage == trace::Storage::host_heap && object->address == address && !object->ended) {
        current.recorder.end(*object, by);
        return hold_in_quarantine(current, *object);
    }
    current.record_fault({.kind = trace::FaultKind::bad_free,
                          .by_host = true,
                          .fatal = true,
                          .address = address,
                          .object = current.recorder.announce(*object),
                          .at = current.statements.line(),
                          .detail = by});
    // glibc aborts on a block that it can tell is wrong, and crashes reading the header of one that is CUDA's.
    const trace::Storage storage = object->birth.storage;
    std::raise(storage == trace::Storage::host_heap || storage == trace::Storage::stack ? SIGABRT : SIGSEGV);
}

// A library frees or moves a block that the program allocated, as std::string and getline do.
void drop(void* pointer) {
    if (pointer == nullptr || !is_started() || is_inside() || (session().has_driver_threads && !is_main_thread()))
        return;
    if (session().recorder.block_near(reinterpret_cast<std::uint64_t>(pointer)).block == nullptr) return;
    const Inside inside;
    Tracked* object = session().recorder.near(reinterpret_cast<std::uint64_t>(pointer), 1);
    if (object != nullptr && object->bytes == pointer) session().recorder.end_quietly(*object);
}

void* reallocate(void* pointer, std::size_t size, const void* caller) {
    std::uint64_t old_size = 0;
    if (pointer != nullptr) {
        if (is_unknown(session(), pointer)) {
            const Undisturbed undisturbed;
            return __libc_realloc(pointer, size);
        }
        const Inside inside;
        const Tracked* object = session().recorder.near(reinterpret_cast<std::uint64_t>(pointer), 1);
        if (object == nullptr) return __libc_realloc(pointer, size);
        old_size =
            object->birth.storage == trace::Storage::host_heap && object->bytes == pointer ? object->live_size : 0;
    }
    void* block = allocate(size, 0, "malloc", caller);
    if (const std::uint64_t kept = std::min(size, old_size); kept != 0) {
        const Inside inside;
        std::memcpy(block, pointer, kept);
        note_set(session(), reinterpret_cast<std::uint64_t>(block), kept);
        session().recorder.record_write(reinterpret_cast<std::uint64_t>(block), kept, trace::Writer::copy,
                                        reinterpret_cast<std::uint64_t>(pointer));
    }
    release(pointer, "realloc", caller);
    return block;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker's names
#define STRUCTLAB_CALLER __builtin_return_address(0)
extern "C" {

void* __wrap_malloc(std::size_t size) { return allocate(size, 0, "malloc", STRUCTLAB_CALLER); }
void* __wrap_calloc(std::size_t count, std::size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? nullptr : allocate(size, 0, "calloc", STRUCTLAB_CALLER);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
    return allocate(size, alignment, "aligned_alloc", STRUCTLAB_CALLER);
}
void* __wrap_realloc(void* pointer, std::size_t size) { return reallocate(pointer, size, STRUCTLAB_CALLER); }
void* __wrap__Znwm(std::size_t size) { return allocate(size, 0, "new", STRUCTLAB_CALLER); }
void* __wrap__Znam(std::size_t size) { return allocate(size, 0, "new[]", STRUCTLAB_CALLER); }
void __wrap_free(void* pointer) { release(pointer, "free", STRUCTLAB_CALLER); }
void __wrap__ZdlPv(void* pointer) { release(pointer, "delete", STRUCTLAB_CALLER); }
void __wrap__ZdlPvm(void* pointer, std::size_t /*size*/) { release(pointer, "delete", STRUCTLAB_CALLER); }
void __wrap__ZdaPv(void* pointer) { release(pointer, "delete[]", STRUCTLAB_CALLER); }
void __wrap__ZdaPvm(void* pointer, std::size_t /*size*/) { release(pointer, "delete[]", STRUCTLAB_CALLER); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void free(void* pointer) noexcept {
    if (side_heap::holds(pointer)) return side_heap::release(pointer);
    drop(pointer);
    __libc_free(pointer);
}

void* realloc(void* pointer, std::size_t size) noexcept {
    if (pointer != nullptr ? side_heap::holds(pointer) : side_heap::is_entered())
        return side_heap::reallocate(pointer, size);
    drop(pointer);
    return __libc_realloc(pointer, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::recorder
