#include "runtime/copy.h"

#include <cstring>
#include <utility>

#include "recorder/transfers.h"

namespace structlab::runtime {
namespace {

using device::Address;

// Copies in rows are recorded one by one up to this many.
constexpr std::uint64_t most_recorded_rows = 64;

std::byte* bytes_at(Region* region, std::uint64_t address) {
    return region != nullptr ? region->bytes + region->offset_of(Address{address})
                             : reinterpret_cast<std::byte*>(address);
}

// What was never written stays so in device memory, and becomes zeros elsewhere.
void move_row(Region* target, Region* source, const trace::Transfer& row, std::optional<int> fill) {
    const std::uint64_t to = target != nullptr ? target->offset_of(Address{row.target}) : 0;
    const std::uint64_t from = source != nullptr ? source->offset_of(Address{row.source}) : 0;
    const bool keeps_track = target != nullptr && !target->host_can_reach();
    const bool has_filler = source != nullptr && source->host_can_reach() && row.unwritten != 0;
    if (has_filler && !keeps_track) source->clear_filler(from, row.size);
    if (keeps_track && source != nullptr && !source->host_can_reach()) {
        target->copy_definedness(to, *source, from, row.size);
    } else if (target != nullptr) {
        target->will_write(to, row.size);
    }
    if (fill) {
        std::memset(bytes_at(target, row.target), *fill, row.size);
    } else {
        std::memmove(bytes_at(target, row.target), bytes_at(source, row.source), row.size);
    }
    if (!has_filler || !keeps_track) return;
    source->for_each_filler(from, row.size, [&](std::uint64_t offset, std::uint64_t count) {
        std::memset(target->bytes + to + (offset - from), 0, count);
        target->make_undefined(to + (offset - from), count);
    });
}

// The host is getting these bytes, so any unwritten data that they were computed from matters.
void report_fetched_results(Context& gpu, const Region& source, const trace::Transfer& row) {
    const std::uint64_t from = source.offset_of(Address{row.source});
    if (source.results.empty() || source.definedness.count_undefined(from, row.size) == 0) return;
    device::UnwrittenUses& uses = gpu.machine.unwritten_uses;
    for (std::uint64_t byte = 0; byte < row.size; ++byte) {
        for (const auto index : uses.members(source.result_at(from + byte))) {
            if (std::exchange(uses[index].is_told, true)) continue;
            uses[index].fault.pointer = row.source + byte;
            recorder::session().record_fault(uses[index].fault);
        }
    }
}

// Rows that are too many to record one by one.
void record_rows(const Copy& copy) {
    recorder::Recorder& recorder = recorder::session().recorder;
    recorder::Tracked* object = recorder.find(copy.target.address);
    if (object == nullptr || !object->holds(copy.target.address + copy.span(copy.target) - 1)) return;
    for (std::uint64_t slice = 0; slice < copy.extent.depth; ++slice) {
        trace::Store store{.writer = copy.fill ? trace::Writer::fill : trace::Writer::copy};
        store.set_run({copy.target.address - object->address + slice * copy.target.slice_pitch, copy.extent.width,
                       copy.target.pitch, copy.extent.height});
        recorder.record_write(*object, store);
    }
}

void carry_out(Context& gpu, const Copy& copy) {
    recorder::Session& session = recorder::session();
    Region* target = gpu.machine.memory.find(Address{copy.target.address});
    Region* source = copy.fill ? nullptr : gpu.machine.memory.find(Address{copy.source.address});
    const auto is_gone = [](const Region* region, const Side& side) {
        return region == nullptr && device::ranges::all.holds(side.address);
    };
    if (is_gone(target, copy.target) || is_gone(source, copy.source)) {  // released in another stream meanwhile
        const bool is_write = is_gone(target, copy.target);
        return session.record_fault({.kind = trace::FaultKind::freed,
                                     .is_write = is_write,
                                     .address = (is_write ? copy.target : copy.source).address,
                                     .detail = "copy"});
    }
    const std::uint64_t row_count = copy.extent.height * copy.extent.depth;
    const bool by_row = row_count <= most_recorded_rows;
    for (std::uint64_t index = 0; index < row_count; ++index) {
        const auto start = [&](const Side& side) {
            return side.address + index / copy.extent.height * side.slice_pitch +
                   index % copy.extent.height * side.pitch;
        };
        trace::Transfer row{start(copy.target), copy.fill ? 0 : start(copy.source), copy.extent.width};
        if (source != nullptr)
            row.unwritten = source->count_unwritten(source->offset_of(Address{row.source}), row.size);
        std::vector<trace::Run> never_set;
        if (source == nullptr && !copy.fill && target != nullptr && !target->host_can_reach())
            never_set = recorder::never_set_in(session, row.source, row.size);
        for (const trace::Run& part : never_set) row.unwritten += part.size;
        const bool is_recorded = by_row || index == 0 || index + 1 == row_count;
        if (is_recorded) row.size = recorder::before_transfer(session, row);
        move_row(target, source, row, copy.fill);
        if (target != nullptr) gpu.journal.host_wrote(*target, target->offset_of(Address{row.target}), row.size);
        for (const trace::Run& part : never_set)
            target->make_undefined(target->offset_of(Address{row.target}) + part.start, part.size);
        recorder::note_set(session, row.target, row.size);
        if (by_row) recorder::after_transfer(session, row);
        if (source != nullptr && (target == nullptr || target->host_can_reach()))
            report_fetched_results(gpu, *source, row);
    }
    if (!by_row) record_rows(copy);
    gpu.machine.clock += row_count * copy.extent.width / 16;
}

// The region of one side, or null for ordinary host memory.
Region* check_side(Context& gpu, const Copy& copy, const Side& side, bool must_be_known) {
    require(side.address != 0, cudaErrorInvalidValue, "a pointer is null");
    Region* region = gpu.machine.memory.find(Address{side.address});
    if (region == nullptr) {
        require(!device::ranges::all.holds(side.address), cudaErrorInvalidValue,
                "a device address is outside every live allocation");
        require(!must_be_known, cudaErrorInvalidValue, "a host address was given where device memory is needed");
        return nullptr;
    }
    require(region->storage != Storage::device_heap, cudaErrorInvalidValue,
            "the memory is from a kernel's malloc or new");
    require(side.is_array || !gpu.is_array(*region), cudaErrorInvalidValue,
            "a cudaArray_t is no pointer to memory, and has copy functions of its own");
    require(region->holds(Address{side.address}, copy.span(side)), cudaErrorInvalidValue,
            "the range runs past the end of its allocation");
    return region;
}

trace::Direction direction_of(cudaMemcpyKind kind) {
    switch (kind) {
        case cudaMemcpyHostToHost: return trace::Direction::host_to_host;
        case cudaMemcpyHostToDevice: return trace::Direction::host_to_device;
        case cudaMemcpyDeviceToHost: return trace::Direction::device_to_host;
        case cudaMemcpyDeviceToDevice: return trace::Direction::device_to_device;
        default: return trace::Direction::inferred;
    }
}

// When the call returns. The rules are those of NVIDIA's "API synchronization behavior", as an H100 bore them out.
enum class Return : std::uint8_t {
    at_once,
    once_staged,            // having read pageable memory, and waited for nothing
    after_earlier_work,     // having also read pageable memory; the last of the copy is still under way
    when_done_in_practice,  // on an H100, and with no promise
    when_done
};

// A null region is pageable memory; a fill has its target for its source.
Return return_of(const Copy& copy, const Region* target, const Region* source, bool is_asynchronous) {
    const auto is_hosts = [](const Region* region) {
        return region == nullptr || (region->host_can_reach() && region->storage != Storage::managed);
    };
    if (copy.fill) {
        if (is_asynchronous || !target->host_can_reach()) return Return::at_once;
        return target->storage == Storage::managed ? Return::when_done_in_practice : Return::when_done;
    }
    if (is_hosts(target) && is_hosts(source)) return Return::when_done;
    if (target == nullptr) return is_asynchronous ? Return::when_done_in_practice : Return::when_done;
    if (is_asynchronous) return source == nullptr ? Return::once_staged : Return::at_once;
    if (target->host_can_reach()) return Return::when_done;
    if (source == nullptr) return Return::after_earlier_work;
    return source->host_can_reach() ? Return::when_done : Return::at_once;
}

void schedule(ApiCall& call, Context& gpu, const Copy& copy, const Region* target, const Region* source,
              Timing timing) {
    const Return returns = return_of(copy, target, source, timing.is_asynchronous);
    const bool reaches_host =
        target == nullptr || target->host_can_reach() || (source != nullptr && source->host_can_reach());
    if (returns == Return::once_staged) {
        // The trace must read the source as it is now, so the copy cannot be put off.
        gpu.do_early(call, gpu.queue.fence(timing.stream));
    } else if (returns != Return::at_once) {
        gpu.wait_for_stream(call, timing.stream);
    }
    const trace::StepIndex issued = gpu.add_work(call, timing.stream, reaches_host);
    if (returns == Return::at_once && (reaches_host || gpu.queue.fence(timing.stream) != 0)) {
        trace::Step step = call.step;
        step.kind = trace::StepKind::transfer;
        step.issued = issued;
        gpu.submit(timing.stream, [&gpu, copy, step] {
            recorder::session().recorder.open(step);
            carry_out(gpu, copy);
        });
        return;
    }
    if (gpu.sticky_error == cudaSuccess) carry_out(gpu, copy);
    if (returns == Return::when_done) gpu.wait_for_stream(call, timing.stream);
    if (returns != Return::when_done_in_practice) return;
    call.record.completion = trace::Completion::at_once_in_practice;
    if (target == nullptr) gpu.watch_until_waited(timing.stream, copy.target.address, copy.span(copy.target));
}

}  // namespace

Copy linear(const void* target, const void* source, std::size_t size, std::optional<int> fill) {
    return {{number(target), size, size}, {number(source), size, size}, {size, 1, 1}, fill};
}

Copy rows(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch, std::size_t width,
          std::size_t height) {
    return {{number(target), target_pitch, 0}, {number(source), source_pitch, 0}, {width, height, 1}, {}};
}

void submit(ApiCall& call, Context& gpu, const Copy& copy, cudaMemcpyKind kind, Timing timing) {
    call.record.target = copy.target.address;
    call.record.source = copy.source.address;
    call.record.is_pitched = copy.extent.height > 1 || copy.extent.depth > 1;
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
            "its last argument is no cudaMemcpyKind");
    if (!copy.fill) call.record.direction = direction_of(kind);
    const bool is_from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
    const bool is_to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
    require(!(copy.target.is_array && is_to_host) && !(copy.source.is_array && is_from_host),
            cudaErrorInvalidMemcpyDirection, "its cudaMemcpyKind puts the array on the host");
    gpu.check_stream(timing.stream);
    if (copy.extent.width == 0 || copy.extent.height == 0 || copy.extent.depth == 0) return;
    call.record.size = copy.span(copy.target);
    if (!copy.fill) call.record.source_size = copy.span(copy.source);
    require(copy.extent.width <= copy.target.pitch && (copy.fill || copy.extent.width <= copy.source.pitch),
            copy.fill ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
            "a pitch is smaller than the width of a row");
    const bool both = kind == cudaMemcpyDeviceToDevice;
    const Region* target = check_side(gpu, copy, copy.target, both || kind == cudaMemcpyHostToDevice);
    const Region* source =
        copy.fill ? target : check_side(gpu, copy, copy.source, both || kind == cudaMemcpyDeviceToHost);
    schedule(call, gpu, copy, target, source, timing);
}

}  // namespace structlab::runtime
