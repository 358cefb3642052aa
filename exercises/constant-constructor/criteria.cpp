#include "judge/criteria.h"

namespace structlab::judge::constant_constructor {
namespace {

Problem make_problem(Random& random, int size) {
    constexpr int sensors = 4;
    Problem problem;
    problem.give(size);
    std::vector<std::pair<int, int>> calibrations;
    for (int sensor = 0; sensor < sensors; ++sensor) {
        const int scale = problem.give(random.between(5, 40));
        calibrations.emplace_back(scale, problem.give(random.between(100, 900)));
    }
    for (int index = 0; index < size; ++index) {
        const auto [scale, offset] = calibrations[index % sensors];
        problem.expected.push_back(problem.give(random.between(100, 900)) * scale + offset);
    }
    return problem;
}

const Trials plan("constant-constructor", {5, 0, 1, 200}, make_problem);

TEST_CASE("The results are right", "[constant-constructor][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[constant-constructor][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[constant-constructor][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[constant-constructor][1 point]") { require_no_leaks(); }
TEST_CASE("The calibrations are in constant memory", "[constant-constructor][1 point]") {
    require_kernel_reads(trace::Storage::constant, "The kernel does not read any __constant__ variable.");
}

}  // namespace
}  // namespace structlab::judge::constant_constructor
