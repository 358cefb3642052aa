#include "judge/criteria.h"

namespace structlab::judge::one_for_many {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int room = 0; room < size; ++room) {
        const int length = problem.give(random.between(250, 700));
        const int width = problem.give(random.between(180, 500));
        const int height = problem.give(random.between(220, 320));
        problem.expected.push_back(length * width);
        problem.expected.push_back(2 * (length + width) * height);
    }
    return problem;
}

const Trials plan("one-for-many", {3, 0, 1, 70}, make_problem);

TEST_CASE("The results are right", "[one-for-many][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[one-for-many][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[one-for-many][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[one-for-many][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[one-for-many][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::one_for_many
