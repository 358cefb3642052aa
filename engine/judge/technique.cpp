// The criteria on how kernels work, by the accesses that the device counted (docs/labs.md).
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "analysis/inside/traffic.h"
#include "base/text.h"
#include "judge/loss.h"

namespace structlab::judge {
namespace {

using trace::LaunchCounts;

// The last that students can run, so that their own check counts what grading does.
const Trial& measured_trial(const std::vector<Trial>& trials) {
    return *std::ranges::find_if(trials | std::views::reverse,
                                 [](const Trial& trial) { return !trial.details->plan.is_grading_only; });
}

// The launch that made the most accesses, with the tallies of all of them.
LaunchCounts overall(const std::vector<LaunchCounts>& launches) {
    if (launches.empty()) return {};
    LaunchCounts all = *std::ranges::max_element(launches, {}, &LaunchCounts::accesses);
    for (const auto member :
         {&LaunchCounts::global_loads, &LaunchCounts::global_stores, &LaunchCounts::global_atomics}) {
        const auto count_of = [&](const LaunchCounts& launch) { return (launch.*member).count; };
        all.*member = {0, (std::ranges::max(launches, {}, count_of).*member).most_at};
        for (const LaunchCounts& launch : launches) (all.*member).count += count_of(launch);
    }
    return all;
}

std::optional<Complaint> excess_of(const trace::Tally& tally, std::optional<std::uint64_t> most, const char* what,
                                   Complaint advice) {
    if (tally.count <= most.value_or(UINT64_MAX)) return std::nullopt;
    advice.reason =
        fmt::format("kernels made {} {} global memory, and may make {}.", tally.count, what, most.value_or(0));
    advice.at = tally.most_at;
    return advice;
}

std::optional<Complaint> shortfall(const std::vector<LaunchCounts>& launches, const course::Technique& wanted) {
    const LaunchCounts all = overall(launches);
    const auto shares = [](const LaunchCounts& launch) { return launch.shared_loads > 0 && launch.shared_stores > 0; };
    if (wanted.needs_shared_memory && std::ranges::none_of(launches, shares)) {
        return Complaint{"no kernel both wrote and read shared memory.", all.kernel,
                         "Have each block copy the data that its threads need into a __shared__ array, synchronise, "
                         "and compute from there.",
                         "no-shared-memory", "Shared memory is not used"};
    }
    if (all.working_threads < wanted.least_threads.value_or(0)) {
        return Complaint{
            fmt::format("{} of the {} launched did the work, and at least {} should.", all.working_threads,
                        base::counted(all.threads, "thread"), wanted.least_threads.value_or(0)),
            all.threads < wanted.least_threads ? all.at : all.kernel,
            "Give each thread its own part, chosen by blockIdx and threadIdx, in place of a loop over all of it.",
            "few-threads-work", "Few threads do all the work"};
    }
    if (launches.size() > wanted.most_launches.value_or(SIZE_MAX)) {
        return Complaint{fmt::format("there were {} launches, and there may be {}.", launches.size(),
                                     wanted.most_launches.value_or(0)),
                         launches.back().at,
                         "Move the loop around the launch into the grid, so that one launch does more.",
                         "too-many-launches", "The work is spread over too many launches"};
    }
    if (auto loads = excess_of(all.global_loads, wanted.most_global_loads, "loads from",
                               {.next_step = "This line makes the most. Load each value once, and keep it in shared "
                                             "memory or a local variable while it is needed.",
                                .key = "too-many-global-loads",
                                .title = "The same data is loaded from global memory again and again"}))
        return loads;
    if (auto stores = excess_of(
            all.global_stores, wanted.most_global_stores, "stores to",
            {.next_step = "This line makes the most. Build the result in a local variable, and store it once.",
             .key = "too-many-global-stores",
             .title = "Partial results are stored to global memory"}))
        return stores;
    return excess_of(all.global_atomics, wanted.most_atomics, "atomic operations on",
                     {.next_step = "This line makes the most. Combine values within each block first, and then make "
                                   "one atomic operation for the block.",
                      .key = "too-many-atomics",
                      .title = "Every thread makes its own atomic operation"});
}

// Lanes that all want one value could not be served better, so such instructions do not count against the share.
trace::Cost cost_of_all(std::span<const trace::Traffic> traffic, trace::Space space, bool only_spread) {
    trace::Cost all;
    for (const trace::Traffic& each : traffic) {
        if (each.space == space && !(only_spread && each.cost.bytes_used == each.cost.requests * each.costliest.size))
            all += each.cost;
    }
    return all;
}

std::optional<Complaint> wasted_traffic(const Trial& trial, const course::Technique& wanted) {
    using trace::Space;
    const std::vector<trace::Traffic>& traffic = trial.details->traffic;
    const auto at_worst_line = [&](Complaint complaint, Space space, auto waste) {
        const std::vector<analysis::LineTraffic> lines = analysis::traffic_by_line(trial.run->model, traffic);
        const analysis::LineTraffic& worst = *std::ranges::max_element(
            lines, {}, [&](const analysis::LineTraffic& line) { return line.space == space ? waste(line.cost) : 0; });
        complaint.at = worst.at;
        complaint.reason += fmt::format(" Line {} {}.", worst.at.line, fmt::join(worst.reasons, ", and "));
        return complaint;
    };
    const auto unused_bytes = [](const trace::Cost& cost) {
        return cost.sectors * trace::sector_bytes - cost.bytes_used;
    };
    if (const std::uint64_t used = cost_of_all(traffic, Space::global, true).percent_used();
        used < wanted.least_percent_used.value_or(0)) {
        return at_worst_line(
            {fmt::format("kernels used {}% of the bytes that they moved in global memory, and should use {}%.", used,
                         *wanted.least_percent_used),
             {},
             "Lay out and index the data so that neighbouring threads reach neighbouring addresses.",
             "scattered-accesses",
             "Neighbouring threads reach addresses that lie apart"},
            Space::global, unused_bytes);
    }
    if (const std::uint64_t sectors = cost_of_all(traffic, Space::global, false).sectors;
        sectors > wanted.most_sectors.value_or(UINT64_MAX)) {
        return at_worst_line({fmt::format("kernels moved {} of global memory, and may move {}.",
                                          base::counted(sectors, "sector"), *wanted.most_sectors),
                              {},
                              "Have neighbouring threads reach neighbouring addresses, and load each value once.",
                              "too-many-sectors",
                              "Kernels move more of global memory than they need"},
                             Space::global, [](const trace::Cost& cost) { return cost.sectors; });
    }
    const std::uint64_t conflicts = cost_of_all(traffic, Space::shared, false).conflicts();
    if (conflicts <= wanted.most_bank_conflicts.value_or(UINT64_MAX)) return std::nullopt;
    return at_worst_line(
        {fmt::format("bank conflicts forced {} more passes through shared memory, and there may be {}.", conflicts,
                     *wanted.most_bank_conflicts),
         {},
         "Pad each row by one element, or index so that a warp's lanes reach different banks.",
         "bank-conflicts",
         "A warp's lanes meet in one bank of shared memory"},
        Space::shared, [](const trace::Cost& cost) { return cost.conflicts(); });
}

}  // namespace

Judged judge_technique(const std::vector<Trial>& trials, const course::Technique& technique) {
    const Trial& trial = measured_trial(trials);
    const Details& details = *trial.details;
    // A kernel that does little makes few accesses, and must not earn points for that.
    if (was_cut_short(trial) || overall(details.counts).accesses() == 0) {
        return unmet(trial, {details.plan.name + ", no kernel ran to its end and used memory, so this was not judged.",
                             {},
                             "Make the kernel compute the results first.",
                             "no-kernel-work",
                             "No kernel works on the inputs"});
    }
    std::optional<Complaint> complaint = shortfall(details.counts, technique);
    if (!complaint) complaint = wasted_traffic(trial, technique);
    if (!complaint) return {};
    complaint->reason.insert(0, details.plan.name + ", ");
    return unmet(trial, *complaint);
}

std::string counts_in_words(const std::vector<Trial>& trials) {
    const Details& details = *measured_trial(trials).details;
    const LaunchCounts all = overall(details.counts);
    return fmt::format(
        "{}, the counts were: launches {}, working threads {}, global loads {}, global stores {}, atomics {}.",
        details.plan.name, details.counts.size(), all.working_threads, all.global_loads.count, all.global_stores.count,
        all.global_atomics.count);
}

}  // namespace structlab::judge
