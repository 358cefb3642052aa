#include "judge/criteria.h"

namespace structlab::judge::nested_structs {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int order = 0; order < size; ++order) {
        const int items = problem.give(order == 3 ? 0 : random.between(1, 3));
        int total = problem.give(random.between(300, 900));
        for (int item = 0; item < items; ++item) {
            const int cents = problem.give(random.between(100, 5000));
            total += cents * problem.give(random.between(1, 9));
        }
        problem.expected.push_back(total);
    }
    return problem;
}

const Trials plan("nested-structs", {2, 0, 1, 7}, make_problem);

TEST_CASE("The results are right", "[nested-structs][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[nested-structs][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[nested-structs][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[nested-structs][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[nested-structs][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::nested_structs
