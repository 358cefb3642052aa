// Runs another program, with no shell, under limits on its output and on the time that it may take.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/sandbox.h"

namespace structlab::toolchain {

struct Command {
    std::vector<std::string> arguments;
    std::filesystem::path folder;                                   // empty for the current one
    std::map<std::string, std::optional<std::string>> environment;  // changes to ours; nothing removes a variable
    std::chrono::seconds patience{0};                               // 0 for no limit
    std::uint64_t output_limit = 16 << 20;
    bool reads_our_input = false;
    bool echoes = false;  // its output also goes to ours, as it comes
    // With one, the program gets `environment` and nothing of ours, and `folder` must be named.
    std::optional<Confinement> confinement;
    std::function<void()> while_waiting;  // called several times a second
};

struct Finished {
    int exit_code = 0;  // 128 + the signal, for one that ended it
    std::string output;
    std::string errors;
    bool ran_out_of_time = false;
    bool ran_out_of_memory = false;  // known only of a confined program
    bool wrote_too_much = false;
};

// Throws Error if the program or its sandbox cannot be started, or it was ended by cancel_commands.
Finished run_command(const Command& command);
// Ends the commands that other threads are waiting for, and any later ones. For use on the way out.
void cancel_commands();

}  // namespace structlab::toolchain
