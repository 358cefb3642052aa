#include "judge/criteria.h"

namespace structlab::judge::pointer_to_pointer {
namespace {

// The size is the number of days. The table is never square, so rows and columns cannot be swapped unnoticed.
Problem make_problem(Random& random, int size) {
    Problem problem;
    const int gauges = problem.give(size > 4 ? 5 : 2);
    problem.give(size);
    problem.expected.resize(static_cast<std::size_t>(size));
    for (int gauge = 0; gauge < gauges; ++gauge) {
        for (double& total : problem.expected) total += problem.give(random.between(500, 990));
    }
    return problem;
}

const Trials plan("pointer-to-pointer", {4, 0, 1, 70}, make_problem);

TEST_CASE("The results are right", "[pointer-to-pointer][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[pointer-to-pointer][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[pointer-to-pointer][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[pointer-to-pointer][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[pointer-to-pointer][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::pointer_to_pointer
