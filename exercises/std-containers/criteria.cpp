#include "judge/criteria.h"

namespace structlab::judge::std_containers {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int pupil = 0; pupil < size; ++pupil) {
        int total = 0;
        for (const int weight : {20, 30, 50}) total += weight * problem.give(random.between(25, 100));
        problem.expected.push_back(total);
    }
    return problem;
}

const Trials plan("std-containers", {2, 0, 1, 70}, make_problem);

TEST_CASE("The results are right", "[std-containers][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[std-containers][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[std-containers][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[std-containers][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[std-containers][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::std_containers
