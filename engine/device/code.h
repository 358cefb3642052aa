// Device code decoded for execution. An Op works on all 32 lanes of a warp at once; its operands are Slots, each the
// place of 32 values side by side. Running it changes none of this.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "device/address.h"
#include "ptx/module.h"
#include "trace/kernel_events.h"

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
    grid_barrier_high,
    grid_barrier_low,
    count
};

// What an Op does with its inputs, which says how data that was never written passes through it (taint.h).
enum class Role : std::uint8_t { computes, copies, adds, combines, selects, loads, stores, updates, consumes, ignores };

enum class Flow : std::uint8_t { next, branch, switch_branch, call, leave, exit, barrier, collective };
// What a function does with a value.
enum class Fate : std::uint8_t { dropped, returned, used };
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
struct Routine;
using Handler = void (*)(Warp&, const Op&, LaneMask);
using Values = std::array<std::uint64_t, 4>;
using Scalar = std::uint64_t (*)(const Op&, const Values&);

enum class Scope : std::uint8_t { block, device };
enum class Strength : std::uint8_t { plain, as_volatile, atomic };

// An index that is scaled and added on the way to an address.
struct Subscript {
    Slot bytes;  // the index times the element's size
    std::uint64_t element_size = 0;
    std::uint64_t added_after = 0;  // constants, up to the next subscript or the access
    std::vector<Line> formed_at;    // the lines that made the address which it is added to
    bool may_index_a_member = false;
};

// How a function came by an address, as far as its code shows.
struct Derivation {
    enum class Root : std::uint8_t { unknown, parameter, own_frame, stack_variable, symbol, extern_shared };
    Root root = Root::unknown;
    std::uint64_t which = 0;  // the parameter's number, the offset in the stack, or the variable's in the module
    std::vector<Subscript> subscripts;  // the last one first
    std::uint64_t added_first = 0;      // constants, between the root and the first subscript
    bool is_whole = false;              // the address is the sum of just these parts
};

// All that is known of a load, store or atomic operation before it runs.
struct AccessCode {
    std::uint32_t number = 0;  // among the program's
    trace::AccessKind kind = trace::AccessKind::read;
    Strength strength = Strength::plain;
    Scope scope = Scope::device;
    bool releases = false;
    bool exchanges = false;   // exch or cas
    bool compares = false;    // cas
    bool decides = false;     // a volatile load that a branch may depend on
    bool only_tests = false;  // a load whose value is only compared for equality
    bool only_marks = false;  // a store, after such a test of the same place, of a value that every thread has
    Derivation derivation;
};

// A branch that leads round a block barrier, or round a call that may reach one.
struct Skip {
    std::uint32_t first = 0;  // the instructions that it passes
    std::uint32_t end = 0;
    bool by_falling_through = false;  // at the bottom of a loop
    bool leads_to_end = false;        // of the kernel, with nothing more to do
};

struct Op {
    Handler run = nullptr;
    Flow flow = Flow::next;
    Role role = Role::computes;
    bool guarded = false;
    bool is_pure = false;  // each lane's one output follows from its inputs, and nothing else happens
    std::uint8_t output_count = 0;
    std::uint8_t input_count = 0;
    Rounding rounding = Rounding::nearest;
    bool flush_to_zero = false;
    bool saturate = false;
    bool names_shared = false;                    // its address is not generic, but in shared memory
    std::optional<trace::Arithmetic> arithmetic;  // if it can make a NaN or an infinity
    Slot guard;
    std::array<Slot, 4> outputs;
    std::array<Slot, 5> inputs;     // a memory instruction's address comes first
    std::uint64_t offset = 0;       // added to that address
    std::uint32_t target = 0;       // of a branch: an index into Routine::ops
    std::uint32_t entry = 0;        // into Routine::calls, switches or notes
    std::uint32_t mode = 0;         // which form of its instruction it is; only that instruction's file reads it
    std::uint32_t instruction = 0;  // its place in the PTX
    Collective collective = Collective::sync;
    BarrierKind barrier = BarrierKind::sync;
    bool is_aligned = false;      // a barrier that all threads must reach at this very instruction
    Scope scope = Scope::device;  // of a fence
    Fate fate = Fate::used;       // of the result of an atomic operation or a call
    ptx::Type type;
    ptx::Type source_type;
    Scalar scalar = nullptr;
    Line at;  // none in a library's function
    const AccessCode* access = nullptr;
    const Skip* skip = nullptr;
};

// Where a parameter or result lives: a scalar in a slot, an aggregate in the thread's stack.
struct Home {
    bool in_stack = false;
    Slot slot;
    std::uint32_t stack_offset = 0;
    std::uint32_t size = 0;
};

struct Call {
    const Routine* callee = nullptr;  // null when the target is in the op's first input
    std::vector<Home> arguments;
    std::vector<Home> results;
    std::vector<Derivation> derivations;  // of the arguments
};

// A function of the maths library.
struct Maths {
    trace::Arithmetic operation = trace::Arithmetic::other;
    std::vector<Slot> operands;  // its real parameters; none for any other function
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
    std::deque<AccessCode> accesses;
    std::deque<Skip> skips;
    std::vector<trace::StackVariable> variables;  // the user's, with offsets from the start of the frame's stack
    bool names_several_extern_arrays = false;
    bool finds_grid_barrier = false;
    std::vector<Home> parameters;
    std::vector<Home> results;
    std::vector<Slot> argument_addresses;  // kernels only
    std::vector<Slot> registers;           // those of the PTX; only where every instruction is kept
    Maths maths;
    std::uint32_t frame_bytes = 0;
    std::uint32_t stack_bytes = 0;
    std::uint32_t variables_start = 0;  // in the frame's stack
    Slot stack_base;
    Slot carry;
};

}  // namespace structlab::device
