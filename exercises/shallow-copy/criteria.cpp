#include "judge/criteria.h"

namespace structlab::judge::shallow_copy {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int gain = problem.give(random.between(3, 40));
    for (int index = 0; index < size; ++index) {
        const int sample = problem.give(random.between(200, 900));
        const int noise = problem.give(random.between(1, 90));
        problem.expected.push_back((sample - noise) * gain);
    }
    return problem;
}

const Trials plan("shallow-copy", {5, 0, 1, 300}, make_problem);

TEST_CASE("The results are right", "[shallow-copy][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[shallow-copy][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[shallow-copy][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[shallow-copy][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[shallow-copy][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::shallow_copy
