#include "runtime/kernel_run.h"

#include <cstdio>

#include "debuginfo/type_names.h"

namespace structlab::runtime {
namespace {

using device::FaultKind;

constexpr std::size_t most_recorded_heap_changes = 4096;

trace::Line line_of(device::Position position) { return {position.file, position.line}; }

trace::FaultKind recorded_kind(FaultKind kind) {
    static_assert(static_cast<int>(FaultKind::deadlock) == static_cast<int>(trace::FaultKind::deadlock));
    return static_cast<trace::FaultKind>(kind);
}

// An H100 checks the alignment before the mapping. The value of a never-set pointer is our filler, and says nothing.
bool is_misaligned_too(const device::Fault& fault) {
    const std::uint64_t address = raw(fault.address);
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
        case FaultKind::trap: return cudaErrorLaunchFailure;
        case FaultKind::deadlock: return cudaErrorLaunchTimeout;
        default: return cudaErrorIllegalAddress;
    }
}

class ReportWriter {
public:
    ReportWriter(Context& gpu, const device::Program& program, const device::Report& report)
        : gpu_(gpu), program_(program), report_(report), session_(recorder::session()) {}

    void heap_births() const {
        std::size_t count = 0;
        for (const device::HeapChange& change : report_.heap_changes) {
            if (change.is_release || ++count > most_recorded_heap_changes) continue;
            track_heap_block(*change.region, change.position);
        }
    }

    void heap_deaths() const {
        for (const device::HeapChange& change : report_.heap_changes) {
            recorder::Tracked* object = change.is_release ? gpu_.tracked(change.region) : nullptr;
            if (object != nullptr) session_.recorder.end(*object, "free", line_of(change.position));
        }
    }

    void touches() const {
        std::map<std::tuple<std::uint64_t, bool, trace::Line>, device::Touch> by_line;
        for (const device::Touch& touch : report_.touches) {
            if (touch.region->kind == device::RegionKind::argument) continue;
            device::Touch& merged =
                by_line.try_emplace({raw(touch.region->base), touch.is_write, line_of(touch.position)}, touch)
                    .first->second;
            merged.low = std::min(merged.low, touch.low);
            merged.high = std::max(merged.high, touch.high);
        }
        for (const auto& [key, touch] : by_line) record(touch);
    }

    void fault(const device::Fault& fault) const {
        trace::Fault recorded{.kind = recorded_kind(fault.kind),
                              .fatal = fault.fatal,
                              .is_write = fault.is_write,
                              .address = raw(fault.address),
                              .highest = raw(fault.highest),
                              .size = fault.size,
                              .count = fault.count,
                              .at = line_of(fault.position),
                              .block = fault.block,
                              .thread = fault.thread,
                              .pointer = raw(fault.pointer),
                              .detail = fault.detail};
        for (const device::Hop& hop : fault.walk) recorded.walk.push_back({raw(hop.holder), raw(hop.value)});
        recorded.computed_at = line_of(fault.computed_at);
        if (fault.fatal) recorded.status = error_name(status_after(fault));
        if (fault.region != nullptr && fault.region->kind == device::RegionKind::shared) {
            recorded.object = describe_shared(*fault.region);
        } else if (fault.region != nullptr) {
            if (fault.region->kind == device::RegionKind::heap && gpu_.tracked(fault.region) == nullptr)
                track_heap_block(*fault.region, {});
            recorded.object = session_.recorder.announce(raw(fault.region->base));
        }
        session_.record_fault(recorded);
    }

private:
    void track_heap_block(const Region& region, device::Position position) const {
        gpu_.track(region, {.storage = trace::Storage::device_heap,
                            .address = raw(region.base),
                            .size = region.size,
                            .at = line_of(position),
                            .origin = "malloc"});
    }

    // Shared memory is gone when its block ends, so the trace hears of it only when a fault names it.
    [[nodiscard]] trace::ObjectId describe_shared(const Region& region) const {
        recorder::Tracked& object =
            session_.recorder.create({.storage = trace::Storage::shared,
                                      .address = raw(region.base),
                                      .size = region.size,
                                      .name = debuginfo::plain_symbol_name(program_.name_of(region))},
                                     nullptr);
        const trace::ObjectId id = session_.recorder.announce(object);
        session_.recorder.end_quietly(object);
        return id;
    }

    void record(const device::Touch& touch) const {
        const std::uint64_t start = raw(touch.region->base) + touch.low;
        recorder::Tracked* object = session_.recorder.find(start);
        if (object == nullptr || !object->announced) return;
        const std::uint64_t low = start - object->address;
        const std::uint64_t high = std::min(low + touch.high - touch.low, object->live_size);
        const trace::Line at = line_of(touch.position);
        session_.recorder.emit(trace::Touch{object->birth.id, false, touch.is_write, low, high, at, {}});
        if (!touch.is_write || touch.region->bytes == nullptr) return;
        if (object->birth.storage >= trace::Storage::pinned) expose_first_writes(*object, *touch.region, low, high);
        session_.recorder.record_changes(*object, trace::Writer::kernel, low, high, at);
        const std::uint64_t unseen = std::max(low, trace::captured_bytes);
        if (high > unseen)
            session_.recorder.record_write(
                *object, {.offset = unseen, .size = high - unseen, .writer = trace::Writer::kernel, .at = at});
    }

    // Fresh device memory reads as zero, so a written zero shows only in the shadow. Marking it in the mirror makes it
    // a change like any other.
    static void expose_first_writes(recorder::Tracked& object, const Region& region, std::uint64_t low,
                                    std::uint64_t high) {
        for (std::uint64_t offset = low; offset < std::min<std::uint64_t>(high, object.mirror.size()); ++offset) {
            if (object.mirror_written[offset] || region.shadow.count_undefined(offset, 1) != 0) continue;
            object.mirror[offset] = static_cast<std::uint8_t>(~object.bytes[offset]);
        }
    }

    Context& gpu_;
    const device::Program& program_;
    const device::Report& report_;
    recorder::Session& session_;
};

}  // namespace

void run_kernel(Context& gpu, const Kernel& kernel, const device::Launch& launch, trace::Step step) {
    recorder::Session& session = recorder::session();
    const device::Report report = device::run(gpu.machine, *kernel.module->program, launch);
    const device::Fault* fatal = report.fatal();
    const trace::Line launched_at = step.at;
    if (kernel.description && kernel.description->declaration.declared)
        step.at = kernel.description->declaration.declared;
    if (!report.faults.empty() && report.faults.front().position.line != 0)
        step.at = line_of(report.faults.front().position);
    session.recorder.open(step);
    session.recorder.commit_step();
    const ReportWriter writer(gpu, *kernel.module->program, report);
    gpu.heap_was_used |= !report.heap_changes.empty();
    writer.heap_births();
    writer.touches();
    for (const device::Fault& fault : report.faults) {
        if (fault.kind <= FaultKind::deadlock) writer.fault(fault);
    }
    writer.heap_deaths();
    if (!gpu.is_exiting) {
        std::fwrite(report.printed.data(), 1, report.printed.size(), stdout);
        std::fputs(report.assertion_text.c_str(), stderr);
    } else if (!report.printed.empty()) {
        session.record_fault({.kind = trace::FaultKind::output_lost, .at = launched_at});
    }
    if (fatal == nullptr) return;
    const trace::Line at = fatal->position.line != 0 ? line_of(fatal->position) : step.at;
    if (fatal->kind == FaultKind::unsupported) session.stop(trace::EndKind::unsupported, fatal->detail, at);
    if (fatal->kind == FaultKind::interrupted) session.stop_for_signal(at);
    gpu.sticky_error = status_after(*fatal);
}

}  // namespace structlab::runtime
