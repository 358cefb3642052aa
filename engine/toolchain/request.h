// What to compile and how to run it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trace/settings.h"
#include "trace/trace.h"

namespace structlab::toolchain {

struct Request {
    std::filesystem::path file;
    std::string shown_as;          // its name in messages, if not `file` itself
    std::filesystem::path driver;  // compiled after the file, as part of the same program
    std::vector<std::filesystem::path> include_folders;
    std::vector<std::filesystem::path> library_folders;  // searched too, but their headers are not the user's
    std::vector<std::string> definitions;
    std::vector<std::string> nvcc_flags;
    bool optimise = false;

    std::vector<std::string> arguments;
    trace::Limits limits;
    bool real_gpu = false;
    bool reads_our_input = false;
    bool echoes = false;
};

// Compiles the file, or takes it from the cache, runs it, and gives all that is known. A program that does not
// compile, crashes or meets a limit still gives a trace; Error is for a file that cannot be tried at all.
trace::Trace record(const Request& request);

}  // namespace structlab::toolchain
