#include "judge/criteria.h"

namespace structlab::judge::free_inside_out {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int route = 0; route < size; ++route) {
        const int legs = problem.give(route == 3 ? 0 : random.between(1, 3));
        int minutes = 0;
        for (int leg = 0; leg < legs; ++leg) minutes += problem.give(random.between(4, 25));
        problem.expected.push_back(minutes * 60);
    }
    return problem;
}

const Trials plan("free-inside-out", {2, 0, 1, 12}, make_problem);

TEST_CASE("The results are right", "[free-inside-out][2 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[free-inside-out][1 point]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[free-inside-out][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[free-inside-out][5 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::free_inside_out
