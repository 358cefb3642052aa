// Runs another program, with no shell, under limits on its output and on the time that it may take.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace structlab::base {

// For a program and all that it starts. Neither time grows with the load on the machine: waiting for a processor counts
// towards neither.
struct Allowance {
    std::uint64_t processor_seconds = 5;
    std::uint64_t waiting_seconds = 5;
    std::uint64_t memory_mebibytes = 512;
    std::uint64_t written_mebibytes = 0;  // to files and pipes together; 0 for no limit
};

struct Command {
    std::vector<std::string> arguments;
    std::filesystem::path folder;                                   // empty for the current one
    std::map<std::string, std::optional<std::string>> environment;  // changes to ours; nothing removes a variable
    std::chrono::seconds time_limit{0};                             // 0 for no limit
    std::uint64_t output_limit = 16 << 20;
    bool reads_our_input = false;
    std::filesystem::path input;  // a file to read in place of that
    bool echoes = false;          // its output also goes to ours, as it comes
    bool inherits_environment = true;
    std::optional<Allowance> allowance;
    std::function<void()> while_waiting;  // called several times a second
    // A line to keep below its output while it is busy. Only for when our standard error is a terminal.
    std::function<std::string()> status;
};

struct Finished {
    int exit_code = 0;  // 128 + the signal, for one that ended it
    std::string output;
    std::string errors;
    bool ran_out_of_time = false;
    bool ran_out_of_memory = false;  // known only with an allowance
    bool wrote_too_much = false;
};

// Throws Error if the program cannot be started, or the work is cancelled (base/cancellation.h).
Finished run_command(const Command& command);

}  // namespace structlab::base
