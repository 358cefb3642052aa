#include <algorithm>
#include <map>

#include "judge/criteria.h"

namespace structlab::judge::shared_struct {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int per_crate = problem.give(size > 2 ? 40 : 4);
    for (int crate = 0; crate < size; ++crate) {
        std::map<int, double> heaviest;
        for (int apple = 0; apple < per_crate; ++apple) {
            // No two weigh the same.
            const double grams = problem.give_float(random.between(90, 260) + apple / 64.0);
            double& best = heaviest[problem.give(apple < 3 ? 1 + apple % 2 : random.between(1, 9))];
            best = std::max(best, grams);
        }
        double together = 0;
        for (const auto& [variety, grams] : heaviest) together += grams;
        problem.expected.insert(problem.expected.end(), {static_cast<double>(heaviest.size()), together});
    }
    return problem;
}

const Trials plan("shared-struct", {2, 0, 1, 6}, make_problem);

TEST_CASE("The results are right", "[shared-struct][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[shared-struct][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[shared-struct][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[shared-struct][1 point]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::shared_struct
