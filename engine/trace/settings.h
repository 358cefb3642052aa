// What the tool tells the runtime inside the program, through one environment variable.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace structlab::trace {

constexpr const char* settings_variable = "STRUCTLAB_RECORDING";

// For a run that is to be viewed or saved. One object may take an eighth of it.
constexpr std::uint64_t usual_array_mebibytes = 16;
constexpr std::uint64_t largest_arrays_in_limit = 8;

struct Limits {
    std::uint64_t seconds = 30;  // of processor time, so that load on the machine changes nothing
    std::uint64_t memory_mebibytes = 4096;
    std::uint64_t output_mebibytes = 16;
    std::uint64_t trace_mebibytes = 32;
    std::uint64_t array_mebibytes = 0;  // for Contents events, which do not count towards the trace's limit
    std::uint64_t steps_per_line = 256;
    std::uint64_t compile_seconds = 300;
};

// The launches that can be run again afterwards, to look inside them.
enum class Keeping : std::uint8_t {
    none,
    suspects,  // those that may go wrong, as far as that costs little
    all,
    one
};

// Which of Trace::sources a file is, by the whole path under which a compiler knew it.
class FileTable {
public:
    FileTable() = default;
    // Reads what `encode` gave from a file. With no such file, no source is the user's.
    explicit FileTable(const std::string& path);

    void add(const std::string& name, std::uint32_t source);
    // Nothing for a library's file.
    [[nodiscard]] std::optional<std::uint32_t> find(const std::string& name) const;
    [[nodiscard]] std::string encode() const;

private:
    std::map<std::string, std::uint32_t> sources_;
};

// A program that is started by itself has the defaults, and no paths.
struct Settings {
    std::string events_path;
    std::string files_path;     // of a FileTable
    std::string progress_path;  // if someone is watching
    std::string counts_path;    // if each launch's LaunchCounts are wanted
    std::string traffic_path;   // if each instruction's Traffic is wanted
    std::string journal_path;
    Keeping keeping = Keeping::none;
    std::uint64_t kept_launch = 0;  // with Keeping::one, counted from 1
    Limits limits;
    bool skips_kernels = false;
    bool line_buffered = false;
    bool may_start_threads = true;
    std::string real_runtime;  // NVIDIA's libcudart, for a run on a real GPU
};

std::string encode(const Settings& settings);
Settings decode_settings(const std::string& text);

}  // namespace structlab::trace
