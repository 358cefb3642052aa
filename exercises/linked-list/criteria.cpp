#include "judge/criteria.h"

namespace structlab::judge::linked_list {
namespace {

// The order has a line for each product, and one for a code that is not sold.
Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<std::pair<int, int>> products;
    for (int index = 0; index < size; ++index) {
        // Distinct codes, scattered so that the root has a child on each side.
        const int code = problem.give(100 + (20 + index * 26) % 41 * 10 + random.between(0, 8));
        products.emplace_back(code, problem.give(random.between(600, 990)));
    }
    for (const auto& [code, pence] : products) {
        problem.give(code);
        problem.expected.push_back(pence * problem.give(random.between(2, 9)));
    }
    problem.give(109 + random.between(0, 40) * 10);
    problem.give(random.between(2, 9));
    problem.expected.push_back(0);
    problem.expected.push_back(size);
    return problem;
}

const Trials plan("linked-list", {3, 0, 1, 30}, make_problem);

TEST_CASE("The results are right", "[linked-list][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[linked-list][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[linked-list][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[linked-list][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[linked-list][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::linked_list
