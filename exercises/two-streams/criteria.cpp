#include "judge/criteria.h"

namespace structlab::judge::two_streams {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const float start = problem.give_float(random.between(9, 15) / 16.0);
    const float step = problem.give_float(random.between(1, 4) / 1024.0);
    for (int index = 0; index < size; ++index)
        problem.expected.push_back(problem.give_float(random.between(500, 4000) / 4.0) * (start - 1.0 * index * step));
    return problem;
}

const Trials plan("two-streams", {4, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[two-streams][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[two-streams][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[two-streams][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[two-streams][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::two_streams
