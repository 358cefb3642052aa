#include "replay/stepper.h"

#include <utility>

#include "device/access.h"
#include "replay/areas.h"
#include "replay/locals.h"
#include "replay/lookout.h"

namespace structlab::replay {
namespace {

using device::LaneMask;
using device::Op;
using device::Warp;
using trace::BlockEnd;
using trace::number_of;
using trace::StepEnd;
using Sort = trace::ThreadMoment::Kind;

// A block that never ends is searched no further for a moment.
constexpr std::uint64_t most_searched_steps = 1 << 21;

struct HasEnough : std::exception {};

class Stepper final : public device::Observer {
public:
    Stepper(Restored& restored, const trace::BlockWish& wish)
        : restored_(restored),
          wish_(wish),
          target_(number_of(wish.block, restored.launch.grid)),
          locals_(draft_, *restored.code->debug, restored.types),
          areas_(draft_, restored),
          lookout_(wish.moments) {
        draft_.scopes = {{}};
        draft_.activations = {{}};
        draft_.launch = wish.launch;
        draft_.block = wish.block;
    }

    trace::BlockRecord result() {
        trace::BlockRecord record =
            kept_.value_or(trace::BlockRecord{wish_.launch, wish_.block, 0, BlockEnd::not_reached});
        record.types = restored_.types.types();
        record.scopes = draft_.scopes;
        record.locals = draft_.locals;
        record.sightings = lookout_.sightings();
        return record;
    }

    [[nodiscard]] bool wants_instructions() const override { return true; }
    void begin_block(const device::Block& block) override {
        if (block.number == target_) block_ = &block;
    }
    void barrier(const device::Block& block, std::uint32_t /*barrier*/) override {
        barriers_ += &block == block_ ? 1 : 0;
    }

    void instruction(Warp& warp, const Op& op, LaneMask lanes) override {
        if (block_ == nullptr) return;
        const Previous previous = settle();
        const LaneMask passing = op.guarded ? lanes & warp.predicate(op.guard) : lanes;
        const bool is_access = passing != 0 && device::is_load_or_store(op);
        if (wish_.only_warp >= 0 && (warp.block != block_ || std::cmp_not_equal(warp.number, wish_.only_warp))) return;
        if (warp.block != block_) {
            if (is_access) note_access(warp, op, passing, false);
            return;
        }
        Locals::Call* call = op.at ? &locals_.enter(warp) : nullptr;
        const bool is_in_step = follow(warp, op, lanes, call, is_access);
        if (call != nullptr && (previous.call != call || previous.op + 1 != &op || previous.lanes != lanes))
            locals_.arrive(*call, op, lanes);
        if (passing == 0) return;
        if (is_access) note_access(warp, op, passing, is_in_step);
        if (is_access && op.role == device::Role::stores) locals_.store_in_stack(warp, op, passing);
        if (call != nullptr) locals_.trace_sources(warp, *call, op, passing);
        if (op.flow == device::Flow::next) previous_ = {call, &op, passing};
        if (!is_in_step || (op.flow != device::Flow::barrier && op.flow != device::Flow::exit)) return;
        draft_.steps.back().end = op.flow == device::Flow::exit ? StepEnd::exit : StepEnd::barrier;
    }

    void end_block(const device::Block& block) override {
        if (&block != block_) return;
        const bool was_stopped = block.live_threads != 0;
        if (was_stopped) previous_ = {};
        settle();
        if (was_stopped && !draft_.steps.empty()) {
            draft_.steps.back().end = StepEnd::stopped;
            look_at_step(Sort::stop);
        }
        turn_over(was_stopped ? BlockEnd::stopped : BlockEnd::finished, true);
        throw HasEnough();
    }

private:
    struct Previous {
        Locals::Call* call = nullptr;
        const Op* op = nullptr;
        LaneMask lanes = 0;
    };

    // Takes the results of the op before.
    Previous settle() {
        if (previous_.call != nullptr) locals_.leave(*previous_.call, *previous_.op, previous_.lanes);
        if (std::exchange(unread_write_, false)) {
            trace::MemoryAccess& write = draft_.accesses.back();
            std::array<std::byte, device::warp_size * device::widest_access> values{};
            device::for_each_lane(write.lanes, [&](unsigned lane) {
                const Address address{draft_.address_of(write, lane)};
                if (!areas_.read(*block_, address, std::span(values).subspan(lane * write.size, write.size)))
                    write.unset |= 1U << lane;
            });
            write.values = draft_.keep(std::span(values).first(write.size * device::warp_size));
        }
        return std::exchange(previous_, {});
    }

    // False if the op belongs to no step.
    bool follow(Warp& warp, const Op& op, LaneMask lanes, Locals::Call* own, bool is_access) {
        Locals::Call* call = own != nullptr ? own : locals_.call_around(warp.frame);
        const trace::Line at = warp.line_of(op);
        if (call == nullptr || !at) return false;
        const Op& users = own != nullptr ? op : *warp.frame->users_call;
        const Chart::Point& point = call->function->chart.points[users.instruction];
        const trace::WarpStep* last = draft_.steps.empty() ? nullptr : &draft_.steps.back();
        const bool is_open = last != nullptr && last->warp == warp.number && last->end == StepEnd::goes_on &&
                             last->activation == call->activation;
        const bool is_plain = op.flow != device::Flow::barrier && op.flow != device::Flow::exit;
        const bool is_same_line = is_open && last->at == at;
        if (!point.may_begin_step && !is_same_line && is_plain && !(is_access && leaves_thread(warp, op, lanes)))
            return false;
        const bool is_new_round = is_same_line && own != nullptr && point.loop_start && lowest_ <= *point.loop_start;
        if (!is_same_line || is_new_round) {
            make_room();
            draft_.steps.push_back({at, 0, call->activation, 0, barriers_, static_cast<std::uint16_t>(warp.number),
                                    StepEnd::goes_on, is_new_round});
            lowest_ = UINT32_MAX;
        }
        trace::WarpStep& step = draft_.steps.back();
        lowest_ = std::min(lowest_, users.instruction);
        if (point.may_begin_step || step.scope == 0) step.scope = point.scope;
        if (!point.may_begin_step && step.lanes != 0 && !is_access) return true;
        if (std::exchange(step.lanes, step.lanes | lanes) != step.lanes) look_at_step(Sort::arrival);
        return true;
    }

    static bool is_threads_own(std::uint64_t address) {
        return device::ranges::local.holds(address) || device::ranges::arguments.holds(address);
    }
    static bool leaves_thread(const Warp& warp, const Op& op, LaneMask lanes) {
        return !is_threads_own(warp.get(op.inputs[0], device::first_lane(lanes)) + op.offset);
    }

    void note_access(const Warp& warp, const Op& op, LaneMask lanes, bool is_in_step) {
        const trace::AccessKind kind = op.access->kind;
        if (is_in_step) look_at_access(warp, op, lanes);
        if (!is_in_step && kind == trace::AccessKind::read) return;
        std::array<std::uint64_t, device::warp_size> distances{};
        trace::MemoryAccess access{.step = draft_.latest_step(),
                                   .size = static_cast<std::uint16_t>(device::access_size(op)),
                                   .kind = kind,
                                   .is_others = !is_in_step};
        device::for_each_lane(lanes, [&](unsigned lane) {
            const std::uint64_t address = warp.get(op.inputs[0], lane) + op.offset;
            if (is_threads_own(address) || (warp.block != block_ && device::ranges::shared.holds(address))) return;
            if (const device::Region* ours = restored_.launch.grid_barrier;
                ours != nullptr && ours->holds(Address{address}, 1))
                return;
            if (access.lanes == 0) access.base = address;
            access.lanes |= 1U << lane;
            distances[lane] = address - access.base;
            areas_.will_touch(*block_, Address{address});
        });
        if (access.lanes == 0) return;
        access.distances = draft_.keep(std::as_bytes(std::span(distances)));
        draft_.accesses.push_back(access);
        unread_write_ = kind != trace::AccessKind::read;
    }

    // The moment's thread, if the latest step is of its line and these lanes have it.
    [[nodiscard]] std::optional<unsigned> lane_of(const trace::ThreadMoment& moment, LaneMask lanes) const {
        const trace::WarpStep& step = draft_.steps.back();
        const std::uint64_t thread = number_of(moment.by.thread, restored_.launch.block);
        const unsigned lane = thread % device::warp_size;
        const bool is_there =
            moment.at == step.at && thread / device::warp_size == step.warp && (lanes >> lane & 1) != 0;
        return is_there ? std::optional(lane) : std::nullopt;
    }

    void look_at_step(Sort sort) {
        if (wish_.moments.empty()) return;
        lookout_.look(barriers_, [&](trace::Sighting& sighting) {
            if (sighting.moment.kind != sort || !lane_of(sighting.moment, draft_.steps.back().lanes)) return false;
            sighting.step = draft_.first_step + draft_.latest_step();
            return true;
        });
    }

    void look_at_access(const Warp& warp, const Op& op, LaneMask lanes) {
        if (wish_.moments.empty()) return;
        const Sort sort = op.access->kind == trace::AccessKind::read ? Sort::read : Sort::write;
        lookout_.look(barriers_, [&](trace::Sighting& sighting) {
            const std::optional<unsigned> lane =
                sighting.moment.kind == sort ? lane_of(sighting.moment, lanes) : std::nullopt;
            if (!lane ||
                sighting.moment.address - (warp.get(op.inputs[0], *lane) + op.offset) >= device::access_size(op))
                return false;
            sighting.step = draft_.first_step + draft_.latest_step();
            sighting.index = locals_.index_of(warp, op, *lane);
            return true;
        });
    }

    // Before a new step.
    void make_room() {
        const std::uint64_t next = draft_.first_step + draft_.steps.size();
        if (kept_ && lookout_.has_found_all()) throw HasEnough();
        if (draft_.steps.empty() || (draft_.bytes() < wish_.step_bytes && next != wish_.first_step)) return;
        const bool gives_up = next > wish_.first_step + most_searched_steps;
        turn_over(BlockEnd::goes_on,
                  gives_up || (wish_.moments.empty() ? next > wish_.first_step : lookout_.has_found_any()));
        if (gives_up) throw HasEnough();
    }

    void turn_over(BlockEnd end, bool is_wanted) {
        const bool keeps = is_wanted && !kept_;
        areas_.write(*block_, keeps ? wish_.area_bytes : 0);
        if (draft_.steps.empty()) {
            draft_.assignments.clear();
            draft_.accesses.clear();
        }
        trace::BlockRecord done = draft_.turn_over();
        done.end = end;
        if (end == BlockEnd::goes_on) locals_.carry_over(done);
        if (keeps) kept_ = std::move(done);
    }

    Restored& restored_;
    const trace::BlockWish& wish_;
    std::uint64_t target_;
    Draft draft_;
    Locals locals_;
    Areas areas_;
    Lookout lookout_;
    std::optional<trace::BlockRecord> kept_;

    const device::Block* block_ = nullptr;
    std::uint32_t barriers_ = 0;
    std::uint32_t lowest_ = 0;  // of the instructions in the latest step
    Previous previous_;
    bool unread_write_ = false;  // the latest access lacks its values
};

}  // namespace

trace::BlockRecord record_block(Restored& restored, const trace::BlockWish& wish) {
    device::Program& program = *restored.code->program;
    device::Launch& launch = restored.launch;
    Stepper stepper(restored, wish);
    // Blocks that wait for each other cannot be run apart.
    const std::uint64_t first = restored.blocks_overlap ? 0 : number_of(wish.block, launch.grid);
    if (first != 0) {
        device::Launch earlier = launch;
        earlier.most_blocks = first;
        const device::Report report = device::run(restored.machine, program, earlier);
        if (report.fatal() != nullptr || report.halt) return stepper.result();
    }
    program.keep_every_instruction();
    launch.kernel = &program.decode_kernel(*launch.kernel->routine);
    device::Grid grid(restored.machine, program, launch);
    grid.observers.add(stepper);
    try {
        device::run_blocks(grid, first, launch.blocks());
    } catch (const HasEnough&) {
        return stepper.result();
    }
    return stepper.result();
}

}  // namespace structlab::replay
