#include "judge/criteria.h"

namespace structlab::judge::sizeof_pointer {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int runner = 0; runner < size; ++runner) {
        int seconds = 0;
        for (int leg = 0; leg < 3; ++leg) seconds += problem.give(random.between(900, 4000));
        problem.expected.push_back(seconds);
    }
    return problem;
}

const Trials plan("sizeof-pointer", {4, 0, 1, 2, 200}, make_problem);

TEST_CASE("The results are right", "[sizeof-pointer][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[sizeof-pointer][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[sizeof-pointer][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[sizeof-pointer][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[sizeof-pointer][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::sizeof_pointer
