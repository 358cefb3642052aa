#include "judge/criteria.h"

namespace structlab::judge::mixed_widths {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const float datum = problem.give_float(random.between(300, 900) / 8.0 + 1.0 / 16);
    for (int index = 0; index < size; ++index)
        problem.expected.push_back(problem.give_double(random.between(1200, 6000) / 8.0) - datum);
    return problem;
}

const Trials plan("mixed-widths", {4, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[mixed-widths][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[mixed-widths][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[mixed-widths][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[mixed-widths][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[mixed-widths][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::mixed_widths
