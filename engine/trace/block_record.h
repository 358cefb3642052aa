// What one block of a launch did, line by line, as a replay saw it. A long block is recorded a stretch at a time.
// The rows of its tables are stored as they lie in memory, so their layout is part of the trace format.
#pragma once

#include <span>

#include "trace/trace.h"

namespace structlab::trace {

// Where some bytes start in BlockRecord::data.
using DataIndex = std::uint32_t;

// A function, one that was inlined, or a part of one in braces. Scope 0 is "none".
struct CodeScope {
    std::uint32_t parent = 0;
    std::string function;  // empty for braces
    Line called_at;        // if it was inlined
};

struct Local : Declaration {
    std::uint32_t scope = 0;
    bool is_parameter = false;
    bool is_in_stack = false;
    std::uint64_t stack_offset = 0;  // from its activation's
};

// Some lanes' call of one of the user's functions. Activation 0 is "none".
struct Activation {
    std::uint32_t caller = 0;
    std::uint32_t callers_scope = 0;
    Line called_at;
    std::uint64_t stack_address = 0;
};

enum class StepEnd : std::uint8_t { goes_on, barrier, exit, stopped };

// Lanes of one warp ran a line, or as much of it as they could without calling or waiting.
struct WarpStep {
    Line at;
    std::uint32_t lanes = 0;
    std::uint32_t activation = 0;
    std::uint32_t scope = 0;
    std::uint32_t barriers = 0;  // how many the block had passed
    std::uint16_t warp = 0;
    StepEnd end = StepEnd::goes_on;
    std::uint8_t is_new_round = 0;  // of a loop that lies on one line
};

// Bytes of a local got values.
struct Assignment {
    std::uint32_t step = 0;
    std::uint32_t activation = 0;
    std::uint32_t local = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t lanes = 0;
    std::uint32_t unset = 0;  // the lanes that got no proper value
    DataIndex values = 0;     // `size` bytes for each of the 32 lanes
};

// One instruction's reads or writes of memory that is not a thread's own. It may have failed.
struct MemoryAccess {
    std::uint64_t base = 0;
    DataIndex distances = 0;  // from `base`: eight bytes for each of the 32 lanes
    DataIndex values = 0;     // that a write left: `size` bytes for each of the 32 lanes
    std::uint32_t step = 0;
    std::uint32_t lanes = 0;
    std::uint32_t unset = 0;
    std::uint16_t size = 0;
    AccessKind kind = AccessKind::read;
    std::uint8_t is_others = 0;  // a write by another block, or by a library outside any step
};

constexpr std::uint64_t page_bytes = 4096;

// Up to page_bytes of an area, as they were before the first step.
struct Page {
    std::uint64_t number = 0;
    DataIndex values = 0;
    DataIndex unset = 0;  // page_bytes bits
};

// An allocation, a variable or an argument that the block can reach.
struct Area : Declaration {
    Storage storage = Storage::device_global;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool is_freed = false;
    std::uint32_t first_page = 0;  // its pages rise
    std::uint32_t page_count = 0;
};

// A scalar of a local.
struct Quoted {
    std::uint32_t local = 0;
    std::uint64_t offset = 0;
    std::uint64_t bits = 0;
};

struct Sighting {
    ThreadMoment moment;
    std::uint64_t step = 0;     // counted from the block's start
    std::vector<Quoted> index;  // what the address was computed from, nearest first
};

struct BlockWish {
    std::uint64_t launch = 0;  // counted from 1, in the order of the calls
    Triple block{};
    std::uint64_t first_step = 0;
    std::vector<ThreadMoment> moments;  // the stretch that is kept has the first that is found
    std::int32_t only_warp = -1;
    // In place of steps: sightings of the first reads and writes of these bytes, by any block of the launch.
    std::uint64_t watched_address = 0;
    std::uint64_t watched_size = 0;
    std::uint64_t step_bytes = 16 << 20;
    std::uint64_t area_bytes = 4 << 20;  // of each, besides the pages that the block touches
};

enum class BlockEnd : std::uint8_t {
    finished,
    goes_on,
    stopped,      // the launch ended while the block ran
    not_reached,  // it ended before
    not_kept      // the launch cannot be run again
};

struct BlockRecord {
    std::uint64_t launch = 0;
    Triple block{};
    std::uint64_t first_step = 0;
    BlockEnd end = BlockEnd::not_kept;
    std::vector<Type> types;  // its own
    std::vector<CodeScope> scopes;
    std::vector<Local> locals;
    std::vector<Area> areas;  // the arguments first, in order
    std::vector<Sighting> sightings;

    // Steps, assignments and accesses are in the order in which they happened.
    std::vector<Activation> activations;
    std::vector<WarpStep> steps;
    std::vector<Assignment> assignments;
    std::vector<MemoryAccess> accesses;
    std::vector<Page> pages;
    std::vector<std::uint8_t> data;

    [[nodiscard]] std::uint64_t address_of(const MemoryAccess& access, unsigned lane) const;
};

// Throws FormatError unless every index is in range.
void validate(const BlockRecord& record, const std::vector<Source>& sources);

}  // namespace structlab::trace
