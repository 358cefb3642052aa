// An answer, built with the exercise's given files in a folder that holds nothing else, so that it is the same program
// for `check` and for `grade`, wherever it lay.
#pragma once

#include "base/files.h"
#include "course/answer.h"
#include "course/verdict.h"
#include "trace/launch_counts.h"
#include "trace/traffic.h"

namespace structlab::judge {

// What one trial gives a program.
struct Setup {
    std::vector<std::string> arguments;
    std::string input;
    std::vector<std::filesystem::path> data;  // in the exercise's folder
};

struct RunOptions {
    bool real_gpu = false;
    bool skips_kernels = false;
    bool counts = false;
    bool counts_traffic = false;
    trace::Keeping keeping = trace::Keeping::none;
};

struct Ran {
    trace::Trace trace;
    std::string results;  // the driver's file, the exercise's result file, or standard output
    std::vector<trace::LaunchCounts> counts;
    std::vector<trace::Traffic> traffic;
};

class StagedProgram {
public:
    StagedProgram(const course::Exercise& exercise, const course::Attempt& attempt);

    [[nodiscard]] Ran run(const Setup& setup, const RunOptions& options) const;

    course::AnswerFiles files;
    std::vector<std::string> notes;

private:
    void write_files(const std::filesystem::path& folder);
    void restore_sources(trace::Trace& run) const;

    const course::Exercise& exercise_;
    std::filesystem::path shown_as_;
    std::uint32_t line_of_own_main_ = UINT32_MAX;
    toolchain::Request request_;
    base::ScratchFolder scratch_;
    std::unique_ptr<toolchain::Executable> executable_;
};

}  // namespace structlab::judge
