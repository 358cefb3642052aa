// The observers that watch every launch. To add one, write its file in this folder and list it here. Each gives null if
// the kernel's code leaves it nothing to find.
#pragma once

#include <functional>
#include <memory>

#include "device/program.h"
#include "device/warp.h"

namespace structlab::device {

// A long launch runs in batches (batches.h). The check that watches the first speaks for the whole launch, and only it
// is told to finish. Whatever a batch complains of is found again by a run in order, so complaints need no handing
// over.
class Check : public Observer {
public:
    // Adds what a later batch's check saw to the first's. They are called one at a time, in the order of the blocks.
    using HandOver = std::function<void()>;

    // Called from any thread. Null if later blocks are nothing to it.
    [[nodiscard]] virtual std::unique_ptr<Check> for_later_blocks(Grid& batch) = 0;
    [[nodiscard]] virtual HandOver hand_over() { return {}; }
};

std::unique_ptr<Check> watch_footprints(Grid& grid);
std::unique_ptr<Check> watch_last_writes(Grid& grid);
std::unique_ptr<Check> watch_races(Grid& grid);
std::unique_ptr<Check> watch_barriers(Grid& grid);
std::unique_ptr<Check> watch_overlays(Grid& grid);
std::unique_ptr<Check> watch_subscripts(Grid& grid);
std::unique_ptr<Check> watch_local_arrays(Grid& grid);
std::unique_ptr<Check> watch_escapes(Grid& grid);
std::unique_ptr<Check> watch_shared_contents(Grid& grid);

inline std::vector<std::unique_ptr<Check>> make_checks(Grid& grid) {
    std::vector<std::unique_ptr<Check>> checks;
    if (!grid.machine.runs_checks) return checks;
    for (const auto make : {watch_footprints, watch_last_writes, watch_races, watch_barriers, watch_overlays,
                            watch_subscripts, watch_local_arrays, watch_escapes, watch_shared_contents}) {
        if (std::unique_ptr<Check> check = make(grid)) checks.push_back(std::move(check));
    }
    return checks;
}

// An observer's own state for each site.
template <class State>
class BySite {
public:
    State& operator[](const Site& site) {
        if (site.number >= states_.size()) states_.resize(site.number + 1);
        return states_[site.number];
    }
    std::vector<State>& all() { return states_; }

private:
    std::vector<State> states_;
};

// The lanes for which the test holds, in a loop that the compiler vectorises.
template <class Test>
[[gnu::always_inline]] inline LaneMask lanes_where(Test test) {
    LaneMask found = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) found |= static_cast<LaneMask>(test(lane)) << lane;
    return found;
}

}  // namespace structlab::device
