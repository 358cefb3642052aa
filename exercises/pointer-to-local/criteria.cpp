#include <array>

#include "judge/criteria.h"

namespace structlab::judge::pointer_to_local {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    std::array<double, 3> gains{};
    for (double& gain : gains) gain = problem.give_float(random.between(17, 31) / 16.0);
    std::vector<std::array<double, 3>> strip(static_cast<std::size_t>(size));
    for (auto& colour : strip) {
        for (std::size_t channel = 0; channel < 3; ++channel)
            colour.at(channel) = problem.give_float(random.between(4, 1020) / 4.0) * gains.at(channel);
    }
    for (std::size_t pixel = 0; pixel < strip.size(); ++pixel) {
        double contrast = 0;
        for (std::size_t channel = 0; channel < 3; ++channel)
            contrast += std::abs(strip[pixel].at(channel) - strip[(pixel + 1) % strip.size()].at(channel));
        problem.expected.push_back(contrast);
    }
    return problem;
}

const Trials plan("pointer-to-local", {3, 0, 2, 64}, make_problem);

TEST_CASE("The results are right", "[pointer-to-local][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[pointer-to-local][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[pointer-to-local][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[pointer-to-local][2 points]") { require_no_leaks(); }

}  // namespace
}  // namespace structlab::judge::pointer_to_local
