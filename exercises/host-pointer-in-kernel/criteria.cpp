#include "judge/criteria.h"

namespace structlab::judge::host_pointer_in_kernel {
namespace {

constexpr int shades = 8;

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int exposure = problem.give(random.between(11, 19));
    std::vector<int> curve(shades);
    for (int shade = 0; shade < shades; ++shade) curve[shade] = problem.give(100 * shade + random.between(100, 199));
    // The first pixel has the last shade, so that even a small photograph needs the whole curve.
    for (int pixel = 0; pixel < size; ++pixel) {
        const int shade = problem.give(pixel == 0 ? shades - 1 : random.between(0, shades - 1));
        problem.expected.push_back(curve[shade] * exposure);
    }
    return problem;
}

const Trials plan("host-pointer-in-kernel", {4, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[host-pointer-in-kernel][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[host-pointer-in-kernel][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[host-pointer-in-kernel][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[host-pointer-in-kernel][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[host-pointer-in-kernel][1 point]") {
    require_no_memory_that_both_reach();
}

}  // namespace
}  // namespace structlab::judge::host_pointer_in_kernel
