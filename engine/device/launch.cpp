// Schedules the blocks of a launch. One block runs at a time; more are brought in only while those already running
// wait for each other without changing memory.
#include "device/launch.h"

#include <algorithm>
#include <list>

#include "device/program.h"
#include "device/warp.h"

namespace structlab::device {
namespace {

constexpr std::uint64_t most_resident_threads = std::uint64_t{132} * 2048;  // an H100's
constexpr int idle_rounds_before_another_block = 4;

std::uint64_t volume(const Dimensions& size) { return std::uint64_t{size[0]} * size[1] * size[2]; }

Dimensions coordinates(std::uint64_t index, const Dimensions& size) {
    return {static_cast<std::uint32_t>(index % size[0]), static_cast<std::uint32_t>(index / size[0] % size[1]),
            static_cast<std::uint32_t>(index / size[0] / size[1])};
}

void fill_axes(Warp& warp, Special first, const Dimensions& values) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        std::fill_n(warp.special(first) + axis * warp_size, warp_size, values[axis]);
}

class Scheduler {
public:
    explicit Scheduler(Grid& grid)
        : grid_(grid), launch_(grid.launch), shared_(grid.program.shared_variables(*launch_.kernel)) {
        Region& dynamic = grid.program.dynamic_shared();
        dynamic.size = launch_.dynamic_shared_bytes;
        shared_.push_back(&dynamic);
        for (Region* region : shared_) region->usable_size = region->size;
    }
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler() {
        for (Region* region : shared_) {
            region->bytes = nullptr;
            region->usable_size = 0;
        }
    }

    void run() {
        const std::uint64_t total = volume(launch_.grid);
        int idle_rounds = 0;
        while (started_ < total || !resident_.empty()) {
            const bool has_room = (resident_.size() + 1) * volume(launch_.block) <= most_resident_threads;
            if (started_ < total &&
                (resident_.empty() || (idle_rounds >= idle_rounds_before_another_block && has_room))) {
                start_block();
                idle_rounds = 0;
            }
            grid_.memory_changed = false;
            grid_.polled = false;
            for (auto block = resident_.begin(); block != resident_.end();) {
                const auto current = block++;
                run_block(*current);
                if (current->live_threads == 0) spare_.splice(spare_.begin(), resident_, current);
            }
            idle_rounds = grid_.memory_changed || !grid_.polled ? 0 : idle_rounds + 1;
        }
    }

private:
    static std::uint64_t padded(const Region* region) { return (region->size + 15) / 16 * 16; }

    void build(Block& block) {
        const std::uint64_t threads = volume(launch_.block);
        block.warps.resize((threads + warp_size - 1) / warp_size);
        for (const Region* region : shared_) block.shared_bytes.resize(block.shared_bytes.size() + padded(region));
        for (std::uint32_t number = 0; number < block.warps.size(); ++number) {
            Warp& warp = block.warps[number];
            warp.grid = &grid_;
            warp.block = &block;
            warp.banks[static_cast<std::size_t>(Bank::specials)] = reinterpret_cast<std::byte*>(warp.specials.data());
            fill_axes(warp, Special::block_size_x, launch_.block);
            fill_axes(warp, Special::grid_size_x, launch_.grid);
            for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
                const Dimensions thread = coordinates(number * warp_size + lane, launch_.block);
                for (std::size_t axis = 0; axis < 3; ++axis)
                    warp.special(Special::thread_x)[axis * warp_size + lane] = thread[axis];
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
        if (spare_.empty()) build(spare_.emplace_back());
        resident_.splice(resident_.end(), spare_, spare_.begin());
        Block& block = resident_.back();
        block.barriers = {};
        block.live_threads = static_cast<std::uint32_t>(volume(launch_.block));
        for (Region* region : shared_) {
            region->shadow = Shadow(region->size, true);
            region->undefined_from = {};
        }
        const Dimensions index = coordinates(started_++, launch_.grid);
        std::uint32_t remaining = block.live_threads;
        for (Warp& warp : block.warps) {
            warp.live = remaining >= warp_size ? all_lanes : (1U << remaining) - 1;
            remaining -= std::popcount(warp.live);
            warp.started = warp.tainted = warp.polled = false;
            warp.loop_count = 0;
            if (!warp.stack_taints.empty()) warp.stack_taints.clear();
            fill_axes(warp, Special::block_x, index);
        }
    }

    // A warp gets its frame only when its turn comes, so warps that never wait share one that stays in the cache.
    void start_warp(Warp& warp) {
        Routine& kernel = *launch_.kernel;
        Frame& frame = open_frame(warp, kernel, nullptr, nullptr, warp.live);
        warp.enter(frame);
        for (std::size_t index = 0; index < kernel.argument_addresses.size(); ++index) {
            std::fill_n(warp.lanes_of<std::uint64_t>(kernel.argument_addresses[index]), warp_size,
                        raw(launch_.arguments[index]->base));
        }
        warp.strands.push_back({&frame, kernel.ops.data(), warp.live});
        warp.started = true;
        grid_.machine.clock += kernel.ops.size();
        if (grid_.machine.interrupt) warp.stop(FaultKind::interrupted, kernel.ops.front(), warp.live);
    }

    void run_block(Block& block) {
        std::byte* bytes = block.shared_bytes.data();
        for (Region* region : shared_) {
            region->bytes = bytes;
            bytes += padded(region);
        }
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
    std::vector<Region*> shared_;
    std::list<Block> resident_;
    std::list<Block> spare_;
    std::uint64_t started_ = 0;
};

}  // namespace

Report run(Machine& machine, Program& program, const Launch& launch) {
    Grid grid{machine, program, launch};
    const std::uint64_t start = machine.clock;
    try {
        Scheduler(grid).run();
    } catch (const LaunchEnded&) {  // NOLINT(bugprone-empty-catch): the report holds the fault
    }
    for (const Op* op : grid.sites) {
        grid.close_site(*op);
        op->site = {};
    }
    grid.report.cycles = machine.clock - start;
    return std::move(grid.report);
}

}  // namespace structlab::device
