#include "judge/criteria.h"

namespace structlab::judge::capstone_flat_structs {
namespace {

// The driver scores the same log twice, with two bonuses. Each time it gives the totals, and then the levels.
Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<int> multipliers(4);
    for (int level = 0; level < 4; ++level) multipliers[level] = problem.give(3 * level + random.between(2, 4));
    std::vector<int> levels(size);
    std::vector<int> products(size);
    for (int game = 0; game < size; ++game) {
        levels[game] = problem.give(game == 0 ? 3 : random.between(0, 3));
        products[game] = problem.give(random.between(70000, 130000)) * multipliers[levels[game]];
    }
    for (const int least : {500, 2000}) {
        const int bonus = problem.give(random.between(least, 2 * least));
        for (const int product : products) problem.expected.push_back(product + bonus);
        problem.expected.insert(problem.expected.end(), levels.begin(), levels.end());
    }
    return problem;
}

const Trials plan("capstone-flat-structs", {3, 0, 1, 90}, make_problem);

TEST_CASE("The results are right", "[capstone-flat-structs][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-flat-structs][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-flat-structs][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-flat-structs][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[capstone-flat-structs][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::capstone_flat_structs
