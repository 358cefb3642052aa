// What an exercise's criteria.cpp is written with. A criterion is a Catch2 test case, tagged with the exercise's id
// and its points: TEST_CASE("Gives the right results", "[shallow-copy][4 points]").
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "analysis/finding.h"

namespace structlab::judge {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}
    // Both ends are included. The same on every standard library.
    int between(int low, int high) {
        return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(high - low + 1));
    }
    // From `low` up to, but not including, `high`.
    double real(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
    }

private:
    std::mt19937_64 engine_;
};

// The driver reads `inputs` in order, and must write `expected`. Only the inputs reach the student's process.
struct Problem {
    std::vector<double> inputs;
    std::vector<double> expected;

    int give(int value) {
        inputs.push_back(value);
        return value;
    }
    // For driver::next_float and driver::next_double.
    float give_float(double value) { return static_cast<float>(give_double(static_cast<float>(value))); }
    double give_double(double value) { return inputs.emplace_back(value); }
};

struct Details;

struct Trial {
    int size = 0;
    Problem problem;
    std::vector<double> results;
    std::shared_ptr<const analysis::Analysis> run;
    std::shared_ptr<const Details> details;  // the judge's own
};

// Why a criterion is not met.
struct Complaint {
    std::string reason;
    trace::Line at;
    std::string next_step;
    std::string key;  // names the misconception, for the class report, as `title` does in words
    std::string title;
    bool explains_results = false;  // if they are wrong too, it is the same slip
};

// Define one, at namespace scope, for each exercise. The answer is run once for each size.
struct Trials {
    Trials(const char* exercise, std::vector<int> sizes_to_try, std::function<Problem(Random&, int size)> make_problem);
    std::vector<int> sizes;
    std::function<Problem(Random&, int size)> make;
};

const std::vector<Trial>& trials();
// Fails the criterion with words for the student, and makes this the run that they are shown.
[[noreturn]] void fail(const Trial& trial, const std::string& message);
[[noreturn]] void fail_with(const Trial& trial, const Complaint& complaint);

// Within the tolerance of exercise.toml.
void require_right_results();
// The inputs must reach kernels, and the results come from kernels' stores.
void require_kernel_did_the_work();
// Leaks are left to require_no_leaks. In the trial of the size given, the driver provokes a refused launch on purpose.
void require_no_findings(std::optional<int> size_with_refused_launch = std::nullopt);
void require_no_leaks();
void require_no_memory_that_both_reach();
void require_kernel_reads(trace::Storage storage, const std::string& message);

// What one of the driver's scalar variables held last; 0 if it never had a value.
std::uint64_t driver_value(const Trial& trial, const std::string& variable);
// The student's first launch, or else the first of their lines that ran, or else their function that was to be called.
trace::Line launch_line(const Trial& trial);
// Allocated as pinned memory, or registered at some time.
bool is_pinned(const analysis::Model& model, const analysis::Object& object);

}  // namespace structlab::judge
