#include "judge/criteria.h"

namespace structlab::judge::constant_pointers {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    struct Leg {
        int period;
        int shortest;
        int stride;
    };
    std::vector<Leg> legs;
    // In the largest trial, the second timetable does not fit in constant memory.
    for (const int period : {3, size < 100 ? 4 : 17000}) {
        legs.push_back(
            {problem.give(period), problem.give(random.between(10000, 10900)), problem.give(random.between(100, 900))});
    }
    for (int index = 0; index < size; ++index) {
        const int departure = problem.give(index == 1 ? 16999 : random.between(0, 19000));
        int total = 0;
        for (const Leg& leg : legs) total += leg.shortest + departure % leg.period * leg.stride % 9001;
        problem.expected.push_back(total);
    }
    return problem;
}

const Trials plan("constant-pointers", {3, 0, 1, 100}, make_problem);

TEST_CASE("The results are right", "[constant-pointers][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[constant-pointers][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[constant-pointers][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[constant-pointers][1 point]") { require_no_leaks(); }
TEST_CASE("The legs are in constant memory", "[constant-pointers][1 point]") {
    require_kernel_reads(trace::Storage::constant, "The kernel does not read any __constant__ variable.");
}

}  // namespace
}  // namespace structlab::judge::constant_pointers
