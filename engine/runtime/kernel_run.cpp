#include "runtime/kernel_run.h"

#include <malloc.h>

#include <cstdio>

#include "device/observer.h"
#include "runtime/counted_launch.h"
#include "runtime/kernel_record.h"

namespace structlab::runtime {
namespace {

using trace::FaultKind;

constexpr std::uint64_t least_race_budget = 32 << 20;

// An H100 checks the alignment before the mapping. The value of a never-set pointer is our filler, and says nothing.
bool is_misaligned_too(const device::Fault& fault) {
    const std::uint64_t address = fault.address;
    return fault.kind == FaultKind::unmapped && fault.size != 0 && address % fault.size != 0 &&
           address >> 56 != trace::unwritten_byte;
}

cudaError_t status_after(const device::Fault& fault) {
    if (is_misaligned_too(fault)) return cudaErrorMisalignedAddress;
    switch (fault.kind) {
        case FaultKind::misaligned: return cudaErrorMisalignedAddress;
        case FaultKind::read_only: return cudaErrorInvalidAddressSpace;
        case FaultKind::bad_call: return cudaErrorInvalidPc;
        case FaultKind::assertion: return cudaErrorAssert;
        case FaultKind::trap:
        case FaultKind::no_grid_barrier: return cudaErrorLaunchFailure;
        case FaultKind::deadlock: return cudaErrorLaunchTimeout;
        default: return cudaErrorIllegalAddress;
    }
}

// Counted in 32 bits, which hold the default limit. mallinfo2 would need glibc 2.33.
std::uint64_t host_heap_bytes() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    const struct mallinfo heap = mallinfo();
#pragma GCC diagnostic pop
    return std::uint64_t{static_cast<unsigned>(heap.uordblks)} + static_cast<unsigned>(heap.hblkhd);
}

// In step with the memory that kernels can reach, but not so much that a program which fits its limit no longer would.
std::uint64_t race_budget(const Context& gpu) {
    const std::uint64_t reachable = gpu.machine.memory.live_bytes();
    const std::uint64_t wanted = reachable + reachable / 2;
    if (wanted <= least_race_budget) return least_race_budget;
    const std::uint64_t used = host_heap_bytes() + reachable - std::min(reachable, gpu.allocated_bytes);
    const std::uint64_t limit = recorder::session().settings.limits.memory_mebibytes << 20;
    return std::max(least_race_budget, std::min(wanted, (limit - std::min(limit, used)) / 2));
}

// The line that the step is shown at.
trace::Line line_of_interest(const device::Report& report) {
    if (!report.divergences.empty()) return report.divergences.front().barrier;
    const auto own = std::ranges::find(report.faults, 0U, &trace::Fault::used_in);
    if (own != report.faults.end()) return own->at;
    const auto race = std::ranges::find(report.races, false, &trace::Race::same_value);
    return race != report.races.end() ? race->later.at : trace::Line{};
}

device::Report run_as_set(Context& gpu, const Kernel& kernel, const device::Launch& launch, std::uint64_t number,
                          trace::Line at) {
    const trace::Settings& settings = recorder::session().settings;
    if (settings.skips_kernels) return {};
    std::vector<std::unique_ptr<device::Observer>> counters;
    if (!settings.counts_path.empty())
        counters.push_back(
            count_accesses(launch, {at, kernel.description->declaration.declared}, settings.counts_path));
    if (!settings.traffic_path.empty())
        counters.push_back(gpu.traffic.watch(kernel.description->name, number, settings.traffic_path));
    std::vector<device::Observer*> others;
    std::ranges::transform(counters, std::back_inserter(others), [](const auto& counter) { return counter.get(); });
    const auto keep = [&] { gpu.journal.keep(*kernel.module, launch, number); };
    const bool keeps_suspects = settings.keeping == trace::Keeping::suspects;
    if (settings.keeping == trace::Keeping::all ||
        (settings.keeping == trace::Keeping::one && settings.kept_launch == number))
        keep();
    device::Report report =
        device::run(gpu.machine, *kernel.module->program, launch, others,
                    keeps_suspects && kernel.description->declaration.declared ? std::function(keep) : nullptr);
    gpu.journal.launch_ran(number, report);
    return report;
}

device::Report run_and_count(Context& gpu, const Kernel& kernel, const device::Launch& launch, std::uint64_t number,
                             trace::Line at) {
    recorder::Session& session = recorder::session();
    trace::Progress& progress = *gpu.machine.progress;
    progress.kernel.at(kernel.description->name.copy(progress.kernel.data(), progress.kernel.size() - 1)) = 0;
    progress.launches = ++session.spent.launches;
    progress.blocks_done = 0;
    progress.blocks = launch.blocks();
    session.latest_began = session.time.now();
    device::Report report = run_as_set(gpu, kernel, launch, number, at);
    progress.blocks = 0;
    const auto now = session.time.now();
    trace::TimeSpent& spent = session.spent;
    spent.in_kernels = recorder::milliseconds(session.time_in_kernels += now - session.latest_began);
    if (!report.halt) {
        session.latest_began = now;
        return report;
    }
    spent.blocks = launch.blocks();
    spent.blocks_done = report.pace.blocks_done;
    spent.most_work_of_one_done = report.pace.longest_done;
    spent.work_of_running = report.pace.running;
    spent.running = report.pace.running_block;
    spent.repeats = report.pace.repeats;
    return report;
}

}  // namespace

void run_kernel(Context& gpu, Kernel& kernel, const device::Launch& launch, std::uint64_t number, trace::Step step) {
    recorder::Session& session = recorder::session();
    gpu.machine.race_budget = race_budget(gpu);
    device::Report report = run_and_count(gpu, kernel, launch, number, step.at);
    const device::Fault* fatal = report.fatal();
    if (fatal != nullptr) report.faults.back().status = error_name(status_after(*fatal));
    const trace::Line launched_at = step.at;
    if (kernel.description->declaration.declared) step.at = kernel.description->declaration.declared;
    if (const trace::Line at = line_of_interest(report)) step.at = at;
    session.recorder.open(step);
    gpu.heap_was_used |= !report.heap_changes.empty();
    ++kernel.launches_run;
    record_launch_report(gpu, kernel, launch, report);
    if (!gpu.is_exiting) {
        std::fwrite(report.printed.data(), 1, report.printed.size(), stdout);
        std::fputs(report.assertion_text.c_str(), stderr);
    } else if (!report.printed.empty()) {
        session.record_fault({.kind = trace::FaultKind::output_lost, .at = launched_at});
    }
    if (const std::optional<device::Halt>& halt = report.halt) {
        const trace::Line at = halt->at ? halt->at : step.at;
        if (halt->reason == device::Halt::Reason::interrupted) session.stop_for_signal(at);
        session.stop(trace::EndKind::unsupported, halt->detail, at);
    }
    if (fatal != nullptr) gpu.sticky_error = status_after(*fatal);
}

}  // namespace structlab::runtime
