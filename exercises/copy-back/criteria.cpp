#include "judge/criteria.h"

namespace structlab::judge::copy_back {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<int> echoes;
    std::vector<int> depths;
    int total = 0;
    for (int ping = 0; ping < size; ++ping) {
        // No depth is as large as an echo, so the two cannot be confused.
        echoes.push_back(problem.give(ping % 5 == 1 ? 0 : random.between(1600, 2100)));
        if (echoes.back() == 0) continue;
        depths.push_back(echoes.back() * 3 / 4);
        total += depths.back();
    }
    problem.expected = {static_cast<double>(depths.size()), static_cast<double>(total)};
    depths.resize(echoes.size());
    for (const int depth : depths) problem.expected.push_back(depth);
    for (const int echo : echoes) problem.expected.push_back(echo);
    return problem;
}

const Trials plan("copy-back", {4, 0, 1, 60}, make_problem);

TEST_CASE("The results are right", "[copy-back][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[copy-back][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[copy-back][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[copy-back][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[copy-back][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::copy_back
