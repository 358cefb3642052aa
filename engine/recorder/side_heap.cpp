#include "recorder/side_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <tuple>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): glibc's names
extern "C" void* __libc_malloc(std::size_t);
extern "C" void* __libc_calloc(std::size_t, std::size_t);
extern "C" void* __libc_memalign(std::size_t, std::size_t);
// NOLINTEND(readability-identifier-naming)

namespace structlab::recorder::side_heap {
namespace {

constexpr std::size_t reserved_bytes = std::size_t{1} << 38;
constexpr std::size_t large_page = 2 << 20;
constexpr std::size_t kept_bytes = 32 << 20;
constexpr std::size_t stretch_bytes = 256 << 10;  // that a thread takes at a time
constexpr std::size_t cache_line = 64;
constexpr int reservation_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// It lies just before what the caller gets.
struct Header {
    std::byte* block;
    std::size_t size;  // of the whole block
};

// Blocks have eight sizes for each power of two.
constexpr std::size_t sizes_per_power = 8;
constexpr std::size_t size_count = std::bit_width(reserved_bytes) * sizes_per_power;

std::size_t round_up(std::size_t value, std::size_t unit) { return (value + unit - 1) & ~(unit - 1); }
std::size_t block_size(std::size_t size) {
    return round_up(size, std::max(std::bit_floor(size) / sizes_per_power, sizeof(Header)));
}
std::size_t list_of(std::size_t size) {
    const std::size_t power = std::bit_width(size / sizes_per_power) - 1;
    return power * sizes_per_power + (size >> power) % sizes_per_power;
}

struct alignas(cache_line) Share {
    std::array<std::byte*, size_count> spare{};  // each free block begins with the next one's address
    std::byte* next = nullptr;
    std::size_t room = 0;
    std::int64_t live = 0;  // what it has allocated, less what it has freed
};

constinit std::array<Share, most_threads> shares{};
constinit std::atomic<unsigned> share_count = 0;
constinit std::atomic<std::int64_t> freed_from_outside = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local Share* own = nullptr;

constinit std::mutex growing;
constinit std::byte* start = nullptr;
constinit std::size_t used = 0;
constinit std::size_t mapped = 0;
constinit std::size_t dirty = 0;  // beyond this, what has not been handed out is zero

std::byte* take(std::size_t size) {
    const std::scoped_lock lock(growing);
    const std::size_t end = used + round_up(size, cache_line);
    if (end > mapped) {
        const std::size_t wanted = round_up(end, large_page);
        if (wanted > reserved_bytes || mprotect(start + mapped, wanted - mapped, PROT_READ | PROT_WRITE) != 0)
            return nullptr;
        madvise(start + mapped, wanted - mapped, MADV_HUGEPAGE);
        mapped = wanted;
    }
    return start + std::exchange(used, end);
}

std::byte* new_block(std::size_t size) {
    if (size > stretch_bytes / 4) return take(size);
    if (size > own->room) {
        own->next = take(stretch_bytes);
        own->room = own->next != nullptr ? stretch_bytes : 0;
        if (own->next == nullptr) return nullptr;
    }
    own->room -= size;
    return std::exchange(own->next, own->next + size);
}

void* allocate(std::size_t wanted, std::size_t alignment = sizeof(Header), bool zeroed = false) {
    alignment = std::max(alignment, sizeof(Header));
    if (wanted > reserved_bytes / 2 || alignment > large_page) return nullptr;
    const std::size_t size = block_size(std::max<std::size_t>(wanted, 1) + alignment);
    std::byte*& spare = own->spare[list_of(size)];
    const bool is_new = spare == nullptr;
    std::byte* block = is_new ? new_block(size) : std::exchange(spare, *reinterpret_cast<std::byte**>(spare));
    if (block == nullptr) return nullptr;
    ++own->live;
    auto* after = reinterpret_cast<Header*>(round_up(reinterpret_cast<std::size_t>(block) + sizeof(Header), alignment));
    after[-1] = {block, size};
    if (zeroed && (!is_new || block < start + dirty)) std::memset(after, 0, wanted);
    return after;
}

}  // namespace

void enter(unsigned thread) {
    if (start == nullptr) {
        void* reserved = mmap(nullptr, reserved_bytes + large_page, PROT_NONE, reservation_flags, -1, 0);
        if (reserved == MAP_FAILED) throw std::bad_alloc();
        start = reinterpret_cast<std::byte*>(round_up(reinterpret_cast<std::size_t>(reserved), large_page));
    }
    for (unsigned count = share_count; count <= thread && !share_count.compare_exchange_weak(count, thread + 1);) {
    }
    own = &shares.at(thread);
}

void leave() { own = nullptr; }

void tidy() {
    std::int64_t live = -freed_from_outside;
    for (unsigned thread = 0; thread < share_count; ++thread) live += shares[thread].live;
    if (live != 0) return;
    std::fill_n(shares.begin(), share_count.exchange(0), Share{});
    freed_from_outside = 0;
    if (mapped > kept_bytes) {
        std::ignore = mmap(start + kept_bytes, mapped - kept_bytes, PROT_NONE, reservation_flags | MAP_FIXED, -1, 0);
        mapped = kept_bytes;
    }
    dirty = std::min(std::max(dirty, std::exchange(used, 0)), mapped);
}

bool holds(const void* block) {
    return start != nullptr &&
           reinterpret_cast<std::size_t>(block) - reinterpret_cast<std::size_t>(start) < reserved_bytes;
}

bool is_entered() { return own != nullptr; }

void release(void* block) {
    if (own == nullptr) {
        ++freed_from_outside;
        return;
    }
    const Header header = static_cast<Header*>(block)[-1];
    *reinterpret_cast<std::byte**>(header.block) = std::exchange(own->spare[list_of(header.size)], header.block);
    --own->live;
}

void* reallocate(void* block, std::size_t size) {
    void* moved = own != nullptr ? allocate(size) : __libc_malloc(size);
    if (block == nullptr || moved == nullptr) return moved;
    const Header header = static_cast<Header*>(block)[-1];
    std::memcpy(moved, block, std::min<std::size_t>(size, header.block + header.size - static_cast<std::byte*>(block)));
    release(block);
    return moved;
}

// These stand in for glibc's in every library, as `free` and `realloc` do.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* malloc(std::size_t size) noexcept { return own != nullptr ? allocate(size) : __libc_malloc(size); }

void* calloc(std::size_t count, std::size_t size) noexcept {
    if (own == nullptr) return __libc_calloc(count, size);
    return __builtin_mul_overflow(count, size, &size) ? nullptr : allocate(size, 0, true);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return own != nullptr ? allocate(size, alignment) : __libc_memalign(alignment, size);
}

int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
    if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
    void* block = own != nullptr ? allocate(size, alignment) : __libc_memalign(alignment, size);
    if (block != nullptr) *result = block;
    return block != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace structlab::recorder::side_heap
