#include "judge/criteria.h"

namespace structlab::judge::symbol_not_address {
namespace {

Problem make_problem(Random& random, int size) {
    Problem problem;
    problem.give(size);
    const int handling = problem.give(random.between(150, 400));
    const int per_gram = problem.give(random.between(4, 9));
    for (int index = 0; index < size; ++index)
        problem.expected.push_back(handling + problem.give(random.between(250, 990)) * per_gram);
    return problem;
}

const Trials plan("symbol-not-address", {3, 0, 1, 150}, make_problem);

TEST_CASE("The results are right", "[symbol-not-address][4 points]") { require_right_results(); }
TEST_CASE("A kernel computed them", "[symbol-not-address][2 points]") { require_kernel_did_the_work(); }
TEST_CASE("The run has no mistakes", "[symbol-not-address][2 points]") { require_no_findings(); }
TEST_CASE("All device memory is freed", "[symbol-not-address][1 point]") { require_no_leaks(); }
TEST_CASE("The rates are in constant memory", "[symbol-not-address][1 point]") {
    require_kernel_reads(trace::Storage::constant, "The kernel does not read any __constant__ variable.");
}

}  // namespace
}  // namespace structlab::judge::symbol_not_address
