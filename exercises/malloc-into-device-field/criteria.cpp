#include "judge/criteria.h"

namespace structlab::judge::malloc_into_device_field {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int reservoir = 1; reservoir <= 2; ++reservoir) {
        const int volume = problem.give(reservoir * 40000 + random.between(0, 9000));
        const int inflow = problem.give(random.between(20, 90));
        for (int day = 1; day <= size; ++day) problem.expected.push_back(volume + day * inflow);
    }
    return problem;
}

const Trials plan("malloc-into-device-field", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[malloc-into-device-field][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[malloc-into-device-field][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[malloc-into-device-field][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[malloc-into-device-field][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[malloc-into-device-field][1 point]") {
    require_no_memory_that_both_reach();
}

}  // namespace
}  // namespace structlab::judge::malloc_into_device_field
