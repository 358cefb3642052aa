#include "recorder/session.h"

#include <fmt/format.h>
#include <link.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <span>
#include <utility>

namespace structlab::recorder {
namespace {

constexpr int stopped_exit_code = 125;

constinit std::mutex mutex;
constinit Session* the_session = nullptr;
constinit std::uint64_t load_bias = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local int depth_inside = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool on_main_thread = false;

trace::AddressMap map_host_addresses() {
    trace::AddressMap map;
    const auto read_executable = [](dl_phdr_info* info, std::size_t, void* data) {
        auto& found = *static_cast<trace::AddressMap*>(data);
        load_bias = info->dlpi_addr;
        for (const Elf64_Phdr& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
            if (segment.p_type != PT_LOAD) continue;
            const std::uint64_t start = load_bias + segment.p_vaddr;
            if ((segment.p_flags & PF_X) != 0) found.host_code = {start, start + segment.p_memsz};
        }
        return 1;
    };
    dl_iterate_phdr(read_executable, &map);
    pthread_attr_t attributes;
    void* stack = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack, &size);
        pthread_attr_destroy(&attributes);
    }
    const std::uint64_t top = reinterpret_cast<std::uint64_t>(stack) + size;
    map.host_stack = {top - std::min<std::uint64_t>(size, 1ULL << 32), top};
    return map;
}

void apply_limits(const trace::Settings& settings) {
    const trace::Limits& limits = settings.limits;
    const rlimit data{limits.memory_mebibytes << 20, limits.memory_mebibytes << 20};
    const rlimit core{0, 0};
    apply_time_limit(settings);
    setrlimit(RLIMIT_DATA, &data);
    setrlimit(RLIMIT_CORE, &core);
}

void start_session() {
    const Inside inside;
    const char* text = std::getenv(trace::settings_variable);
    the_session = new Session(text != nullptr ? trace::decode_settings(text) : trace::Settings{});
    Session& made = *the_session;
    if (text != nullptr) apply_limits(made.settings);
    unsetenv(trace::settings_variable);
    if (made.settings.line_buffered) std::setvbuf(stdout, nullptr, _IOLBF, 0);
    install_signal_handlers();
    pthread_atfork(nullptr, nullptr, [] { the_session->recorder.stop_writing(); });
    made.recorder.open({.kind = trace::StepKind::start});
    made.recorder.emit(made.addresses);
    for (const debuginfo::Variable& variable : made.program.globals()) {
        made.recorder.create({.storage = trace::Storage::host_global,
                              .address = variable.offset,
                              .size = variable.size,
                              .name = variable.name,
                              .type = variable.type,
                              .at = variable.declared},
                             reinterpret_cast<const void*>(variable.offset));
    }
    made.recorder.flush();
    on_main_thread = true;
}

// The program needs this library, so this runs after the program's own destructors.
[[gnu::destructor]] void end_session() {
    if (the_session == nullptr) return;
    const Inside inside;
    Session& ending = *the_session;
    ending.statements.settle();
    if (is_main_thread()) ending.reads.write_all();
    ending.flush_host_touches();
    if (ending.device != nullptr) ending.device->program_ends();
    ending.recorder.large_arrays.finish_all();
    ending.recorder.open(ending.statements.step_here(trace::StepKind::end));
    ending.recorder.emit_always(trace::End{});
    ending.recorder.flush();
    ending.recorder.stop_writing();
}

}  // namespace

constinit thread_local Session* watching = nullptr;

Session::Session(trace::Settings given)
    : settings(std::move(given)),
      addresses(map_host_addresses()),
      classify([files = trace::FileTable(settings.files_path)](const std::string& name) { return files.find(name); }),
      program(load_bias, types, classify),
      recorder(settings, types),
      spots({addresses.host_code[0], addresses.host_code[1] - addresses.host_code[0]}),
      reads(recorder, types),
      statements(recorder, reads, spots, program, addresses, settings.limits.steps_per_line) {
    // With nothing to record, only memory that the host shares with the device needs the hooks.
    if (recorder.is_writing()) spots.follow();
    recorder.after_start = [this](const Tracked& object) {
        if (object.birth.storage != trace::Storage::stack)
            spots.revoke_in({object.address, object.live_size + heap_slack});
    };
    recorder.before_end = [this](const Tracked& object) {
        if (object.birth.storage != trace::Storage::stack) spots.revoke_in({object.address, object.live_size});
        if (object.was_read && is_main_thread()) reads.object_ends(object, statements.is_settled(object));
    };
}

Session& session() {
    if (the_session == nullptr) {
        start_session();
        if (depth_inside == 0) watching = the_session;
    }
    return *the_session;
}

bool is_started() { return the_session != nullptr; }
bool is_inside() { return depth_inside > 0; }
bool is_main_thread() { return on_main_thread; }

Inside::Inside() : was_watching_(std::exchange(watching, nullptr)) {
    if (depth_inside++ == 0) mutex.lock();
    if (was_watching_ != nullptr) was_watching_->spots.set_inside(true);
}

Inside::~Inside() {
    if (depth_inside == 1 && the_session != nullptr && the_session->stop_signal != 0) the_session->stop_for_signal();
    if (was_watching_ != nullptr) was_watching_->spots.set_inside(false);
    if (depth_inside == 1) mutex.unlock();
    --depth_inside;
    watching = was_watching_;
}

Undisturbed::Undisturbed() { ++depth_inside; }

Undisturbed::~Undisturbed() {
    if (--depth_inside == 0 && the_session != nullptr && the_session->stop_signal != 0) const Inside stops_as_it_ends;
}

void stay_inside() { depth_inside = 1; }

Outside::Outside() : depth_(std::exchange(depth_inside, 0)) { mutex.unlock(); }

Outside::~Outside() {
    mutex.lock();
    depth_inside = depth_;
}

bool Inside::is_free() { return depth_inside == 0 && std::unique_lock(mutex, std::try_to_lock).owns_lock(); }

void Session::record_fault(trace::Fault fault) {
    for (const trace::Hop& hop : fault.walk) recorder.glimpse(hop.holder);
    recorder.glimpse(fault.address);
    if (fault.object == 0) fault.object = recorder.announce(fault.address);
    recorder.emit_always(fault);
    recorder.flush();
}

void Session::flush_host_touches() {
    trace::Step step;
    for (auto& [touch, bytes] : host_touches) {
        static_cast<trace::Footprint&>(touch) = bytes.finish();
        if (std::exchange(step.at, touch.at) != touch.at) recorder.open(step);
        if (device != nullptr) touch.unordered = device->unwaited_work();
        recorder.emit_always(touch);
    }
    host_touches.clear();
}

void Session::stop(trace::End end) {
    flush_host_touches();
    trace::Step step = statements.step_here(trace::StepKind::end);
    if (end.at) step.at = end.at;
    end.at = step.at;
    recorder.open(step);
    if (settings.events_path.empty()) {
        std::fflush(stdout);
        fmt::print(stderr, "structlab: {}{}. `structlab explain PROGRAM` gives the line.\n",
                   end.kind == trace::EndKind::unsupported ? "the virtual device does not support " : "", end.detail);
    }
    recorder.emit_always(end);
    recorder.flush();
    if (stop_signal != SIGTERM) std::fflush(stdout);
    _exit(stopped_exit_code);
}

void Session::stop_for_signal(trace::Line at) {
    if (stop_signal != SIGXCPU) stop(trace::EndKind::limit, "The program was stopped from outside", at);
    const std::uint64_t seconds = settings.limits.seconds;
    spent.total = milliseconds(time.now());
    spent.latest = spent.total - std::min(spent.total, milliseconds(latest_began));
    stop({trace::EndKind::limit,
          fmt::format("{} still running after {} second{} of processor time", at ? "A kernel was" : "The program was",
                      seconds, seconds == 1 ? "" : "s"),
          at, "--time-limit", spent});
}

void Session::stop_for_memory(std::uint64_t wanted) {
    stop({trace::EndKind::limit,
          fmt::format("The program {} than the limit of {} MiB allows",
                      wanted != 0 ? fmt::format("asked for {} bytes, which is more", wanted) : "needs more memory",
                      settings.limits.memory_mebibytes),
          {},
          "--memory-limit"});
}

}  // namespace structlab::recorder
