#include "judge/criteria.h"

namespace structlab::judge::fetching_results {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const float share = problem.give_float(random.between(2, 7) / 16.0);
    const float reserve = problem.give_float(random.between(500, 600));
    for (int index = 0; index < size; ++index) {
        const int quarters = index % 2 == 0 ? random.between(400, 1900) : random.between(4400, 9000);
        problem.expected.push_back(problem.give_float(quarters / 4.0) * (1 - share));
    }
    for (int index = 0; index < size; ++index) problem.expected.push_back(problem.expected[index] < reserve ? 1 : 0);
    return problem;
}

const Trials plan("fetching-results", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[fetching-results][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[fetching-results][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[fetching-results][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[fetching-results][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[fetching-results][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::fetching_results
