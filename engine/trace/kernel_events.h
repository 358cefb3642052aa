// What the threads of a launch did to one another, and how they indexed. These are events like those of events.h.
#pragma once

#include <vector>

#include "trace/vocabulary.h"

namespace structlab::trace {

using ObjectId = std::uint32_t;  // from 1; 0 is "none"

struct Thread {
    Triple block{};
    Triple thread{};
    bool operator==(const Thread&) const = default;
};

// Threads and blocks are counted with x running fastest.
constexpr std::uint64_t number_of(const Triple& index, const Triple& size) {
    return index[0] + size[0] * (index[1] + std::uint64_t{size[1]} * index[2]);
}
constexpr Triple index_of(std::uint64_t number, const Triple& size) {
    return {static_cast<std::uint32_t>(number % size[0]), static_cast<std::uint32_t>(number / size[0] % size[1]),
            static_cast<std::uint32_t>(number / size[0] / size[1])};
}
constexpr std::uint64_t count_of(const Triple& size) { return std::uint64_t{size[0]} * size[1] * size[2]; }

enum class AccessKind : std::uint8_t { read, write, atomic };

// A moment in a thread's life that a finding is about.
struct ThreadMoment {
    enum class Kind : std::uint8_t { read, write, arrival, stop };
    Kind kind = Kind::read;
    Thread by;
    Line at;
    std::uint64_t address = 0;  // of a read or a write; an atomic operation is a write
    bool meets_next = false;    // it is the last such before the next moment in the list, with no barrier between

    bool operator==(const ThreadMoment&) const = default;
};

struct RacingAccess {
    Line at;
    AccessKind kind = AccessKind::read;
    Thread by;
    bool has_block_scope = false;  // an atomic that is atomic only within its block
};

// What two threads are of the smallest group that holds them both.
enum class Distance : std::uint8_t { lanes, warps, blocks };
// Which of two accesses a thread comes to first, if one warp made both with no barrier between.
enum class Sequence : std::uint8_t { unknown, earlier_first, later_first };

// Two threads reached the same bytes, one of them to write, and nothing ordered the two. One stands for all those
// between the same instructions at the same distance.
struct Race {
    ObjectId object = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    RacingAccess earlier;  // in this run
    RacingAccess later;
    Distance distance = Distance::lanes;
    Sequence sequence = Sequence::unknown;
    bool repeats = false;       // that warp made the write more than once
    bool in_one_store = false;  // two lanes, in one execution of one instruction
    bool same_value = false;    // every thread involved stores the same value
    Line signalled_at;  // the earlier thread's block then wrote a flag here, with no fence, which the later one's read
};

// The race check had to forget accesses, or give up, for lack of memory.
struct RacesUnchecked {
    std::uint64_t budget = 0;  // in bytes
};

// A block barrier that one thread waited at, and another did not come to.
struct Divergence {
    Line barrier;
    Thread waiting;
    Thread passing;
    Line branch;                // where the other went round it, if that was seen
    Line other_barrier;         // where it waited instead; none if it went on to its end
    bool ends_at_once = false;  // the branch leads straight to the kernel's end
};

// Bytes that were written through one `extern __shared__` array, written again through another, and read through the
// first.
struct Overlay {
    ObjectId object = 0;
    std::uint64_t offset = 0;
    Declaration first;
    Declaration second;
    Line first_written;
    Line second_written;
    Line read;
};

// The lowest or highest index that one subscript was given.
struct Indexing {
    std::uint64_t address = 0;  // in the element that it chose
    std::int64_t index = 0;
    std::uint64_t element_size = 0;  // 0 for the host, whose compiler tells only of an index outside its array's type
    bool is_write = false;
    Line at;
    std::vector<Line> formed_at;  // the lines that worked out where the array starts, and passed that on
    Thread by;
};

enum class Arithmetic : std::uint8_t { other, division, square_root, logarithm };

// The first time in a launch that a NaN, or an infinity, was made from operands that were not one already.
struct NonFinite {
    bool is_nan = false;
    Arithmetic operation = Arithmetic::other;
    Line at;
    Thread by;
};

}  // namespace structlab::trace
