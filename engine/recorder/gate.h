// What the hooks that are linked into the program share with the recorder. A call into a shared library alone costs as
// much as a statement does, so those hooks deal with an access by themselves wherever its place in the code holds a
// permit for it. Everything else they pass on to the functions declared at the end.
#pragma once

#include <algorithm>
#include <cstdint>

namespace structlab::debuginfo {
struct Function;
}

namespace structlab::recorder {

// A program carries these layouts in its code. Raise this with any change to them, or to what they mean.
constexpr std::uint32_t gate_version = 1;

struct LineState;
struct PendingRead;
struct Tracked;

struct Stretch {
    std::uint64_t start = 0;
    std::uint64_t size = 0;

    [[nodiscard]] bool holds(std::uint64_t address) const { return address - start < size; }
    [[nodiscard]] std::uint64_t end() const { return start + size; }
    [[nodiscard]] bool overlaps(Stretch other) const { return start < other.end() && other.start < end(); }
    [[nodiscard]] Stretch within(Stretch other) const {
        const std::uint64_t low = std::max(start, other.start);
        return {low, std::max(low, std::min(end(), other.end())) - low};
    }
};

// The addresses between which there are stores that the trace does not have yet.
struct DirtyRange {
    std::uint64_t low = 0;
    std::uint64_t high = 0;  // 0 while there are none
    bool has_gaps = false;

    [[gnu::always_inline]] void widen(std::uint64_t address, std::uint64_t size) {
        if (address + size > high) {
            if (address > high) [[unlikely]]
                has_gaps = true;
            high = address + size;
        }
        if (address < low) [[unlikely]] {
            if (address + size < low) has_gaps = true;
            low = address;
        }
    }
};

// A place's latest address, and the step that led there, in one activation of its function.
struct Walk {
    std::uint64_t frame = 0;
    std::uint64_t address = 0;
    std::uint64_t step = 0;
    Stretch safe;           // lies within one variable, or between two
    bool is_muted = false;  // until its steps change

    [[nodiscard]] std::uint64_t step_to(std::uint64_t next_frame, std::uint64_t next) const {
        return frame == next_frame ? next - address : 0;
    }
    // Whether this makes the same step forwards twice running, and perhaps out of a variable.
    [[nodiscard]] bool may_leave(std::uint64_t next_step, std::uint64_t next) const {
        return next_step == step && static_cast<std::int64_t>(step) > 0 &&
               !(safe.holds(next) && safe.holds(next - 2 * step));
    }
    void move(std::uint64_t next_frame, std::uint64_t next_step, std::uint64_t next) {
        if (next_step != step) is_muted = false;
        frame = next_frame;
        address = next;
        step = next_step;
    }
};

// What a hook looks at first, and finds by its return address alone. The table has a word for each byte of code, and a
// call is five bytes long.
struct Window {
    // An access that starts between these tells nothing new. A call or a return may pass if `high` is not 0.
    std::uint64_t low;
    std::uint64_t high;
    // Below this, a read may go on with its run, and a store may go on from the end of the dirty range.
    std::uint64_t limit;
    union {
        std::uint64_t next;  // the address that would go on with the run
        DirtyRange* dirty;
        bool is_users;  // of a function's entry
    };
    std::uint64_t step;

    void open(Stretch starts) {
        low = starts.start;
        high = starts.end();
    }
};

// The run of reads that one place is making, with its window's `next` and `step`.
struct ReadCursor {
    std::uint64_t start = 0;
    std::uint64_t highest = 0;  // with `start` as the lowest, once it keeps only bounds
    const LineState* line = nullptr;
    Stretch object;                  // the bytes in which it may go on
    PendingRead* pending = nullptr;  // null where the reads are of no interest
    std::uint32_t size = 0;
    std::uint16_t lookups = 0;  // since the last runtime call
    bool keeps_bounds = false;
    bool has_given_up = false;

    [[gnu::always_inline]] void widen(std::uint64_t address) {
        if (address < start) start = address;
        if (address > highest) highest = address;
    }
};

// What the holder of a permit must still do. The first five can find that the permit does not apply.
namespace duty {
constexpr std::uint32_t same_line = 1;    // its frame must be on its line already
constexpr std::uint32_t same_reader = 2;  // a library's code must be working for the cursor's line
constexpr std::uint32_t run = 4;          // the address must go on with the cursor's run
constexpr std::uint32_t walk = 8;         // it must not walk out of a variable
constexpr std::uint32_t append = 16;      // it must go on from the end of the window's dirty range, and move that end
constexpr std::uint32_t bounds = 32;      // widen the cursor
constexpr std::uint32_t dirty = 64;       // widen the window's dirty range
constexpr std::uint32_t marks = 128;      // clear the marks of words that were never set
}  // namespace duty

// What is known about one call in the program's code: of a hook, or of a function that has them.
struct Spot {
    Stretch permit;  // the addresses that it may reach unannounced; for a call, any but an empty one
    std::uint32_t duties = 0;
    bool may_roam = false;  // its permit also holds for ordinary heap blocks, at the price of a search
    bool is_listed = false;
    bool is_listed_by_address = false;
    std::uint8_t stays = 0;     // how many accesses running have been near each other
    LineState* line = nullptr;  // null in a library's code
    Window* window = nullptr;   // null unless it is a hook that is called
    std::uint64_t marks = 0;    // where the mark of the word at address 0 would be
    ReadCursor reads;
    Walk walk;
    std::uint64_t neighbourhood = 0;  // of its latest access
    Tracked* object = nullptr;        // the one that it reached last
    debuginfo::Function* function = nullptr;
    std::uint64_t code = 0;  // a return address

    void revoke_addresses() {
        __atomic_store_n(&permit.size, 0, __ATOMIC_RELAXED);
        if (window == nullptr) return;
        __atomic_store_n(&window->high, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&window->limit, 0, __ATOMIC_RELAXED);
    }
    void revoke() {
        revoke_addresses();
        __atomic_store_n(&may_roam, false, __ATOMIC_RELAXED);
    }
};

// Places in the code are given as the return addresses of spots, and 0 is nowhere.
struct Frame {
    std::uint64_t at = 0;  // the gate has the top frame's
    std::uint64_t entry = 0;
    std::uint64_t frame_pointer = 0;
    const LineState* outer_line = nullptr;  // the line that a library's function works for
    std::uint64_t stack_pointer = 0;        // these two are kept only for the user's functions
    std::uint64_t serial = 0;
};

// Each thread has one, and only the main thread's is ever open.
struct Gate {
    std::uint64_t windows = 0;  // where the one for address 0 would be; 0 while the gate is shut
    std::uint64_t at = 0;
    Spot* const* spots = nullptr;  // by return address, likewise
    Frame* top = nullptr;
    Frame* last = nullptr;  // that there is room for
    Frame* kept = nullptr;  // the innermost whose end the recorder must hear of
    Stretch code;
    std::uint64_t last_serial = 0;
};

[[gnu::always_inline]] inline Window& window_at(std::uint64_t windows, std::uint64_t code) {
    return *reinterpret_cast<Window*>(windows + code * sizeof(std::uint64_t));
}

// NOLINTBEGIN(readability-identifier-naming): they must not meet the program's names
extern "C" {
void __structlab_attach(std::uint32_t version, Gate* gate);
// `code` is the hook's return address.
void __structlab_read(std::uint64_t address, std::uint64_t size, std::uint64_t code);
void __structlab_write(std::uint64_t address, std::uint64_t size, std::uint64_t code);
void __structlab_enter(std::uint64_t caller, std::uint64_t code, std::uint64_t frame_pointer,
                       std::uint64_t stack_pointer);
void __structlab_leave(std::uint64_t code);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::recorder
