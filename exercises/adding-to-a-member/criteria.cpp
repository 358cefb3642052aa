#include <algorithm>

#include "judge/criteria.h"

namespace structlab::judge::adding_to_a_member {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    double rain = 0;
    int wet_days = 0;
    int strongest = 0;
    for (int index = 0; index < size; ++index) {
        const bool is_wet = index % 4 != 2;
        rain += problem.give_float(is_wet ? random.between(1, 160) / 4.0 : 0);
        wet_days += is_wet ? 1 : 0;
        strongest = std::max(strongest, problem.give(index == 1 ? random.between(121, 150) : random.between(5, 120)));
    }
    problem.expected = {rain, 1.0 * wet_days, 1.0 * strongest};
    return problem;
}

const Trials plan("adding-to-a-member", {4, 0, 1, 365}, make_problem);

TEST_CASE("The results are right", "[adding-to-a-member][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[adding-to-a-member][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[adding-to-a-member][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[adding-to-a-member][1 point]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::adding_to_a_member
