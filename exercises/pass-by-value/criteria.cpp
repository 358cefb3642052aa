#include "judge/criteria.h"

namespace structlab::judge::pass_by_value {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int limit = problem.give(10 * random.between(3, 9));
    const int rate = problem.give(random.between(301, 499));
    int total = 0;
    for (int car = 0; car < size; ++car) {
        const int fine = (problem.give(limit + random.between(3, 45)) - limit) * rate;
        problem.expected.push_back(fine);
        total += fine;
    }
    problem.expected.push_back(total);
    return problem;
}

const Trials plan("pass-by-value", {3, 0, 1, 120}, make_problem);

TEST_CASE("The results are right", "[pass-by-value][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[pass-by-value][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[pass-by-value][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[pass-by-value][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[pass-by-value][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::pass_by_value
