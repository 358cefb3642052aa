// What passes between structlab-judge and its caller. It is given a folder that holds `order`, and leaves `verdict`,
// `trace` and perhaps `journal` there.
#pragma once

#include "course/verdict.h"

namespace structlab::course {

constexpr double most_without_kernel_work = 0.1;
constexpr double least_after_one_slip = 0.4;

struct Order {
    std::filesystem::path exercise;
    Attempt attempt;                         // with no file, the verdict only lists the criteria
    std::filesystem::path recording_folder;  // a copy of the exercise, in which to record what the solution gives
};

// The file that holds what the solution gives for one of an exercise's trials, from the copy's folder.
inline std::filesystem::path recording_of(std::size_t trial) {
    return "recorded/" + std::to_string(trial + 1) + ".txt";
}

// Where in the shown run a wrong result lies.
struct Spot {
    trace::ObjectId object = 0;
    std::uint64_t offset = 0;
    analysis::Time time = 0;
};

// A failure of the judge's is a verdict of `grader_fault`.
Verdict call_judge(const Order& order);

Order read_order(const std::filesystem::path& folder);
void write_verdict(const Verdict& verdict, const Spot& wrong_result, const std::filesystem::path& folder);

// Whether it costs points. Memory that was never freed is only a note in a program of one's own, but here it does.
bool counts(const analysis::Finding& finding);

}  // namespace structlab::course
