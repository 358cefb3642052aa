#include "judge/criteria.h"

namespace structlab::judge::device_pointer_on_host {
namespace {

// The points are cool and hot by turns, so that the results fall between the two ranges.
Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<int> rod{problem.give(random.between(1700, 1900))};
    const int ice = problem.give(random.between(250, 273));
    for (int point = 0; point < size; ++point)
        rod.push_back(problem.give(point % 2 == 0 ? random.between(290, 390) : random.between(1400, 1600)));
    rod.push_back(ice);
    for (int point = 0; point < size; ++point) {
        const int next = (rod[point] + 2 * rod[point + 1] + rod[point + 2]) / 4;
        problem.expected.push_back(next);
    }
    return problem;
}

const Trials plan("device-pointer-on-host", {3, 0, 1, 140}, make_problem);

TEST_CASE("The results are right", "[device-pointer-on-host][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[device-pointer-on-host][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[device-pointer-on-host][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[device-pointer-on-host][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[device-pointer-on-host][1 point]") {
    require_no_memory_that_both_reach();
}

}  // namespace
}  // namespace structlab::judge::device_pointer_on_host
