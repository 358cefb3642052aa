#include "judge/criteria.h"

namespace structlab::judge::field_offset {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    const int lane = problem.give(random.between('A', 'F'));
    const int fee = problem.give(random.between(110, 290));
    const int rate = problem.give(random.between(600, 990));
    problem.give(size);
    for (int vehicle = 0; vehicle < size; ++vehicle)
        problem.expected.push_back(problem.give(random.between(2, 6)) * rate + fee);
    problem.expected.push_back(lane);
    return problem;
}

const Trials plan("field-offset", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[field-offset][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[field-offset][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[field-offset][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[field-offset][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[field-offset][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::field_offset
