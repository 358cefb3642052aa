#include "judge/criteria.h"

namespace structlab::judge::static_member {
namespace {

// The driver prices the same parcels twice, at two rates.
Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<int> weights;
    weights.reserve(size);
    for (int parcel = 0; parcel < size; ++parcel) weights.push_back(problem.give(random.between(20, 300)));
    for (int round = 0; round < 2; ++round) {
        const int base = problem.give(random.between(400, 900));
        const int rate = problem.give(random.between(11, 60));
        for (const int weight : weights) problem.expected.push_back(base + rate * weight);
    }
    return problem;
}

const Trials plan("static-member", {4, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[static-member][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[static-member][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[static-member][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[static-member][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[static-member][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::static_member
