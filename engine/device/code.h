// Device code decoded for execution. An Op works on all 32 lanes of a warp at once; its operands are Slots, each the
// place of 32 values side by side.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "device/launch.h"
#include "ptx/module.h"

namespace structlab::device {

constexpr unsigned warp_size = 32;
using LaneMask = std::uint32_t;
constexpr LaneMask all_lanes = ~LaneMask{0};

// Slots are laid out in rows of this many bytes. A predicate takes one row, and is a LaneMask.
constexpr std::uint32_t row_bytes = 32;
struct alignas(row_bytes) Row {
    std::array<std::byte, row_bytes> bytes;
};

enum class Bank : std::uint8_t { frame, constants, specials };

struct Slot {
    std::uint32_t offset = 0;
    Bank bank = Bank::constants;
    std::uint8_t width =
        4;  // bytes a lane: 4 (narrower values leave the high bits unspecified), 8, or 0 for a predicate
    bool negated = false;

    [[nodiscard]] bool same_place(const Slot& other) const { return offset == other.offset && bank == other.bank; }
};

enum class Special : std::uint8_t {
    thread_x,
    thread_y,
    thread_z,
    block_x,
    block_y,
    block_z,
    block_size_x,
    block_size_y,
    block_size_z,
    grid_size_x,
    grid_size_y,
    grid_size_z,
    lane,
    warp,
    lanes_equal,
    lanes_below,
    lanes_up_to,
    lanes_above,
    lanes_from,
    dynamic_shared_bytes,
    count
};

// What an Op does with data that was never written: moving it is harmless, computing with it is reported.
enum class Role : std::uint8_t { computes, copies, adds, combines, loads, stores, updates, ignores };

enum class Flow : std::uint8_t { next, branch, switch_branch, call, leave, exit, barrier, collective };
enum class Rounding : std::uint8_t { nearest, zero, down, up };
enum class Collective : std::uint8_t {
    sync,
    up,
    down,
    butterfly,
    index,
    all,
    any,
    uniform,
    ballot,
    match_any,
    match_all
};
enum class BarrierKind : std::uint8_t { sync, arrive, count, all, any };

struct Warp;
struct Op;
using Handler = void (*)(Warp&, const Op&, LaneMask);
using Values = std::array<std::uint64_t, 4>;
using Scalar = std::uint64_t (*)(const Op&, const Values&);

// The region that a memory instruction last reached, and how much of it this launch.
struct Site {
    Region* region = nullptr;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    Position position;
};

struct Op {
    Handler run = nullptr;
    Flow flow = Flow::next;
    Role role = Role::computes;
    bool guarded = false;
    std::uint8_t output_count = 0;
    std::uint8_t input_count = 0;
    Rounding rounding = Rounding::nearest;
    bool flush_to_zero = false;
    bool saturate = false;
    Slot guard;
    std::array<Slot, 4> outputs;
    std::array<Slot, 5> inputs;  // a memory instruction's address comes first
    std::uint64_t offset = 0;    // added to that address
    std::uint32_t target = 0;    // an op index, or an index into Routine::calls, switches or notes
    std::uint32_t variant = 0;   // the instruction's own use
    ptx::Type type;
    ptx::Type source_type;
    Scalar scalar = nullptr;
    Position position;
    mutable Site site;
};

// Where a parameter or result lives: a scalar in a slot, an aggregate in the thread's stack.
struct Home {
    bool in_stack = false;
    Slot slot;
    std::uint32_t stack_offset = 0;
    std::uint32_t size = 0;
};

struct Call {
    Routine* callee = nullptr;  // null when the target is in the op's first input
    std::vector<Home> arguments;
    std::vector<Home> results;
};

struct Routine {
    const ptx::Function* source = nullptr;
    Address address{};
    bool decoded = false;
    std::vector<Op> ops;
    std::vector<Row> constants;
    std::vector<Call> calls;
    std::vector<std::vector<std::uint32_t>> switches;
    std::vector<std::string> notes;
    std::vector<Home> parameters;
    std::vector<Home> results;
    std::vector<Slot> argument_addresses;  // kernels only
    std::uint32_t frame_bytes = 0;
    std::uint32_t stack_bytes = 0;
    Slot stack_base;
    Slot carry;
};

}  // namespace structlab::device
