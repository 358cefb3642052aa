#include "judge/criteria.h"

namespace structlab::judge::device_variable_on_host {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int convoy = 0; convoy < 2; ++convoy) {
        const int tare = problem.give(random.between(11000, 14000));
        int cargo = 0;
        for (int index = 0; index < size; ++index) cargo += problem.give(random.between(35000, 44000)) - tare;
        problem.expected.push_back(cargo);
    }
    return problem;
}

const Trials plan("device-variable-on-host", {3, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[device-variable-on-host][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[device-variable-on-host][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[device-variable-on-host][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[device-variable-on-host][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::device_variable_on_host
