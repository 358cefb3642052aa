// Follows the user's variables through a block's instructions: their values, and which others each was computed from.
#pragma once

#include <bitset>

#include "device/warp.h"
#include "replay/chart.h"
#include "replay/draft.h"

namespace structlab::replay {

class Locals {
public:
    // Parts of a function's locals, by their numbers. Those that come after so many are not followed.
    using Parts = std::bitset<128>;
    struct Part {
        std::uint32_t local = 0;
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        bool operator==(const Part&) const = default;
    };
    struct Function {
        Chart chart;
        std::vector<Part> parts{};
    };
    // One of the user's functions, while it runs.
    struct Call {
        const device::Frame* frame = nullptr;
        std::uint64_t serial = 0;
        Function* function = nullptr;
        std::uint32_t activation = 0;
        std::vector<device::LaneMask> set;                 // by row
        std::vector<Parts> sources;                        // by row
        std::unordered_map<std::size_t, Parts> made_from;  // by part
    };

    Locals(Draft& draft, debuginfo::DeviceProgram& debug, const debuginfo::TypeTable& types)
        : draft_(draft), debug_(debug), types_(types) {}

    // Of the warp's frame, whose code is the user's.
    Call& enter(device::Warp& warp);
    // The innermost of the user's, or null.
    Call* call_around(const device::Frame* frame);

    // The lanes have come to the op other than from the one before it.
    void arrive(Call& call, const device::Op& op, device::LaneMask lanes);
    // These two are for an op that is about to run, and the third for one that has.
    void store_in_stack(device::Warp& warp, const device::Op& op, device::LaneMask lanes);
    void trace_sources(device::Warp& warp, Call& call, const device::Op& op, device::LaneMask lanes);
    void leave(Call& call, const device::Op& op, device::LaneMask lanes);

    // The whole numbers that an access's address was computed from, as one lane has them now.
    std::vector<trace::Quoted> index_of(const device::Warp& warp, const device::Op& op, unsigned lane);
    // Tells the new stretch of the record what the calls that are still running have in their locals.
    void carry_over(const trace::BlockRecord& earlier);

private:
    void take_parameters(device::Warp& warp, Call& call);
    void assign(const Call& call, Part part, device::LaneMask lanes, device::LaneMask unset,
                std::span<const std::byte> values);
    void move(Call& call, const Chart::Move& move, device::LaneMask lanes);
    static Parts note_part(Call& call, Part part, const Parts& made_from);
    [[nodiscard]] std::optional<Part> part_in_stack(const Call& call, std::uint64_t address, std::uint32_t size) const;
    [[nodiscard]] std::uint32_t size_of(std::uint32_t local) const {
        return types_.types()[draft_.locals[local].type].size;
    }

    Draft& draft_;
    debuginfo::DeviceProgram& debug_;
    const debuginfo::TypeTable& types_;
    std::unordered_map<const device::Routine*, Function> functions_;
    std::unordered_map<const device::Frame*, Call> calls_;
};

}  // namespace structlab::replay
