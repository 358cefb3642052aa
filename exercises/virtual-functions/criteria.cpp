#include "judge/criteria.h"

namespace structlab::judge::virtual_functions {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    // The sizes other than 0 leave every remainder by four, so each pair of signs is tried.
    std::vector<std::pair<bool, int>> steps;
    for (const bool adds : {size % 2 == 1, size % 4 < 2}) {
        problem.give(adds ? '+' : '*');
        steps.emplace_back(adds, problem.give(adds ? random.between(500, 900) : random.between(4, 9)));
    }
    for (int index = 0; index < size; ++index) {
        int cell = problem.give(random.between(250, 490));
        for (const auto& [adds, operand] : steps) cell = adds ? cell + operand : cell * operand;
        problem.expected.push_back(cell);
    }
    return problem;
}

const Trials plan("virtual-functions", {3, 0, 1, 6, 100}, make_problem);

TEST_CASE("The results are right", "[virtual-functions][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[virtual-functions][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[virtual-functions][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[virtual-functions][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::virtual_functions
