#include "judge/criteria.h"

namespace structlab::judge::array_of_structs {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    for (int recipe = 0; recipe < size; ++recipe) {
        const int portions = problem.give(random.between(12, 90));
        // Neighbours differ in length, and the fifth has no ingredients.
        const int ingredients = problem.give((recipe + 2) % 6);
        for (int index = 0; index < ingredients; ++index)
            problem.expected.push_back(problem.give(random.between(100, 400)) * portions);
    }
    return problem;
}

const Trials plan("array-of-structs", {2, 0, 1, 9}, make_problem);

TEST_CASE("The results are right", "[array-of-structs][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[array-of-structs][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[array-of-structs][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[array-of-structs][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[array-of-structs][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::array_of_structs
