#include "judge/criteria.h"

namespace structlab::judge::capstone_particles {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    // The numbers have so few bits that floats hold every step exactly, so no bounce depends on rounding.
    problem.give(size);
    const int steps = problem.give(random.between(2, 4));
    const double gravity = problem.give_double(random.between(36, 42) / 4.0);
    const double springiness = problem.give_double(0.75);
    const double seconds = problem.give_double(0.25);
    int bounces = problem.give(random.between(20, 90));
    for (int ball = 0; ball < size; ++ball) {
        double x = problem.give_double(random.between(8, 4000) / 8.0);
        double y = problem.give_double(random.between(1, ball % 2 == 0 ? 8 : 400) / 8.0);
        const double vx = problem.give_double(random.between(1, 90) / 8.0);
        double vy = problem.give_double(-random.between(1, 60) / 8.0);
        for (int step = 0; step < steps; ++step) {
            vy -= gravity * seconds;
            x += vx * seconds;
            y += vy * seconds;
            if (y >= 0) continue;
            y = -y;
            vy *= -springiness;
            ++bounces;
        }
        problem.expected.insert(problem.expected.end(), {x, y, vx, vy});
    }
    problem.expected.push_back(bounces);
    return problem;
}

const Trials plan("capstone-particles", {2, 0, 1, 70}, make_problem);

TEST_CASE("The results are right", "[capstone-particles][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[capstone-particles][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[capstone-particles][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[capstone-particles][1 point]") { require_no_leaks(); }
TEST_CASE("The data is copied, not shared", "[capstone-particles][1 point]") { require_no_memory_that_both_reach(); }

}  // namespace
}  // namespace structlab::judge::capstone_particles
