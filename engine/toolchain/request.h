// What to compile and how to run it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/sandbox.h"
#include "trace/settings.h"
#include "trace/trace.h"

namespace structlab::toolchain {

// Another run of the user's own program, which may read what they can, and changes none of their files.
struct Trial {
    Sandbox sandbox = Sandbox::bubblewrap;  // never `none`
    // Compiled in place of these files, by their canonical paths. All the user's are here.
    std::map<std::filesystem::path, std::string> texts;
};

struct Request {
    std::filesystem::path file;  // a source, a folder of them, or an executable from `structlab build`
    std::vector<std::filesystem::path> more_files;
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
    std::optional<std::string> input;  // read in place of ours
    bool echoes = false;
    std::filesystem::path working_folder;  // if not ours
    std::filesystem::path counts_file;     // gets a trace::LaunchCounts for each launch; it must exist
    std::filesystem::path traffic_file;    // gets a trace::Traffic for each memory instruction; it must exist
    bool skips_kernels = false;
    trace::Keeping keeping = trace::Keeping::none;  // never of a stranger's program
    std::uint64_t kept_launch = 0;

    // For a stranger's files. They are compiled afresh, and can include only from library_folders and `own_folder`. The
    // program can open only what is in its working folder or, if it has none, the files that its arguments name.
    std::optional<Sandbox> sandbox;
    std::filesystem::path own_folder;  // canonical, with no links in it
    std::optional<Trial> trial;
};

// Compiles the files, or takes them from the cache, runs it, and gives all that is known. A program that does not
// compile, crashes or meets a limit still gives a trace; Error is for a file that cannot be tried at all.
trace::Trace record(const Request& request);

// The same in two parts, for a program that is run more than once.
class Executable {
public:
    explicit Executable(const Request& request);
    ~Executable();
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    [[nodiscard]] trace::Trace run(const std::vector<std::string>& arguments) const;
    // The request may differ from the one that built it in how the program is run.
    [[nodiscard]] trace::Trace run_as(const Request& request) const;

private:
    struct Built;
    std::unique_ptr<Built> built_;
};

}  // namespace structlab::toolchain
