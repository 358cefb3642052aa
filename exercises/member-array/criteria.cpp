#include <algorithm>

#include "judge/criteria.h"

namespace structlab::judge::member_array {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int length = problem.give(size > 2 ? 10 : 6);
    const float threshold = problem.give_float(random.between(200, 240) / 4.0);
    for (int station = 0; station < size; ++station) {
        const int found = (2 + 3 * station) % (length + 1);
        std::vector<double> tremors;
        double strongest = 0;
        for (int time = 0; time < length; ++time) {
            const bool is_tremor = (time + station) % length < found;
            // Earlier ones are stronger, so that a later one in the place of the strongest shows.
            const int quarters = is_tremor ? 40 * (length - time) + random.between(1, 39) : -random.between(1, 190);
            const double reading = problem.give_float(threshold + quarters / 4.0);
            strongest = std::max(strongest, reading);
            if (is_tremor) tremors.push_back(reading);
        }
        tremors.resize(4);
        problem.expected.insert(problem.expected.end(), tremors.begin(), tremors.end());
        problem.expected.insert(problem.expected.end(), {strongest, 1.0 * found});
    }
    return problem;
}

const Trials plan("member-array", {2, 0, 1, 40}, make_problem);

TEST_CASE("The results are right", "[member-array][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[member-array][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[member-array][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[member-array][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::member_array
