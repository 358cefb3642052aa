// One run of the answer, with all that the criteria ask of it.
#pragma once

#include <unordered_set>

#include "judge/flow.h"
#include "judge/plan.h"

namespace structlab::judge {

struct Details {
    int number = 0;
    Planned plan;
    std::vector<course::Result> expected;  // the results themselves, if the plan has none
    std::vector<course::Result> results;   // of the virtual run
    std::vector<course::Result> judged;    // the same, or a real GPU's
    std::optional<course::Comparison> comparison;
    std::optional<std::size_t> first_wrong;  // among those that there are
    std::size_t wrong_count = 0;
    bool is_right = false;
    std::vector<trace::LaunchCounts> counts;
    std::vector<trace::Traffic> traffic;
    double grain = 0;  // how finely results were printed; 0 if they are exact
    std::function<std::vector<course::Result>()> results_without_kernels;
    mutable std::optional<Flow> flow;

    // Equal for a value in memory and a result that shows it.
    [[nodiscard]] double as_shown(double value) const;
};

// The program must outlast the trial.
Trial run_trial(const course::Exercise& exercise, const StagedProgram& program, const course::Attempt& attempt,
                Planned plan, int number);

const Flow& flow_of(const Trial& trial);
// The first that costs points and is about more than unreleased memory, or null.
const analysis::Finding* mistake_in(const Trial& trial);
// The host crashed or gave up, or a kernel was refused or stopped. Much cannot be judged then.
bool was_cut_short(const Trial& trial);
// "line 12", with the file's name if that is needed.
std::string line_in_words(const Trial& trial, trace::Line at);
// What the student is shown of it.
course::ShownTrial shown_trial(const course::Exercise& exercise, const Trial& trial, std::uint64_t seed);
// Equal for two programs that moved the same memory, to the same results and mistakes.
std::string behaviour_of(const Trial& trial);

}  // namespace structlab::judge
