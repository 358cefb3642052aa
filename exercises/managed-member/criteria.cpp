#include "judge/criteria.h"

namespace structlab::judge::managed_member {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::vector<int> weights(3);
    for (int& weight : weights) weight = problem.give(random.between(15, 50));
    for (int student = 0; student < size; ++student) {
        int grade = 0;
        for (const int weight : weights) grade += weight * problem.give(random.between(30, 100));
        problem.expected.push_back(grade);
    }
    return problem;
}

const Trials plan("managed-member", {2, 1, 100}, make_problem);

TEST_CASE("The results are right", "[managed-member][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[managed-member][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[managed-member][2 points]") { require_no_findings(); }
TEST_CASE("All CUDA memory is freed", "[managed-member][1 point]") { require_no_leaks(); }
TEST_CASE("The kernel uses managed memory", "[managed-member][1 point]") {
    require_kernel_reads(trace::Storage::managed,
                         "The kernel touches no managed memory, and this exercise is about using it.");
}

}  // namespace
}  // namespace structlab::judge::managed_member
