#include "judge/criteria.h"

namespace structlab::judge::copy_before_malloc {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int rate = problem.give(random.between(1200, 2400));
    const int overtime = problem.give(random.between(300, 900));
    for (int worker = 0; worker < size; ++worker) {
        const bool stays_late = worker % 2 == 0;
        const int hours = problem.give(stays_late ? random.between(41, 60) : random.between(20, 40));
        problem.expected.push_back(hours * rate + (stays_late ? (hours - 40) * overtime : 0));
    }
    return problem;
}

const Trials plan("copy-before-malloc", {3, 0, 1, 130}, make_problem);

TEST_CASE("The results are right", "[copy-before-malloc][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[copy-before-malloc][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[copy-before-malloc][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[copy-before-malloc][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[copy-before-malloc][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::copy_before_malloc
