#include "judge/stage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "analysis/inside/traffic.h"
#include "analysis/source/tokens.h"
#include "base/environment.h"
#include "toolchain/installation.h"
#include "toolchain/unit.h"

namespace structlab::judge {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t mebibytes_for_a_trial = 512;
constexpr std::uint64_t mebibytes_printed_by_a_program = 16;
constexpr std::uint64_t confined_compile_seconds = 60;
// A program may well wait for ever for kernels that do nothing.
constexpr std::uint64_t seconds_without_kernels = 2;
constexpr std::string_view name_of_leftover_main = "structlab_own_main";

// The names in `int main(`, from the last to the first.
std::vector<analysis::Token> mains_in(std::string_view text) {
    std::vector<analysis::Token> tokens = analysis::tokenise(text);
    std::erase_if(tokens, [](const analysis::Token& token) { return token.kind == analysis::TokenKind::comment; });
    std::vector<analysis::Token> mains;
    for (std::size_t at = tokens.size(); at-- > 2;) {
        const analysis::Token& type = tokens[at - 2];
        if (tokens[at] == "(" && tokens[at - 1] == "main" && (type == "int" || type == "void" || type == "auto"))
            mains.push_back(tokens[at - 1]);
    }
    return mains;
}

bool gives_main(const course::Exercise& exercise) {
    return !exercise.driver.empty() || std::ranges::any_of(exercise.given, [&](const fs::path& file) {
        return toolchain::language_of(file) && !mains_in(base::read_source(exercise.folder / file)).empty();
    });
}

void put(const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    base::write_file(file, text);
}

// The program may have left a link or a pipe under that name.
std::string left_in(const fs::path& file) {
    return fs::is_regular_file(fs::symlink_status(file)) ? base::read_file(file) : "";
}

// The file is the program's to spoil.
std::vector<trace::LaunchCounts> counts_in(const fs::path& file, const trace::Trace& run) {
    const std::string bytes = left_in(file);
    std::vector<trace::LaunchCounts> counts(bytes.size() / sizeof(trace::LaunchCounts));
    if (!counts.empty()) std::memcpy(static_cast<void*>(counts.data()), bytes.data(), std::span(counts).size_bytes());
    for (trace::LaunchCounts& each : counts) {
        for (trace::Line* at : {&each.at, &each.kernel, &each.global_loads.most_at, &each.global_stores.most_at,
                                &each.global_atomics.most_at}) {
            if (at->file >= run.sources.size()) *at = {};
        }
    }
    return counts;
}

toolchain::Request request_for(const course::Exercise& exercise, const course::Attempt& attempt) {
    toolchain::Request request{.file = exercise.files.front(),
                               .shown_as = attempt.shown_as.empty() ? attempt.file.string() : attempt.shown_as,
                               .driver = exercise.driver,
                               .nvcc_flags = exercise.lab.flags,
                               .real_gpu = attempt.real_gpu,
                               .sandbox = attempt.sandbox};
    for (const fs::path& parent : {exercise.folder.parent_path(), toolchain::data_folder() / "exercises"}) {
        if (fs::exists(parent / "support")) request.library_folders.push_back(fs::canonical(parent / "support"));
    }
    // The same for a student's own check as for grading, so that the two agree.
    request.limits.seconds = exercise.lab.seconds;
    request.limits.memory_mebibytes = mebibytes_for_a_trial;
    request.limits.output_mebibytes = exercise.driver.empty() ? mebibytes_printed_by_a_program : 1;
    if (attempt.sandbox) request.limits.compile_seconds = confined_compile_seconds;
    return request;
}

// While it lasts, relative paths start there. The compiler's messages then name files as the answer does.
class Visit {
public:
    explicit Visit(const fs::path& folder) { fs::current_path(folder); }
    ~Visit() {
        std::error_code ignored;
        fs::current_path(before_, ignored);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

private:
    fs::path before_ = fs::current_path();
};

}  // namespace

StagedProgram::StagedProgram(const course::Exercise& exercise, const course::Attempt& attempt)
    : files(course::files_of_answer(exercise, attempt.file)),
      exercise_(exercise),
      request_(request_for(exercise, attempt)) {
    shown_as_ = request_.shown_as;
    for (const fs::path& given : exercise.given) {
        const fs::path copy = attempt.file.parent_path() / given;
        if (toolchain::language_of(given) && fs::is_regular_file(copy) &&
            base::read_source(copy) != base::read_source(exercise.folder / given))
            notes.push_back(fmt::format("{} is given, so your changes to it were not used.", given.string()));
    }
    // The cache of compiled files goes by their folder, so that stays the same unless they are a stranger's.
    const fs::path parent = attempt.sandbox ? scratch_.path() : base::cache_folder() / "answers";
    fs::create_directories(parent);
    const base::FileLock lock(parent / (exercise.id + ".lock"));
    const fs::path folder = fs::canonical(parent) / (exercise.id + ".files");
    fs::remove_all(folder);
    write_files(folder);
    if (attempt.sandbox) request_.own_folder = folder;
    const Visit visit(folder);
    executable_ = std::make_unique<toolchain::Executable>(request_);
}

void StagedProgram::write_files(const fs::path& folder) {
    course::AnswerFiles all = files;
    const bool has_main = gives_main(exercise_);
    for (auto& [path, text] : all) {
        for (const analysis::Token& name : has_main ? mains_in(files[path]) : std::vector<analysis::Token>()) {
            text.replace(name.text.data() - files[path].data(), name.text.size(), name_of_leftover_main);
            line_of_own_main_ = std::min(line_of_own_main_, name.line);
            notes.push_back(
                fmt::format("Your own main, at line {} of {}, was set aside: the exercise has one of its own.",
                            name.line, (path == request_.file ? shown_as_.filename() : path).string()));
        }
    }
    for (const auto* list : {&exercise_.files, &exercise_.given}) {
        for (const fs::path& path : *list) {
            if (!all.contains(path)) all[path] = base::read_file(exercise_.folder / path);
        }
    }
    for (const auto& [path, text] : all) {
        put(folder / path, text);
        if (!toolchain::language_of(path) || path == request_.file) continue;
        request_.more_files.push_back(path);
        if (path.has_parent_path()) request_.include_folders = {"."};
    }
}

void StagedProgram::restore_sources(trace::Trace& run) const {
    run.sources.front().text = files.at(exercise_.files.front());
    for (std::size_t index = 1; index < run.sources.size(); ++index) {
        trace::Source& source = run.sources[index];
        const fs::path path = source.name;
        if (source.is_given) continue;
        if (path.is_absolute() || *path.begin() == "..") {  // which grading could not have read
            run.build = trace::BuildStatus::compile_error;
            run.diagnostics = {{true, {}, "it includes " + source.name + ", which is not in the answer's own folder"}};
            run.events.clear();
            return;
        }
        source.is_given = std::ranges::count(exercise_.given, path) > 0;
        if (files.contains(path)) source.text = files.at(path);
        source.name = shown_as_.parent_path() / path;
    }
    // Only a real main may leave out its return.
    std::erase_if(run.diagnostics, [&](const trace::Diagnostic& each) {
        const auto says = [&](std::string_view words) { return each.message.find(words) != std::string::npos; };
        return !each.is_error && each.at.line >= line_of_own_main_ &&
               (says(name_of_leftover_main) || says("-Wreturn-type"));
    });
}

Ran StagedProgram::run(const Setup& setup, const RunOptions& options) const {
    const fs::path folder = scratch_.path() / "run";
    fs::remove_all(folder);
    fs::create_directory(folder);
    for (const fs::path& file : setup.data) put(folder / file, base::read_file(exercise_.folder / file));
    toolchain::Request request = request_;
    request.real_gpu = options.real_gpu;
    request.skips_kernels = options.skips_kernels;
    if (options.real_gpu) request.limits.seconds = trace::Limits().seconds;
    if (options.skips_kernels) request.limits.seconds = seconds_without_kernels;
    if (options.counts) base::write_file(request.counts_file = scratch_.path() / "counts", "");
    if (options.counts_traffic) base::write_file(request.traffic_file = scratch_.path() / "traffic", "");
    if (!request.sandbox) request.keeping = options.keeping;
    const bool has_driver = !exercise_.driver.empty();
    if (!has_driver || !setup.data.empty() || !request.sandbox) request.working_folder = folder;
    if (has_driver) {
        request.arguments = {folder / "inputs", folder / "results"};
        base::write_file(folder / "inputs", setup.input);
        base::write_file(folder / "results", "");
    } else {
        request.arguments = setup.arguments;
        request.input = setup.input;
    }
    Ran ran{executable_->run_as(request)};
    restore_sources(ran.trace);
    const fs::path file = has_driver ? "results" : exercise_.lab.result_file;
    ran.results = file.empty() ? ran.trace.standard_output : left_in(folder / file);
    if (options.counts) ran.counts = counts_in(request.counts_file, ran.trace);
    if (options.counts_traffic) ran.traffic = analysis::traffic_in(left_in(request.traffic_file), ran.trace);
    return ran;
}

}  // namespace structlab::judge
