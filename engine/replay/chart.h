// What stepping needs to know of one function's code: its scopes, its loops, and when each local gets a value.
//
// DWARF says where a variable is for stretches of instructions, in the order in which they are listed. That is wrong
// for a thread which jumped over the start of a stretch. So a stretch's start is taken as an event: a thread that
// passes it gives the variable that register's value, and the variable keeps it until the next such event.
#pragma once

#include "debuginfo/device_program.h"
#include "device/code.h"
#include "trace/block_record.h"

namespace structlab::replay {

struct Chart {
    // Adds the function's scopes and locals to the record.
    Chart(const device::Routine& routine, debuginfo::DeviceProgram& debug, trace::BlockRecord& record);

    struct Move {
        std::uint32_t local = 0;
        std::optional<device::Slot> from;
        std::uint64_t constant = 0;
    };
    struct Tenancy : debuginfo::CodeRange {
        std::uint32_t local = 0;
    };
    struct Point {
        std::uint32_t scope = 0;
        bool may_begin_step = false;
        std::optional<std::uint32_t> loop_start;  // if the last part of a loop begins here
        std::vector<Move> moves;                  // on coming here
    };

    std::vector<Point> points;                                        // for each instruction, and for the end
    std::unordered_map<std::uint32_t, std::vector<Tenancy>> tenants;  // by the offset of a register's slot
    std::vector<std::uint32_t> stack_locals;
    std::map<std::size_t, std::uint32_t> parameter_locals;  // those that stay where they were passed, by position

private:
    void survey_stretches(const device::Routine& routine);
    void drop_late_moves(std::span<const device::Op> stretch);
    void place(const device::Routine& routine, const debuginfo::Whereabouts& where, std::uint32_t id,
               trace::Local& local);
};

}  // namespace structlab::replay
