// The words that the device, the recorder and the analysis all use. No meaning rests on the order of enumerators.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace structlab::trace {

// A line of Trace::sources[file]. Line 0 means that there is none.
struct Line {
    std::uint32_t file = 0;
    std::uint32_t line = 0;

    explicit operator bool() const { return line != 0; }
    auto operator<=>(const Line&) const = default;
};

// Gives the index of a source file that is the user's own, and nothing for a library's.
using FileClassifier = std::function<std::optional<std::uint32_t>(const std::string&)>;

// An index into the trace's types. Type 0 is "unknown", which also serves for void.
using TypeId = std::uint32_t;
using Triple = std::array<std::uint32_t, 3>;

struct Declaration {
    std::string name;
    TypeId type = 0;
    Line declared;
};

// A device function's variable that lives in its thread's stack.
struct StackVariable : Declaration {
    std::uint64_t offset = 0;  // among the function's own
    std::uint64_t size = 0;
};

// Instructions of a device function that are a library's, inlined at a line of the user's.
struct InlinedCall {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    Line at;
};

enum class Storage : std::uint8_t {
    stack,
    host_global,
    host_heap,
    pinned,
    managed,
    registered,  // how the device sees host memory that was given to cudaHostRegister; no object has it
    device_global,
    device_variable,
    constant,
    device_heap,
    argument,
    shared,
    local
};

constexpr bool is_host_only(Storage storage) {
    return storage == Storage::stack || storage == Storage::host_global || storage == Storage::host_heap;
}
constexpr bool is_reached_by_both(Storage storage) {
    return storage == Storage::pinned || storage == Storage::managed || storage == Storage::registered;
}
constexpr bool is_device_only(Storage storage) { return !is_host_only(storage) && !is_reached_by_both(storage); }

enum class FaultKind : std::uint8_t {
    unmapped,
    out_of_bounds,
    walked_off,  // a host loop went in equal steps through a variable and on past its end
    freed,
    ended_variable,   // of a function that has returned, or of a block that has finished
    others_variable,  // of another thread or block
    misaligned,
    read_only,
    undefined_use,
    undefined_copy,  // shared memory that nothing wrote was copied, unchanged, to memory that outlasts the block
    bad_call,
    bad_free,
    assertion,
    trap,
    no_grid_barrier,  // the trap with which a grid's barrier meets a launch that is not cooperative
    stack_overflow,
    deadlock,
    output_lost,
    no_texture,         // a fetch through a handle that names none
    texture_by_index,   // tex1Dfetch, from an array or from pitched memory
    texture_by_place,   // tex1D or tex2D, from linear memory
    texture_as_real,    // a fetch of floats, from a texture that gives small integers
    texture_as_integer  // a fetch of integers, from one that gives normalised floats
};

// One pointer on the way to an access: where it was loaded from and what it held.
struct Hop {
    std::uint64_t holder = 0;
    std::uint64_t value = 0;
};

// Host variables and small heap blocks are filled with this before the program writes them.
constexpr std::uint8_t unwritten_byte = 0xFE;
// So are managed and pinned memory with this, which the program reads as zero. See device/region.h.
constexpr std::uint32_t unwritten_word = 0xFDA7C5B3;

}  // namespace structlab::trace
