// Schedules the blocks of a launch. One block runs at a time; more are brought in only while those already running
// wait for each other without changing memory. Those of a cooperative launch all start together.
#include <algorithm>
#include <list>
#include <utility>

#include "device/grid_barrier.h"
#include "device/program.h"
#include "device/repetition.h"

namespace structlab::device {
namespace {

constexpr std::uint64_t most_resident_threads = std::uint64_t{132} * 2048;  // an H100's
constexpr int idle_rounds_before_another_block = 4;

void fill_axes(Warp& warp, const std::array<Special, 3>& axes, const Triple& values) {
    for (std::size_t axis = 0; axis < 3; ++axis) std::fill_n(warp.special(axes[axis]), warp_size, values[axis]);
}

class Scheduler {
public:
    Scheduler(Grid& grid, std::uint64_t first, std::uint64_t end)
        : grid_(grid), launch_(grid.launch), pace_(grid.report.pace), started_(first), end_(end), grid_barrier_(grid) {}

    void run(std::uint64_t enough) {
        try {
            while (!resident_.empty() || (started_ < end_ && grid_.report.work < enough)) run_round();
        } catch (const LaunchEnded&) {  // the report holds the reason
            pace_.running = grid_.report.work - resident_.front().work_before;
            pace_.running_block = trace::index_of(resident_.front().number, launch_.grid);
            for (const Block& block : resident_) grid_.observers.tell(&Observer::end_block, block);
        }
    }

private:
    [[nodiscard]] bool has_room() const {
        return started_ < launch_.blocks() && (resident_.size() + 1) * launch_.block_threads() <= most_resident_threads;
    }

    void run_round() {
        if (resident_.empty()) start_block();
        while (launch_.grid_barrier != nullptr && started_ < end_) start_block();
        if (idle_rounds_ >= idle_rounds_before_another_block && has_room()) {
            if (started_ == end_) throw OrderMatters();  // the block that they wait for may be a later batch's
            start_block();
        }
        grid_.memory_changed = false;
        grid_.polled = false;
        bool ran = false;
        for (auto block = resident_.begin(); block != resident_.end();) {
            const auto current = block++;
            if (grid_barrier_.holds(*current)) continue;
            ran = true;
            run_block(*current);
            if (current->live_threads == 0) end_block(current);
        }
        if (!ran) stop_as_deadlocked(resident_.front());
        idle_rounds_ =
            grid_.memory_changed || !grid_.polled ? 0 : std::min(idle_rounds_ + 1, idle_rounds_before_another_block);
        if (grid_.memory_changed || (grid_.polled && has_room())) repetition_ = {};
        pace_.repeats = repetition_.sees(resident_);
    }

    void end_block(std::list<Block>::iterator block) {
        grid_.observers.tell(&Observer::end_block, *block);
        ++pace_.blocks_done;
        pace_.longest_done = std::max(pace_.longest_done, grid_.report.work - block->work_before);
        if (grid_.batch == nullptr)
            grid_.machine.progress->blocks_done.store(pace_.blocks_done, std::memory_order_relaxed);
        spare_.splice(spare_.begin(), resident_, block);
    }

    static std::uint64_t padded(const Region& region) { return (region.size + 15) / 16 * 16; }

    void give_shared_memory(Block& block) const {
        std::uint64_t total = 0;
        for (const Region* declared : launch_.kernel->shared) {
            Region& copy = block.shared.emplace_back(*declared);
            copy.declared = declared;
            copy.size = copy.usable_size =
                declared == &grid_.program.dynamic_shared() ? launch_.dynamic_shared_bytes : declared->size;
            total += padded(copy);
        }
        block.shared_bytes.resize(total);
        std::byte* next = block.shared_bytes.data();
        for (Region& copy : block.shared) copy.bytes = std::exchange(next, next + padded(copy));
    }

    void build(Block& block) {
        const std::uint32_t threads = launch_.block_threads();
        block.warps.resize((threads + warp_size - 1) / warp_size);
        block.slot = static_cast<std::uint32_t>(resident_.size());
        give_shared_memory(block);
        for (std::uint32_t number = 0; number < block.warps.size(); ++number) {
            Warp& warp = block.warps[number];
            warp.grid = &grid_;
            warp.block = &block;
            warp.number = number;
            warp.banks[static_cast<std::size_t>(Bank::specials)] = reinterpret_cast<std::byte*>(warp.specials.data());
            fill_axes(warp, {Special::block_size_x, Special::block_size_y, Special::block_size_z}, launch_.block);
            fill_axes(warp, {Special::grid_size_x, Special::grid_size_y, Special::grid_size_z}, launch_.grid);
            const std::uint64_t barrier = launch_.grid_barrier != nullptr ? raw(launch_.grid_barrier->base) : 0;
            std::fill_n(warp.special(Special::grid_barrier_high), warp_size, barrier >> 32);
            std::fill_n(warp.special(Special::grid_barrier_low), warp_size, static_cast<std::uint32_t>(barrier));
            for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
                const Triple thread = trace::index_of(number * warp_size + lane, launch_.block);
                warp.special(Special::thread_x)[lane] = thread[0];
                warp.special(Special::thread_y)[lane] = thread[1];
                warp.special(Special::thread_z)[lane] = thread[2];
                const LaneMask self = 1U << lane;
                warp.special(Special::lane)[lane] = lane;
                warp.special(Special::warp)[lane] = number;
                warp.special(Special::lanes_equal)[lane] = self;
                warp.special(Special::lanes_below)[lane] = self - 1;
                warp.special(Special::lanes_up_to)[lane] = self | (self - 1);
                warp.special(Special::lanes_above)[lane] = ~(self | (self - 1));
                warp.special(Special::lanes_from)[lane] = ~(self - 1);
                warp.special(Special::dynamic_shared_bytes)[lane] =
                    static_cast<std::uint32_t>(launch_.dynamic_shared_bytes);
            }
        }
    }

    void start_block() {
        pace_.blocks_overlapped |= !resident_.empty();
        if (spare_.empty()) build(spare_.emplace_back());
        resident_.splice(resident_.end(), spare_, spare_.begin());
        Block& block = resident_.back();
        block.barriers = {};
        block.live_threads = launch_.block_threads();
        block.work_before = grid_.report.work;
        idle_rounds_ = 0;
        repetition_ = {};
        for (Region& region : block.shared) {
            // A library's own kernels read what they never wrote, and discard it in ways that we cannot follow.
            region.definedness = Definedness(region.size, !launch_.kernel->routine->ops.back().at);
            region.copied_origin = {};
            region.results.clear();
        }
        block.number = started_++;
        const Triple index = trace::index_of(block.number, launch_.grid);
        std::uint32_t remaining = block.live_threads;
        for (Warp& warp : block.warps) {
            warp.live = remaining >= warp_size ? all_lanes : (1U << remaining) - 1;
            remaining -= std::popcount(warp.live);
            warp.started = warp.tainted = warp.polled = false;
            warp.loop_count = 0;
            if (!warp.stack_taints.empty()) warp.stack_taints.clear();
            warp.uncounted = {};
            fill_axes(warp, {Special::block_x, Special::block_y, Special::block_z}, index);
        }
        grid_.observers.tell(&Observer::begin_block, block);
    }

    // A warp gets its frame only when its turn comes, so warps that never wait share one that stays in the cache.
    void start_warp(Warp& warp) {
        const Routine& kernel = *launch_.kernel->routine;
        Frame& frame = open_frame(warp, kernel, nullptr, nullptr, warp.live);
        warp.enter(frame);
        for (std::size_t index = 0; index < kernel.argument_addresses.size(); ++index) {
            std::fill_n(warp.lanes_of<std::uint64_t>(kernel.argument_addresses[index]), warp_size,
                        raw(launch_.arguments[index]->base));
        }
        warp.strands.push_back({&frame, kernel.ops.data(), warp.live});
        warp.started = true;
        grid_.report.work += kernel.ops.size();
        warp.stop_if_asked(kernel.ops.front());
    }

    void run_block(Block& block) {
        bool ran = false;
        for (Warp& warp : block.warps) {
            if (!warp.started) start_warp(warp);
            ran |= run_warp(warp);
        }
        if (!ran) stop_as_deadlocked(block);
        release_barriers(block);
    }

    static void stop_as_deadlocked(Block& block) {
        for (Warp& warp : block.warps) {
            for (const Strand& strand : warp.strands) {
                warp.enter(*strand.frame);
                warp.stop(FaultKind::deadlock, *strand.next, strand.lanes);
            }
        }
    }

    Grid& grid_;
    const Launch& launch_;
    Pace& pace_;
    std::list<Block> resident_;
    std::list<Block> spare_;
    std::uint64_t started_;
    std::uint64_t end_;
    int idle_rounds_ = 0;
    GridBarrier grid_barrier_;
    Repetition repetition_;
};

}  // namespace

trace::Thread Grid::thread_at(std::uint64_t block, std::uint32_t thread) const {
    return {trace::index_of(block, launch.grid), trace::index_of(thread, launch.block)};
}

void run_blocks(Grid& grid, std::uint64_t first, std::uint64_t end, std::uint64_t enough) {
    Scheduler(grid, first, end).run(enough);
}

}  // namespace structlab::device
