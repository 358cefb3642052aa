#include "judge/criteria.h"

#include <algorithm>

namespace structlab::judge::capstone_symbols {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    // The second game is worth less a hit, so that a best left over from the first shows.
    for (const int least_multiplier : {7, 2}) {
        const int multiplier = problem.give(random.between(least_multiplier, least_multiplier + 1));
        // The last game of the largest trial has more values than constant memory can hold.
        const int targets = problem.give(size == 100 && least_multiplier == 2 ? 17000 : size + 3);
        std::vector<int> values(static_cast<std::size_t>(targets));
        for (int& value : values) value = problem.give(random.between(500, 990));
        int points = 0;
        int best = 0;
        for (int hit = 0; hit < size + 2; ++hit) {
            const int target = problem.give(random.between(0, targets - 1));
            const int worth = values[static_cast<std::size_t>(target)] * multiplier;
            points += worth;
            best = std::max(best, worth);
        }
        problem.expected.push_back(points);
        problem.expected.push_back(best);
    }
    return problem;
}

const Trials plan("capstone-symbols", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[capstone-symbols][3 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-symbols][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-symbols][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-symbols][1 point]") { require_no_leaks(); }
TEST_CASE("The rules are in constant memory", "[capstone-symbols][1 point]") {
    require_kernel_reads(trace::Storage::constant, "The kernel does not read any __constant__ variable.");
}
TEST_CASE("The score is in a device variable", "[capstone-symbols][1 point]") {
    require_kernel_reads(trace::Storage::device_variable, "The kernel does not use any __device__ variable.");
}

}  // namespace
}  // namespace structlab::judge::capstone_symbols
