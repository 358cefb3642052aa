// How the interpreter tells what a launch does, a warp at a time. An observer changes nothing but the report. Each
// check is one, in a file of device/checks.
#pragma once

#include <memory>
#include <vector>

#include "device/code.h"
#include "device/region.h"

namespace structlab::device {

struct Block;
struct Grid;

// A memory instruction within one launch. One in a library's function is a site for each call that the user wrote.
struct Site {
    const Op* op = nullptr;
    const Op* users_call = nullptr;
    Line at;
    std::uint32_t number = 0;  // from 0, without gaps

    // What it reached last, and who wants to hear of that.
    Region* region = nullptr;
    const Block* block = nullptr;
    std::uint32_t watchers = 0;

    [[nodiscard]] const AccessCode& code() const { return *op->access; }
};

struct Spread {
    static constexpr unsigned group_size = 8;

    std::array<std::uint32_t, warp_size> offsets;  // an inactive lane repeats the first active one
    std::uint32_t low;
    std::uint32_t high;  // the highest offset, not the end of its access
    bool contiguous;     // all lanes, in order, with no gaps
    // A tile's rows: each group of lanes reaches this many elements side by side, which is one or one each. Otherwise
    // 0.
    std::uint8_t group_lanes;

    // Calls visit(offset, count) for stretches of elements that cover all the lanes', some perhaps twice.
    template <class Visit>
    void for_each_stretch(Visit visit) const {
        if (contiguous || low == high) return visit(low, contiguous ? warp_size : 1);
        if (group_lanes == 0) {
            for (const std::uint32_t offset : offsets) visit(offset, 1);
            return;
        }
        for (unsigned lane = 0; lane < warp_size; lane += group_size) visit(offsets[lane], group_lanes);
    }
};

// What each lane's atomic operation found in memory, and what it left there.
struct Exchange {
    std::array<std::uint64_t, warp_size> found;
    std::array<std::uint64_t, warp_size> left;
};

// Lanes that reach one region, inside it and aligned. Where they reach several, there is one of these for each. Loads
// and stores are told before they happen, and atomic operations after. An access to the threads' stacks is told
// unchecked, and not at all if it is to a fixed place in its own frame.
struct WarpAccess {
    Warp& warp;
    const Site& site;
    const Region& region;
    LaneMask lanes;
    std::uint32_t size;
    const Spread& spread;
    std::uint64_t origin = 0;  // added to the spread's offsets, which have only 32 bits
    const Exchange* exchange = nullptr;
    bool continues = false;  // other lanes of the same instruction have just been told of

    [[nodiscard]] std::uint64_t offset(unsigned lane) const { return origin + spread.offsets[lane]; }
    [[nodiscard]] Address address(unsigned lane) const { return region.base + offset(lane); }
    [[nodiscard]] bool writes() const { return site.code().kind != trace::AccessKind::read; }
};

class Observer {
public:
    virtual ~Observer() = default;

    // Asked ahead, so that accesses and instructions that nobody wants cost nothing.
    [[nodiscard]] virtual bool wants(const Site& /*site*/, Storage /*storage*/) const { return false; }
    // Plain reads of a region that nothing writes: see Region::is_input.
    [[nodiscard]] virtual bool wants_inputs() const { return true; }
    [[nodiscard]] virtual bool wants_instructions() const { return false; }

    virtual void begin_block(const Block& /*block*/) {}
    // Also for a block that was running when the launch was cut short.
    virtual void end_block(const Block& /*block*/) {}
    virtual void access(const WarpAccess& /*access*/) {}
    // The lanes have come to the op, whose guard may yet leave some of them out.
    virtual void instruction(Warp& /*warp*/, const Op& /*op*/, LaneMask /*lanes*/) {}
    virtual void fence(const Warp& /*warp*/, LaneMask /*lanes*/, Scope /*scope*/) {}
    // The lanes have met, at __syncwarp or another warp collective.
    virtual void warp_sync(const Warp& /*warp*/, LaneMask /*lanes*/) {}
    // At a barrier that has a thread count.
    virtual void arrive(const Warp& /*warp*/, LaneMask /*lanes*/, std::uint32_t /*barrier*/) {}
    // The barrier is complete, and its threads are still waiting at it.
    virtual void barrier(const Block& /*block*/, std::uint32_t /*barrier*/) {}
    // Every block has arrived at the barrier of a cooperative launch.
    virtual void grid_barrier() {}
    // The lanes went the way of a branch that has a Skip.
    virtual void skip(const Warp& /*warp*/, const Op& /*branch*/, LaneMask /*lanes*/) {}
    // The lanes are about to return from a function that has variables of the user's in the stack.
    virtual void leave(const Warp& /*warp*/, LaneMask /*lanes*/) {}
    virtual void finish() {}
};

struct Observers {
    std::vector<Observer*> all;  // at most 32
    bool want_instructions = false;

    void add(Observer& observer) {
        all.push_back(&observer);
        want_instructions |= observer.wants_instructions();
    }

    template <class... Parameters, class... Arguments>
    void tell(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
        for (Observer* observer : all) (observer->*event)(arguments...);
    }
};

}  // namespace structlab::device
