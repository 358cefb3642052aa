#include <array>

#include "judge/criteria.h"

namespace structlab::judge::shared_tile {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<std::array<double, 3>> shops(static_cast<std::size_t>(size));
    for (auto& [x, y, load] : shops) {
        x = problem.give_float(random.between(1, 400) / 4.0);
        y = problem.give_float(random.between(1, 400) / 4.0);
        load = problem.give_float(random.between(1, 40) / 2.0);
    }
    for (const auto& here : shops) {
        double cost = 0;
        for (const auto& [x, y, load] : shops) cost += load * (std::abs(x - here[0]) + std::abs(y - here[1]));
        problem.expected.push_back(cost);
    }
    return problem;
}

const Trials plan("shared-tile", {4, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[shared-tile][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[shared-tile][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[shared-tile][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[shared-tile][1 point]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::shared_tile
