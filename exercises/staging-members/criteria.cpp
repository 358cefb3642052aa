#include <array>

#include "judge/criteria.h"

namespace structlab::judge::staging_members {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const float heat = problem.give_float(random.between(1200, 1600) / 4.0);
    const float loss = problem.give_float(random.between(80, 200) / 4.0);
    const float target = problem.give_float(random.between(950, 1100));
    const float margin = problem.give_float(random.between(20, 30));
    std::array<int, 3> counts{};  // too cold, just off the target, and too hot
    for (int index = 0; index < size; ++index) {
        const int kind = (index + 2) % 3;
        const double now = target + (kind - 1) * (margin + 20.0) + random.between(4, 70) / 4.0;
        problem.give_float(now - heat + loss);
        problem.expected.push_back(now);
        ++counts.at(kind);
    }
    problem.expected.insert(problem.expected.end(), {1.0 * counts[0], 1.0 * counts[2]});
    return problem;
}

const Trials plan("staging-members", {4, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[staging-members][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[staging-members][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[staging-members][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[staging-members][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[staging-members][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::staging_members
