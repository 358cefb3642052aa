#include <algorithm>
#include <ranges>

#include "judge/criteria.h"

namespace structlab::judge::capstone_deep_copy {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    const int allowance = random.between(2, 9);
    const int syllabuses = problem.give(size > 2 ? 4 : 2);
    const int papers = problem.give(size > 2 ? 5 : 3);
    std::vector<std::vector<int>> weights(static_cast<std::size_t>(syllabuses));
    for (std::vector<int>& row : weights) {
        for (int paper = 0; paper < papers; ++paper) row.push_back(problem.give(random.between(10, 60)));
    }
    problem.give(size);
    int best = 0;
    for (int candidate = 0; candidate < size; ++candidate) {
        const std::vector<int>& row = weights.at(static_cast<std::size_t>(problem.give((candidate + 1) % syllabuses)));
        const int sat = problem.give((candidate + 2) % (papers + 1));
        int total = 0;
        for (const int weight : row | std::views::take(sat)) {
            const int weighted = (problem.give(random.between(30, 90)) + allowance) * weight;
            problem.expected.push_back(weighted);
            total += weighted;
        }
        problem.expected.push_back(total);
        best = std::max(best, total);
    }
    problem.give(allowance);
    problem.expected.push_back(best);
    return problem;
}

const Trials plan("capstone-deep-copy", {2, 0, 1, 9}, make_problem);

TEST_CASE("The results are right", "[capstone-deep-copy][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-deep-copy][1 point]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-deep-copy][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-deep-copy][2 points]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[capstone-deep-copy][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::capstone_deep_copy
