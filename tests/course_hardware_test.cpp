// The course's programs against what an H100 did with them. tests/hardware/README.md describes the records.
#include <algorithm>
#include <map>

#include "course/course.h"
#include "tests/support/bundle.h"

namespace structlab::tests {
namespace {

// What follows each line that starts with the marker, by the rest of that line.
std::map<std::string, std::string> sections(const std::string& text, const std::string& marker) {
    std::map<std::string, std::string> found;
    for (const std::string& part : split(text, marker)) {
        const std::size_t end = part.find('\n');
        found[part.substr(0, end)] = part.substr(end + 1);
    }
    return found;
}

std::map<std::string, std::string> records_in(const std::string& file) {
    return sections(read_file(root() / "tests/hardware" / file), "## ");
}

std::string entry(const std::string& record, const std::string& key) {
    const std::vector<std::string> lines = split(record, "\n");
    const auto found =
        std::ranges::find_if(lines, [&](const std::string& line) { return line.starts_with(key + ":"); });
    INFO("the record needs a line for " << key);
    REQUIRE(found != lines.end());
    return found->substr(std::min(key.size() + 2, found->size()));
}

std::string checksum(const std::vector<std::string>& files) {
    std::vector<std::string> arguments{"sh", "-c", "cat \"$@\" | cksum", "sh"};
    arguments.insert(arguments.end(), files.begin(), files.end());
    return split(base::run_command({.arguments = arguments}).output, "\n").at(0);
}

std::string transcript(const trace::Trace& run) {
    if (run.build == trace::BuildStatus::compile_error) return "does not compile\n";
    return run.standard_output + "exit " + std::to_string(run.exit_code) + "\n";
}

void check_record(const toolchain::Request& request, const std::string& finding, const std::string& record, bool runs) {
    INFO(request.file << ": if it has changed, record it again with tests/hardware/record-lessons");
    CHECK(entry(record, "source") == checksum({request.file}));
    // The leak check counts a __managed__ variable, which nothing can free.
    if (finding.empty() && read_file(request.file).find("__managed__") == std::string::npos)
        CHECK(entry(record, "memcheck") == "0 errors");
    if (!runs) return;
    const std::string ours = transcript(toolchain::record(request));
    const std::string theirs = record.substr(0, std::min(record.find("memcheck: "), record.find("source: ")));
    // What these print depends on who comes first, or on what was in memory before.
    const bool may_differ = finding == "stream-race" || finding == "data-race" || finding == "unwritten-data";
    const auto compared = [&](const std::string& text) { return may_differ ? text.substr(text.rfind("exit ")) : text; };
    CHECK(compared(ours) == compared(theirs));
}

void replay_trial(Bundle& solutions, std::size_t index, const std::string& record) {
    const ScratchFolder scratch;
    const fs::path inputs = scratch.path() / "inputs";
    const fs::path results = scratch.path() / "results";
    write_file(inputs, entry(record, "inputs"));
    const auto run = solutions.analyse(index, {inputs, results});
    INFO(complaints(*run) << run->trace.compiler_output);
    CHECK(run->trace.exit_code == 0);
    // The values alone: where each lay differs from run to run.
    std::string values;
    for (const std::string& line : split(read_file(results), "\n")) values += line.substr(0, line.find('@')) + "\n";
    write_file(results, values);
    CHECK(checksum({results}) == entry(record, "results"));
    const auto failed = std::ranges::count_if(run->model.calls, [](const auto& call) { return call->failed(); });
    CHECK(entry(record, "memcheck") == "exit 0, 0 errors, " + std::to_string(failed) + " failed calls, right");
    CHECK(entry(record, "initcheck") == "exit 0, 0 errors, 0 failed calls, right");
}

}  // namespace

TEST_CASE("Every lesson's programs are the ones that an H100 ran, and print the same", "[hardware][records]") {
    auto records = records_in("lessons.h100.txt");
    const course::Course course = course::load_course(root());
    std::size_t programs = 0;
    for (const course::Lesson& lesson : course.lessons) {
        const auto check = [&](const toolchain::Request& request, const std::string& finding, bool runs) {
            check_record(request, finding, records[request.file.lexically_relative(root())], runs);
            ++programs;
        };
        check(lesson.request(false), lesson.finding, true);
        check(lesson.request(true), "", true);
        for (const course::OtherFix& other : lesson.other_fixes)
            check(lesson.request(other), other.finding, wants_all_tests());
    }
    CHECK(records.size() == programs);
}

TEST_CASE("Every solution ran cleanly on an H100, with the virtual device's results", "[hardware][records]") {
    auto records = records_in("solutions.h100.txt");
    const course::Course course = course::load_course(root());
    CHECK(records.size() == course.exercises.size());
    std::vector<std::vector<fs::path>> programs;
    programs.reserve(course.exercises.size());
    for (const course::Exercise& exercise : course.exercises) programs.push_back({exercise.solution, exercise.driver});
    Bundle solutions(programs, {.library_folders = {fs::canonical(root() / "exercises/support")}});
    for (const course::Exercise& exercise : course.exercises) {
        INFO(exercise.id << ": if it has changed, record it again with tests/hardware/record-solutions");
        const std::string& record = records[exercise.id];
        CHECK(entry(record, "source") == checksum({exercise.solution, exercise.driver}));
        const auto trials = sections(record.substr(record.find('\n') + 1), "# ");
        CHECK(!trials.empty());
        for (const auto& [size, trial] : trials) {
            INFO(size);
            replay_trial(solutions, &exercise - course.exercises.data(), trial);
        }
    }
}

TEST_CASE("The variations that lessons speak of do what they did on an H100", "[hardware][records]") {
    toolchain::Request request{.file = root() / "tests/hardware/claims.cu",
                               .nvcc_flags = {"--extended-lambda", "-std=c++20", "--expt-relaxed-constexpr"}};
    auto records = records_in("claims.h100.txt");
    const std::vector<std::string> names = split(toolchain::record(request).standard_output, "\n");
    CHECK(names.size() == records.size());
    for (const std::string& name : names) {
        INFO(name);
        request.arguments = {name};
        const std::string ours = transcript(toolchain::record(request));
        // Allocations have gaps between them here, so the stray copy is refused instead of reaching a neighbour.
        if (name == "scaled_offset") {
            CHECK_THAT(ours, ContainsSubstring("cudaErrorInvalidValue\nfetch(d_swell) == swell[0] = 1"));
        } else {
            CHECK(ours == records[name]);
        }
    }
}

}  // namespace structlab::tests
