#include "judge/criteria.h"

namespace structlab::judge::destructor_by_value {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int index = 0; index < size; ++index) {
        const int shelved = problem.give(random.between(700, 990));
        const int delivered = problem.give(random.between(500, 690));
        const int sold = problem.give(random.between(10, 190));
        problem.expected.push_back(shelved + delivered - sold);
    }
    return problem;
}

const Trials plan("destructor-by-value", {3, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[destructor-by-value][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[destructor-by-value][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[destructor-by-value][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[destructor-by-value][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::destructor_by_value
