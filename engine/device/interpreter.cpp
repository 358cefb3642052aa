// Runs one warp. Of its ready strands, the one deepest in calls and then earliest in the code goes first, which makes
// lanes that took different branches meet again. A strand that loops for long yields, so spin locks make progress.
#include <algorithm>
#include <utility>

#include "device/taint.h"
#include "device/warp.h"

namespace structlab::device {
namespace {

using State = Strand::State;

constexpr std::uint32_t loops_per_turn = 4096;
constexpr std::uint32_t loops_per_polling_turn = 16;

bool is_runnable(const Strand& strand) { return strand.state == State::ready || strand.state == State::yielded; }

bool goes_before(const Strand& a, const Strand& b) {
    if (a.frame->depth != b.frame->depth) return a.frame->depth > b.frame->depth;
    return a.next - a.frame->routine->ops.data() < b.next - b.frame->routine->ops.data();
}

// Takes the next strand off the list, together with all that stand at the same place.
bool take_next(Warp& warp, Strand& taken) {
    const Strand* best = nullptr;
    for (const Strand& strand : warp.strands) {
        if (strand.state == State::ready && (best == nullptr || goes_before(strand, *best))) best = &strand;
    }
    if (best == nullptr) return false;
    taken = *best;
    std::erase_if(warp.strands, [&](const Strand& strand) {
        const bool joins = is_runnable(strand) && strand.frame == taken.frame && strand.next == taken.next;
        if (joins) taken.lanes |= strand.lanes;
        return joins;
    });
    return true;
}

// The nearest op ahead at which other lanes are ready to go on.
const Op* meeting_point(const Warp& warp, const Strand& strand) {
    const Op* nearest = strand.frame->routine->ops.data() + strand.frame->routine->ops.size();
    for (const Strand& other : warp.strands) {
        if (other.state == State::ready && other.frame == strand.frame && other.next > strand.next) {
            nearest = std::min(nearest, other.next);
        }
    }
    return nearest;
}

bool turn_is_over(Warp& warp, const Op& op) {
    warp.grid->report.work += 16;
    if (++warp.loop_count < (warp.polled ? loops_per_polling_turn : loops_per_turn)) return false;
    warp.stop_if_asked(op);
    warp.loop_count = 0;
    warp.grid->polled |= std::exchange(warp.polled, false);
    return true;
}

void take_switch(Warp& warp, const Strand& strand) {
    const Routine& routine = *strand.frame->routine;
    const auto& targets = routine.switches[strand.next->entry];
    for_each_lane(strand.lanes, [&](unsigned lane) {
        const std::uint64_t choice =
            std::min<std::uint64_t>(warp.get(strand.next->inputs[0], lane), targets.size() - 1);
        warp.strands.push_back({strand.frame, &routine.ops[targets[choice]], 1U << lane});
    });
}

void hand_over(Warp& warp, Strand strand) {
    switch (strand.next->flow) {
        case Flow::switch_branch: return take_switch(warp, strand);
        case Flow::call: warp.stop_if_asked(*strand.next); return call_function(warp, strand);
        case Flow::leave: return leave_function(warp, strand);
        case Flow::exit: return exit_threads(warp, strand);
        case Flow::barrier: return arrive_at_barrier(warp, strand);
        default: strand.state = State::at_collective; warp.strands.push_back(strand);
    }
}

LaneMask lanes_past_guard(Warp& warp, const Op& op, LaneMask lanes) {
    if (warp.tainted) track_guard(warp, op, lanes);
    const LaneMask passing = lanes & warp.predicate(op.guard);
    if (op.skip != nullptr && op.skip->by_falling_through && passing != lanes)
        warp.grid->observers.tell(&Observer::skip, warp, op, lanes & ~passing);
    return passing;
}

// Runs the strand until the scheduler has a choice to make.
template <bool TellsInstructions>
void run_strand(Warp& warp, const Strand& strand) {
    Frame& frame = *strand.frame;
    warp.enter(frame);
    const Op* const meeting = meeting_point(warp, strand);
    const Op* op = strand.next;
    while (op < meeting) {
        if constexpr (TellsInstructions) {
            for (Observer* observer : warp.grid->observers.all) observer->instruction(warp, *op, strand.lanes);
        }
        const LaneMask lanes = op->guarded ? lanes_past_guard(warp, *op, strand.lanes) : strand.lanes;
        if (lanes == 0) {
            ++op;
            continue;
        }
        if (warp.tainted) track_taint(warp, *op, lanes);
        if (op->flow == Flow::next) {
            op->run(warp, *op, lanes);
            ++op;
            continue;
        }
        if (op->flow == Flow::collective && try_collective(warp, *op, lanes)) {
            ++op;
            continue;
        }
        if (lanes != strand.lanes) warp.strands.push_back({&frame, op + 1, strand.lanes & ~lanes});
        if (op->flow != Flow::branch) return hand_over(warp, {&frame, op, lanes});
        if (op->skip != nullptr && !op->skip->by_falling_through)
            warp.grid->observers.tell(&Observer::skip, warp, *op, lanes);
        const Op* target = frame.routine->ops.data() + op->target;
        const bool yields = target <= op && turn_is_over(warp, *op);
        if (yields || lanes != strand.lanes) {
            warp.strands.push_back({&frame, target, lanes, yields ? State::yielded : State::ready});
            return;
        }
        op = target;
    }
    warp.strands.push_back({&frame, op, strand.lanes});
}

}  // namespace

bool run_warp(Warp& warp) {
    for (Strand& strand : warp.strands) {
        if (strand.state == State::yielded) strand.state = State::ready;
    }
    bool ran = false;
    do {
        for (Strand strand; take_next(warp, strand); ran = true)
            warp.grid->observers.want_instructions ? run_strand<true>(warp, strand) : run_strand<false>(warp, strand);
    } while (release_collectives(warp));
    return ran;
}

}  // namespace structlab::device
