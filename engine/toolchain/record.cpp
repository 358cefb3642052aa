// From a request to a trace: the build, the run, and what the runtime inside it wrote.
#include <fmt/format.h>
#include <sys/personality.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/environment.h"
#include "base/files.h"
#include "base/process.h"
#include "toolchain/installation.h"
#include "toolchain/program.h"
#include "toolchain/progress_file.h"
#include "toolchain/replay.h"
#include "toolchain/trial.h"

namespace structlab::toolchain {
namespace {

namespace fs = std::filesystem;
using trace::BuildStatus;
using trace::EndKind;

// A program that sleeps or waits uses no processor time, so the clock is the backstop.
constexpr std::uint64_t clock_seconds_per_second = 5;

// How the sandbox ended the program, if it did.
std::optional<trace::End> confined_ending(const Request& request, const base::Finished& finished) {
    if (finished.ran_out_of_memory)
        return trace::End{EndKind::limit,
                          fmt::format("The program used more than {} MiB of memory", request.limits.memory_mebibytes)};
    if (finished.ran_out_of_time)
        return trace::End{EndKind::limit, fmt::format("The program was still running, or waiting, after {} seconds",
                                                      request.limits.seconds)};
    if (finished.exit_code == 128 + SIGXFSZ)
        return trace::End{EndKind::limit,
                          fmt::format("The program wrote more than {} MiB to a file", Confinement{}.file_mebibytes)};
    if (finished.exit_code == 128 + SIGSYS)
        return trace::End{EndKind::unsupported, "starting a thread or another process in the grading sandbox"};
    if (finished.exit_code == 128 + SIGKILL)
        throw base::Error("the program was killed, perhaps because the machine ran out of memory");
    return std::nullopt;
}

base::Finished run_in_sandbox(const Request& request, const trace::Settings& settings, base::Command command) {
    base::write_file(settings.events_path, "");
    if (command.folder.empty()) command.folder = "/";
    Confinement confinement{
        .sandbox = *request.sandbox,
        .readable = {command.arguments.front(), settings.files_path},
        .writable = {request.arguments.begin(), request.arguments.end()},
        .allowance = {request.limits.seconds, request.limits.seconds, request.limits.memory_mebibytes}};
    if (!request.working_folder.empty()) {
        confinement.writable = {request.working_folder};
        confinement.allowance.written_mebibytes = 4 * confinement.file_mebibytes;
    }
    for (const std::string& path : {settings.counts_path, settings.traffic_path, settings.journal_path}) {
        if (!path.empty()) confinement.writable.emplace_back(path);
    }
    confinement.writable.emplace_back(settings.events_path);
    return run_confined(std::move(command), confinement);
}

// Every run ends in one End event, also when the program could not write it.
void settle_ending(const Request& request, const base::Finished& finished, trace::Trace& run) {
    const auto is_end = [](const trace::Event& event) { return std::holds_alternative<trace::End>(event); };
    auto found = std::ranges::find_if(run.events, is_end);
    if (found == run.events.end()) {
        run.events.emplace_back(trace::Step{.kind = trace::StepKind::end});
        const bool was_killed = finished.exit_code > 128 && finished.exit_code < 160;
        run.events.emplace_back(trace::End{
            was_killed ? EndKind::signal : EndKind::exited, was_killed ? strsignal(finished.exit_code - 128) : "", {}});
        found = run.events.end() - 1;
    }
    auto& end = std::get<trace::End>(*found);
    if (finished.wrote_too_much) {
        end = {EndKind::limit,
               fmt::format("The program wrote more than {} MiB of output", request.limits.output_mebibytes), end.at,
               "--output-limit"};
    } else if (std::optional<trace::End> stopped =
                   request.sandbox || request.trial ? confined_ending(request, finished) : std::nullopt) {
        end = {stopped->kind, stopped->detail, end.at};
    } else if (finished.ran_out_of_time) {
        end = {EndKind::limit,
               fmt::format("The program was still running, or waiting, after {} seconds",
                           request.limits.seconds * clock_seconds_per_second),
               end.at, fmt::format("{} times --time-limit", clock_seconds_per_second)};
    } else if (end.kind == EndKind::rejected) {
        run.build = BuildStatus::compile_error;
        run.diagnostics.push_back({true, {}, end.detail, end.at, {}});
        run.events.clear();
    }
}

void execute(const Request& request, const fs::path& folder, const Program& program, trace::Trace& run) {
    trace::Settings settings{.events_path = folder / "events", .files_path = folder / "files"};
    base::write_file(settings.files_path, program.files.encode());
    settings.limits = request.limits;
    settings.counts_path = request.counts_file;
    settings.traffic_path = request.traffic_file;
    if (request.keeping != trace::Keeping::none && !request.real_gpu && !request.trial) {
        run.journal = new_journal(program.files);
        settings.journal_path = journal_file(*run.journal);
        settings.keeping = request.keeping;
        settings.kept_launch = request.kept_launch;
    }
    settings.skips_kernels = request.skips_kernels;
    settings.line_buffered = request.echoes && isatty(STDOUT_FILENO) != 0;
    settings.may_start_threads = !request.sandbox;
    settings.real_runtime = cuda_runtime_library();
    base::Command command{.arguments = {program.executable},
                          .folder = request.working_folder,
                          .output_limit = request.limits.output_mebibytes << 20,
                          .reads_our_input = request.reads_our_input,
                          .echoes = request.echoes};
    command.arguments.insert(command.arguments.end(), request.arguments.begin(), request.arguments.end());
    if (request.input) {
        command.input = folder / "input";
        base::write_file(command.input, *request.input);
    }
    const bool waits_for_a_person = request.reads_our_input && !request.input && isatty(STDIN_FILENO) != 0;
    if (!waits_for_a_person)
        command.time_limit = std::chrono::seconds(request.limits.seconds * clock_seconds_per_second);
    const char* library_path = std::getenv("LD_LIBRARY_PATH");
    command.environment["LD_LIBRARY_PATH"] =
        runtime_folder(request.real_gpu).string() + (library_path != nullptr ? std::string(":") + library_path : "");
    if (!request.sandbox && !request.trial && isatty(STDERR_FILENO) != 0) {
        settings.progress_path = folder / "progress";
        command.status = [file = ProgressFile(settings.progress_path)] { return file.status(); };
    }
    command.environment[trace::settings_variable] = trace::encode(settings);
    personality(ADDR_NO_RANDOMIZE);  // the same host addresses every time, where the system allows it
    fs::remove(settings.events_path);
    base::Finished finished = request.trial     ? run_trial(request, settings.events_path, command)
                              : request.sandbox ? run_in_sandbox(request, settings, command)
                                                : base::run_command(command);
    std::ifstream events(settings.events_path, std::ios::binary);
    constexpr int loader_failed = 127;
    if (!events || (finished.exit_code == loader_failed && fs::is_empty(settings.events_path)))
        throw base::Error("the compiled program could not start: " + finished.errors);
    trace::read_events(events, run);
    run.exit_code = finished.exit_code;
    settle_ending(request, finished, run);
    run.standard_output = std::move(finished.output);
    run.standard_error = std::move(finished.errors);
}

// The card goes last, so that any file that the program writes is the card's.
void execute_on_both(Request request, const fs::path& folder, const Program& program, trace::Trace& run) {
    Request quiet = request;
    quiet.real_gpu = quiet.echoes = quiet.reads_our_input = false;
    trace::Trace simulated = run;
    execute(quiet, folder, program, simulated);
    if (simulated.build != BuildStatus::built) {
        run = std::move(simulated);
        return;
    }
    request.limits.memory_mebibytes = 1 << 30;  // the driver maps far more than it uses
    execute(request, folder, program, run);
    for (const trace::Event& event : run.events) {
        const auto* gpu = std::get_if<trace::Gpu>(&event);
        if (gpu != nullptr && !gpu->problem.empty())
            throw base::Error("--gpu needs an NVIDIA GPU and a driver for CUDA 13, but " + gpu->problem +
                              ". Without --gpu, the virtual device runs the program.");
        if (gpu != nullptr) run.device = gpu->name;
    }
    std::ostringstream text;
    trace::write(simulated, text);
    run.virtual_run = std::move(text).str();
}

}  // namespace

struct Executable::Built {
    Request request;
    base::ScratchFolder scratch;
    Program program;
};

Executable::Executable(const Request& request) : built_(std::make_unique<Built>()) {
    built_->request = request;
    built_->program = make_program(request, built_->scratch.path());
}

Executable::~Executable() = default;

trace::Trace Executable::run(const std::vector<std::string>& arguments) const {
    Request request = built_->request;
    request.arguments = arguments;
    return run_as(request);
}

trace::Trace Executable::run_as(const Request& request) const {
    trace::Trace run{built_->program.header};
    if (run.build == BuildStatus::built && request.real_gpu) {
        execute_on_both(request, built_->scratch.path(), built_->program, run);
    } else if (run.build == BuildStatus::built) {
        execute(request, built_->scratch.path(), built_->program, run);
    }
    trace::validate(run);
    return run;
}

trace::Trace record(const Request& request) { return Executable(request).run(request.arguments); }

}  // namespace structlab::toolchain
