#include <array>
#include <utility>

#include "judge/criteria.h"

namespace structlab::judge::capstone_histogram {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    // Quarters, and a width that is a power of two, so that no bin and no sum depends on rounding.
    problem.give(size);
    const double low = problem.give_float(random.between(8, 24) / 4.0);
    const double width = problem.give_float(2);
    // Just below the first bin, on the lower edge of a bin, and on the upper edge of the last.
    const std::array edges{low - 0.25, low + width, low + 8 * width};
    std::vector<double>& members = problem.expected;
    members.resize(12);
    for (std::size_t index = 0; std::cmp_less(index, size); ++index) {
        const double sample =
            problem.give_float(index < edges.size() ? edges.at(index) : low + random.between(-7, 72) / 4.0);
        const double bin = std::floor((sample - low) / width);
        ++members[bin < 0 ? 8 : bin >= 8 ? 9 : static_cast<std::size_t>(bin)];
        members[10] += sample;
        members[11] += sample * sample;
    }
    return problem;
}

const Trials plan("capstone-histogram", {6, 0, 1, 1000}, make_problem);

TEST_CASE("The results are right", "[capstone-histogram][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-histogram][1 point]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-histogram][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-histogram][1 point]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::capstone_histogram
