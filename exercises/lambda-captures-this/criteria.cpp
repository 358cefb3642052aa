#include "judge/criteria.h"

namespace structlab::judge::lambda_captures_this {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int percent = problem.give(random.between(3, 9));
    const int fee = problem.give(random.between(10, 90));
    for (int index = 0; index < size; ++index) {
        const int balance = problem.give(random.between(10000, 60000));
        const int interest = balance * percent / 100;
        problem.expected.push_back(balance + interest - fee);
    }
    return problem;
}

const Trials plan("lambda-captures-this", {3, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[lambda-captures-this][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[lambda-captures-this][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[lambda-captures-this][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[lambda-captures-this][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[lambda-captures-this][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::lambda_captures_this
