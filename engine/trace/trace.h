// Everything known about one run, and its file format (docs/formats.md).
#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "trace/events.h"

namespace structlab::trace {

constexpr int format_version = 2;

struct Source {
    std::string name;  // as the user would write it
    std::string text;
    bool is_given = false;  // an exercise's driver: shown, but not the student's to change
};

// Marks the use of something that CUDA has removed, and that the build then supplied.
constexpr const char* removed_name_tag = "removed-name";

struct Diagnostic {
    bool is_error = false;
    std::string number;  // nvcc's own, where it gives one, or `removed_name_tag`
    std::string message;
    Line at;
    std::vector<Line> related;
};

enum class BuildStatus : std::uint8_t { built, compile_error, unsupported, limit };

struct Header {
    std::vector<Source> sources;
    BuildStatus build = BuildStatus::built;
    std::vector<Diagnostic> diagnostics;
    std::string compiler_output;
    std::string device = "virtual";  // or the name of a real GPU
    int exit_code = 0;
    std::string standard_output;
    std::string standard_error;
    std::string virtual_run;  // for a real GPU: the whole trace of the same program on the virtual device
};

struct BlockRecord;

struct Trace : Header {
    std::vector<Event> events;
    std::vector<std::shared_ptr<const BlockRecord>> blocks;
    // A scratch folder from which launches can be run again. It lasts as long as this, and no file holds it.
    std::shared_ptr<const std::filesystem::path> journal;
    bool cut_off = false;           // the file ended early; the events before that are sound
    bool has_fixed_limits = false;  // as in an exercise; whoever analyses it says so, and no file does
};

// Its message is for the user.
struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// One line of the file, with its newline.
std::string encode(const Event& event);
// Appends the lines that are whole. False if the last one was not.
bool read_events(std::istream& input, Trace& trace, int version = format_version);

void write(const Trace& trace, std::ostream& output);
// A trace that this returns has no reference out of range and no type that contains itself.
Trace read(std::istream& input);
void validate(const Trace& trace);
void validate_types(const std::vector<Type>& types, const std::vector<Source>& sources);

void save(const Trace& trace, const std::filesystem::path& path);
Trace load(const std::filesystem::path& path);

}  // namespace structlab::trace
