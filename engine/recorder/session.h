// The recorder's state inside the running program. It is made before the program's own constructors and never
// destroyed. Statements are followed on the main thread; other threads may call the runtime, one at a time.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "debuginfo/host_program.h"
#include "recorder/recorder.h"
#include "recorder/statements.h"
#include "trace/settings.h"

namespace structlab::recorder {

// Red zone after each heap block of the program's, in which an overrun is noticed and does no harm.
constexpr std::uint64_t heap_slack = 64;

// What the recorder needs of whichever device the program runs on.
class Device {
public:
    virtual ~Device() = default;
    virtual void interrupt() {}
    [[nodiscard]] virtual std::vector<trace::StepIndex> pending_work() const { return {}; }
    virtual void finish_work() {}
    virtual void program_ends() {}
};

struct Session {
    explicit Session(trace::Settings given);

    trace::Settings settings;
    trace::AddressMap addresses;
    debuginfo::FileClassifier classify;
    debuginfo::TypeTable types;
    debuginfo::HostProgram program;
    Recorder recorder;
    Statements statements;
    Device* device = nullptr;
    const trace::Call* current_call = nullptr;
    std::vector<trace::Touch> host_touches;
    bool work_is_pending = false;
    bool has_driver_threads = false;  // a runtime call may wait for them, so they must never wait for us
    std::atomic<int> stop_signal = 0;

    void record_fault(trace::Fault fault);
    void flush_host_touches();
    // Both end the process. `at` defaults to the host's current line.
    [[noreturn]] void stop(trace::EndKind kind, std::string detail, trace::Line at = {});
    [[noreturn]] void stop_for_signal(trace::Line at = {});
    [[noreturn]] void stop_for_memory(std::uint64_t wanted);
};

Session& session();

// The session, on the main thread and outside our own code; otherwise null, and hooks do nothing.
extern constinit thread_local Session* watching [[gnu::tls_model("initial-exec")]];
bool is_started();
bool is_inside();
bool is_main_thread();

// Held by all of our code that changes the session.
class Inside {
public:
    Inside();
    ~Inside();
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    // Whether no thread is inside, so that a signal handler may enter.
    static bool is_free();

private:
    Session* was_watching_;
};

void install_signal_handlers();

}  // namespace structlab::recorder
