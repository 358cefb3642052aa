#include "base/process.h"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <reproc++/reproc.hpp>
#include <thread>
#include <tuple>
#include <utility>

#include "base/cancellation.h"
#include "base/usage.h"

namespace structlab::base {
namespace {

using Clock = std::chrono::steady_clock;

constexpr reproc::milliseconds poll_interval{100};
constexpr std::chrono::microseconds time_to_exit{500};  // between closing its files and having a status
constexpr std::chrono::seconds time_to_wind_up{3};

// A program that is busy for this many times its processor time is stuck, however loaded the machine is.
constexpr int most_slowdown = 200;

std::map<std::string, std::string> environment_for(const Command& command) {
    std::map<std::string, std::string> variables;
    for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    for (const auto& [name, value] : command.environment) {
        if (value) variables[name] = *value;
        if (!value) variables.erase(name);
    }
    return variables;
}

// reproc closes every possible descriptor in the child, one at a time, and refuses where containers allow millions.
void cap_descriptors() {
    constexpr rlim_t enough = 1024;
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur <= enough) return;
    limit.rlim_cur = enough;
    setrlimit(RLIMIT_NOFILE, &limit);
}

class Running {
public:
    explicit Running(const Command& command) : command_(command) {
        cap_descriptors();
        const auto variables = environment_for(command);
        reproc::options options;
        options.env.behavior = reproc::env::empty;
        options.env.extra = variables;
        options.working_directory = command.folder.empty() ? nullptr : command.folder.c_str();
        options.redirect.in.type = command.reads_our_input ? reproc::redirect::parent : reproc::redirect::discard;
        if (!command.input.empty())
            options.redirect.in = {.type = reproc::redirect::path_, .path = command.input.c_str()};
        options.redirect.err.type = reproc::redirect::pipe;
        options.stop.first = {reproc::stop::wait, reproc::milliseconds(0)};
        if (const std::error_code error = process_.start(command.arguments, options)) {
            throw Error("cannot run " + command.arguments.front() + ": " + error.message());
        }
        if (command.time_limit.count() > 0) deadline_ = Clock::now() + command.time_limit;
    }

    ~Running() {
        if (!has_ended_ && kill(process_.pid().first, SIGKILL) == 0) reap(0);
    }

    Finished finish() {
        while (true) {
            if (Cancellable::token().stop_requested()) give_up();
            const auto [events, error] =
                process_.poll(reproc::event::out | reproc::event::err | reproc::event::exit, poll_interval);
            if ((events & reproc::event::out) != 0) read(reproc::stream::out, result_.output, stdout);
            if ((events & reproc::event::err) != 0) read(reproc::stream::err, result_.errors, stderr);
            const bool is_quiet = (events & (reproc::event::out | reproc::event::err)) == 0;
            if (has_ended_ && (is_quiet || result_.wrote_too_much)) break;
            if (has_ended_) continue;
            if (is_quiet) reap(WNOHANG);
            if (!has_ended_ && is_quiet && (events != 0 || error)) std::this_thread::sleep_for(time_to_exit);
            if (!has_ended_ && Clock::now() > deadline_ && is_stopping_) {
                stop(SIGKILL);
                reap(0);
                break;
            }
            if (has_ended_) continue;
            if (Clock::now() >= next_look_) look();
            result_.ran_out_of_time |= Clock::now() > deadline_;
            if (!is_stopping_ && (result_.ran_out_of_time || result_.ran_out_of_memory || result_.wrote_too_much)) {
                stop(result_.ran_out_of_memory ? SIGKILL : SIGTERM);
                is_stopping_ = true;
                deadline_ = Clock::now() + time_to_wind_up;
            }
        }
        show_status({});
        return std::move(result_);
    }

private:
    // Parents go first, so that none takes the end of a child for a result.
    [[noreturn]] void give_up() {
        for (const int process : has_ended_ ? std::vector<int>() : usage_of(process_.pid().first).processes)
            kill(process, SIGKILL);
        throw Error("cancelled");
    }

    // reproc would wait for a pipe to close, which a child that the program leaves behind holds open.
    void reap(int options) {
        int status = 0;
        has_ended_ = TEMP_FAILURE_RETRY(waitpid(process_.pid().first, &status, options)) != 0;
        if (has_ended_) result_.exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }

    // Looks are counted, and the clock is not read: time in which we were not running either is no one's fault.
    void look() {
        next_look_ = Clock::now() + poll_interval;
        if (command_.while_waiting) command_.while_waiting();
        if (command_.status && !is_in_a_line_) {
            // One that is not busy may be waiting for someone to type.
            const double used = usage_of(process_.pid().first).processor_seconds;
            show_status(std::exchange(used_, used) < used ? command_.status() : "");
        }
        if (!command_.allowance || is_stopping_) return;
        const Allowance& limits = *command_.allowance;
        const Usage usage = usage_of(process_.pid().first);
        (usage.is_busy ? busy_ : idle_) += poll_interval;
        // The extra second lets our runtime stop the program itself, and name the line.
        result_.ran_out_of_time = usage.processor_seconds > static_cast<double>(limits.processor_seconds + 1) ||
                                  idle_ > std::chrono::seconds(limits.waiting_seconds) ||
                                  busy_ > std::chrono::seconds(limits.processor_seconds * most_slowdown);
        result_.ran_out_of_memory = usage.memory_bytes > limits.memory_mebibytes << 20;
        result_.wrote_too_much |= limits.written_mebibytes != 0 && usage.written_bytes > limits.written_mebibytes << 20;
    }

    void show_status(std::string status) {
        // A line that wraps cannot be erased.
        if (winsize window{}; !status.empty() && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
            status.resize(std::min<std::size_t>(status.size(), window.ws_col - 1));
        if (status == shown_) return;
        std::fprintf(stderr, "\r%s\033[K", status.c_str());
        shown_ = std::move(status);
    }

    void stop(int signal) {
        std::vector<int> processes{process_.pid().first};
        if (command_.allowance) processes = usage_of(processes.front()).processes;
        // Bubblewrap would end at once and take the program with it, before that had finished its trace.
        if (signal == SIGTERM) processes = {processes.back()};
        for (const int process : processes) kill(process, signal);
    }

    void read(reproc::stream stream, std::string& kept, std::FILE* echo) {
        const auto [count, error] = process_.read(stream, buffer_.data(), buffer_.size());
        if (error) return;
        const std::size_t room = command_.output_limit - result_.output.size() - result_.errors.size();
        result_.wrote_too_much |= count > room;
        const std::string_view text(reinterpret_cast<const char*>(buffer_.data()), std::min(count, room));
        kept += text;
        if (!command_.echoes || text.empty()) return;
        show_status({});
        if (command_.status && isatty(fileno(echo)) != 0) is_in_a_line_ = text.back() != '\n';
        std::fwrite(text.data(), 1, text.size(), echo);
        std::fflush(echo);
    }

    const Command& command_;
    reproc::process process_;
    Finished result_;
    Clock::time_point deadline_ = Clock::time_point::max();
    Clock::time_point next_look_ = Clock::now() + poll_interval;
    reproc::milliseconds busy_{0};
    reproc::milliseconds idle_{0};
    bool is_stopping_ = false;
    bool has_ended_ = false;
    std::string shown_;
    double used_ = 0;            // processor seconds, at the last look
    bool is_in_a_line_ = false;  // of the program's own, which the status must not overwrite
    std::array<std::uint8_t, 1 << 16> buffer_{};
};

}  // namespace

Finished run_command(const Command& command) { return Running(command).finish(); }

}  // namespace structlab::base
