#include "judge/criteria.h"

#include <algorithm>

namespace structlab::judge::capstone_objects {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int width = problem.give(size > 4 ? 10 : std::max(size / 2, 1));
    const int gain = problem.give(random.between(11, 20));
    const int lift = problem.give(random.between(6000, 9000));
    const int step = problem.give(random.between(20, 90));
    std::vector<int> amplified(static_cast<std::size_t>(size));
    for (int& pixel : amplified) pixel = problem.give(random.between(100, 255)) * gain;
    for (int index = 0; const int pixel : amplified) problem.expected.push_back(pixel + step * (index++ % width));
    problem.expected.push_back(size);
    for (const int pixel : amplified) problem.expected.push_back(pixel + lift);
    problem.expected.push_back(size);
    return problem;
}

const Trials plan("capstone-objects", {4, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[capstone-objects][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-objects][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-objects][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-objects][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[capstone-objects][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::capstone_objects
