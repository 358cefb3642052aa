// The judgement of one answer. The criteria run in structlab-judge, a process apart from both the student's program
// and ours; the terminal, the viewer and the grader all get their verdict from here.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "course/course.h"

namespace structlab::course {

// `undecided`: it ran, but whether kernels did the work cannot be told from the run.
enum class Outcome : std::uint8_t { pass, wrong, compile_error, limit, unsupported, grader_fault, undecided };

// The key of a wrong result that could not be traced to any misconception.
constexpr const char* key_without_cause = "result-differs";

struct Criterion {
    std::string name;
    int points = 0;
    bool passed = false;
    std::string detail;  // the reason, if it was not passed

    // It failed only through a slip that another criterion is charged for, so it keeps its points.
    bool is_waived = false;
    std::string file;  // the line to look at, with its text; 0 if there is none
    std::uint32_t line = 0;
    std::string source;
    std::string next_step;
    std::string key;    // of the misconception: the same for all who share it, in every release
    std::string title;  // the same in words, with no names or numbers of one answer's

    [[nodiscard]] bool earns() const { return passed || is_waived; }
};

// Shares of the points that the answer as a whole keeps to, whatever its criteria add up to.
struct Bounds {
    double least = 0;
    double most = 1;
    std::string reason;  // a sentence for the student, to be shown if `applies`
};

// The trial that the student is shown: the first that failed, or else the first.
struct ShownTrial {
    int number = 0;                // from 1; 0 if nothing ran
    bool is_grading_only = false;  // then there is no input, output or command
    std::string input;             // the start of it
    std::string output;            // the start and end of what the answer printed
    std::string command;           // repeats it. It names the seed
};

// Missing keys get their defaults.
void to_json(nlohmann::json& json, const Criterion& criterion);
void from_json(const nlohmann::json& json, Criterion& criterion);
void to_json(nlohmann::json& json, const Bounds& bounds);
void from_json(const nlohmann::json& json, Bounds& bounds);
void to_json(nlohmann::json& json, const ShownTrial& trial);
void from_json(const nlohmann::json& json, ShownTrial& trial);

// From 0 to 1. `weights`, if there are any, has one for each criterion, in place of its points.
double share_of(std::span<const Criterion> criteria, const Bounds& bounds, std::span<const double> weights = {});
// Whether the bounds change that share.
bool applies(const Bounds& bounds, std::span<const Criterion> criteria, std::span<const double> weights = {});

struct Verdict {
    Outcome outcome = Outcome::grader_fault;
    std::vector<Criterion> criteria;
    std::string problem;  // why there is no judgement, if there is none
    Bounds bounds;
    std::vector<std::string> notes;  // sentences that cost nothing, such as on a main that was set aside
    ShownTrial trial;
    std::shared_ptr<const analysis::Analysis> run;  // of that trial; null after a grader fault
    // What a picture of that run should show: the finding that explains the failure, or else the wrong result itself,
    // with no code. Nothing after a pass.
    std::optional<analysis::Finding> moment;

    [[nodiscard]] bool needs_a_person() const {
        return outcome == Outcome::unsupported || outcome == Outcome::grader_fault || outcome == Outcome::undecided;
    }
    // Whether the criteria decide its points.
    [[nodiscard]] bool has_run() const { return outcome == Outcome::pass || outcome == Outcome::wrong; }
    [[nodiscard]] double share() const { return share_of(criteria, bounds); }
};

struct Attempt {
    std::filesystem::path file;  // the answer's other files are found beside it (course/answer.h)
    std::uint64_t seed = 1;
    bool real_gpu = false;
    std::optional<toolchain::Sandbox> sandbox;      // for a stranger's file
    std::string shown_as;                           // its name in messages, if not `file` itself
    bool is_grading = false;                        // the trials that only grading runs are run too
    int shown_trial = 0;                            // show this one, whichever fails
    bool skips_kernels = false;                     // as if every kernel were empty
    trace::Keeping keeping = trace::Keeping::none;  // of the shown trial; nothing is kept in a sandbox
};

// Throws base::Error if the file cannot be read. Of the exercise, only `folder` is used.
Verdict check(const Exercise& exercise, const Attempt& attempt);
// The names and points, with nothing tried. Throws base::Error if the criteria do not compile or load.
std::vector<Criterion> criteria_of(const Exercise& exercise);

const char* name_of(Outcome outcome);
// For `check --json`.
std::string report_json(const Exercise& exercise, const Verdict& verdict);

}  // namespace structlab::course
