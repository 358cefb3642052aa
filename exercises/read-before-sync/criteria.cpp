#include "judge/criteria.h"

namespace structlab::judge::read_before_sync {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int loaded = problem.give(random.between(40, 70));
    const int empty = problem.give(random.between(15, 30));
    for (int drone = 0; drone < size; ++drone)
        problem.expected.push_back(problem.give(random.between(700, 5000)) * (loaded + empty));
    return problem;
}

const Trials plan("read-before-sync", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[read-before-sync][3 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[read-before-sync][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[read-before-sync][3 points]") { require_no_findings(); }
TEST_CASE("All CUDA memory is freed", "[read-before-sync][1 point]") { require_no_leaks(); }
TEST_CASE("The kernel uses managed memory", "[read-before-sync][1 point]") {
    require_kernel_reads(trace::Storage::managed,
                         "The kernel touches no managed memory, and this exercise is about sharing it safely.");
}

}  // namespace
}  // namespace structlab::judge::read_before_sync
