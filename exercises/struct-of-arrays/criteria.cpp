#include "judge/criteria.h"

namespace structlab::judge::struct_of_arrays {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int steps = problem.give(random.between(6, 8));
    const double years = problem.give_float(random.between(5, 15) / 4.0);
    for (int star = 0; star < size; ++star) {
        const double x = problem.give_float(random.between(8, 8000) / 8.0);
        const double y = problem.give_float(random.between(8, 8000) / 8.0);
        for (const double place : {x, y})
            problem.expected.push_back(place + problem.give_float(random.between(1, 200) / 64.0) * years * steps);
    }
    return problem;
}

const Trials plan("struct-of-arrays", {3, 0, 1, 128}, make_problem);

TEST_CASE("The results are right", "[struct-of-arrays][3 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[struct-of-arrays][1 point]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[struct-of-arrays][1 point]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[struct-of-arrays][1 point]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::struct_of_arrays
