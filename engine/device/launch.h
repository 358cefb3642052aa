// Runs one kernel launch to its end, deterministically, and says what it did. It judges nothing: an access that
// hardware lets pass is carried out and listed, and one that hardware refuses ends the launch.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "device/memory.h"

namespace structlab::device {

class Program;
struct Routine;

using Dimensions = std::array<std::uint32_t, 3>;

// A line in one of the user's files, as numbered by the Program's file classifier. Line 0 is "unknown".
struct Position {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
};

enum class FaultKind : std::uint8_t {
    unmapped,
    out_of_bounds,
    freed,
    misaligned,
    read_only,
    undefined_use,
    bad_call,
    bad_free,
    assertion,
    trap,
    stack_overflow,
    deadlock,
    interrupted,
    unsupported
};

// One pointer on the way to an access: where it was loaded from and what it held.
struct Hop {
    Address holder{};
    Address value{};
};

struct Fault {
    FaultKind kind = FaultKind::unmapped;
    bool fatal = false;
    bool is_write = false;
    Address address{};
    Address highest{};  // over all the accesses counted here
    std::uint32_t size = 0;
    std::uint64_t count = 0;
    const Region* region = nullptr;
    Dimensions block{};
    Dimensions thread{};
    Position position;
    Address pointer{};      // the pointer that the address was computed from, where that could be told
    Position computed_at;   // set when a function returned the address
    std::vector<Hop> walk;  // nearest to the access first
    std::string detail;
};

// The span of a region that one instruction read or wrote.
struct Touch {
    Region* region = nullptr;
    bool is_write = false;
    std::uint64_t low = 0;
    std::uint64_t high = 0;  // exclusive
    Position position;
};

struct HeapChange {
    Region* region = nullptr;
    bool is_release = false;
    Position position;
};

struct Heap {
    std::uint64_t capacity = 8 << 20;
    std::uint64_t used = 0;
};

struct Launch {
    Routine* kernel = nullptr;
    Dimensions grid{1, 1, 1};
    Dimensions block{1, 1, 1};
    std::uint64_t dynamic_shared_bytes = 0;
    std::vector<Region*> arguments;  // one region of kind `argument` for each parameter
};

struct Report {
    std::vector<Fault> faults;  // one for each instruction and kind; a fatal one comes last
    std::vector<Touch> touches;
    std::vector<HeapChange> heap_changes;
    std::string printed;
    std::string assertion_text;
    std::uint64_t cycles = 0;

    [[nodiscard]] const Fault* fatal() const {
        return !faults.empty() && faults.back().fatal ? &faults.back() : nullptr;
    }
};

struct Machine {
    Memory memory;
    Heap heap;
    std::uint64_t printf_capacity = 8 << 20;  // later output of a launch is dropped
    std::uint64_t clock = 0;
    std::atomic<bool> interrupt = false;  // set from a signal handler to end a launch
};

Report run(Machine& machine, Program& program, const Launch& launch);

}  // namespace structlab::device
