// Copies and fills, in one to three dimensions, and device variables by symbol. The checks are those of an H100.
#include <cstring>

#include "recorder/transfers.h"
#include "runtime/context.h"

namespace structlab::runtime {
namespace {

using device::Address;
using device::RegionKind;

// Copies in rows are recorded one by one up to this many, and as one span beyond.
constexpr std::uint64_t most_recorded_rows = 64;

struct Side {
    std::uint64_t address = 0;
    std::uint64_t pitch = 0;
    std::uint64_t slice_pitch = 0;
};

struct Copy {
    Side target;
    Side source;
    cudaExtent extent{};
    std::optional<int> fill;

    [[nodiscard]] std::uint64_t span(const Side& side) const {
        return (extent.depth - 1) * side.slice_pitch + (extent.height - 1) * side.pitch + extent.width;
    }
};

struct Timing {
    cudaStream_t stream = nullptr;
    bool is_asynchronous = false;
};

Copy linear(const void* target, const void* source, std::size_t size, std::optional<int> fill = {}) {
    return {{number(target), size, size}, {number(source), size, size}, {size, 1, 1}, fill};
}

Copy rows(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch, std::size_t width,
          std::size_t height) {
    return {{number(target), target_pitch, 0}, {number(source), source_pitch, 0}, {width, height, 1}, {}};
}

Side side_of(const cudaPitchedPtr& pointer, const cudaPos& position = {}) {
    const std::uint64_t slice = pointer.pitch * pointer.ysize;
    return {number(pointer.ptr) + position.z * slice + position.y * pointer.pitch + position.x, pointer.pitch, slice};
}

std::byte* bytes_at(Region* region, std::uint64_t address) {
    return region != nullptr ? region->bytes + region->offset_of(Address{address})
                             : reinterpret_cast<std::byte*>(address);
}

void move_row(Region* target, Region* source, const trace::Transfer& row, std::optional<int> fill) {
    if (fill) {
        std::memset(bytes_at(target, row.target), *fill, row.size);
    } else {
        std::memmove(bytes_at(target, row.target), bytes_at(source, row.source), row.size);
    }
    if (target == nullptr || target->host_can_reach()) return;
    const std::uint64_t offset = target->offset_of(Address{row.target});
    if (source != nullptr) {
        target->shadow.copy(offset, source->shadow, source->offset_of(Address{row.source}), row.size);
    } else {
        target->shadow.set(offset, row.size, true);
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
            row.unwritten = source->shadow.count_undefined(source->offset_of(Address{row.source}), row.size);
        const bool is_recorded = by_row || index == 0 || index + 1 == row_count;
        if (is_recorded) row.size = recorder::before_transfer(session, row);
        move_row(target, source, row, copy.fill);
        if (by_row) recorder::after_transfer(session, row);
    }
    if (!by_row)
        session.recorder.record_write(copy.target.address, copy.span(copy.target),
                                      copy.fill ? trace::Writer::fill : trace::Writer::copy);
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
    require(region->kind != RegionKind::heap, cudaErrorInvalidValue, "the memory is from a kernel's malloc or new");
    require(region->holds(Address{side.address}, copy.span(side)), cudaErrorInvalidValue,
            "the range runs past the end of its allocation");
    return region;
}

void submit(ApiCall& call, Context& gpu, const Copy& copy, cudaMemcpyKind kind, Timing timing) {
    call.record.target = copy.target.address;
    call.record.source = copy.source.address;
    call.record.is_pitched = copy.extent.height > 1 || copy.extent.depth > 1;
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
            "its last argument is no cudaMemcpyKind");
    if (!copy.fill) call.record.direction = static_cast<trace::Direction>(kind);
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
    const bool is_pageable = target == nullptr || source == nullptr;
    const bool host_waits =
        copy.fill ? target->kind == RegionKind::pinned : !both || target->host_can_reach() || source->host_can_reach();
    const WorkQueue::Id earlier = gpu.queue.fence(timing.stream);
    if (is_pageable || (!timing.is_asynchronous && host_waits)) {
        gpu.wait_for(call, earlier);
    } else if (earlier != 0 || (timing.is_asynchronous && (target->host_can_reach() || source->host_can_reach()))) {
        trace::Step step = call.step;
        step.kind = trace::StepKind::transfer;
        step.issued = call.session.recorder.commit_step();
        gpu.submit(call, timing.stream, [&gpu, copy, step] {
            recorder::session().recorder.open(step);
            carry_out(gpu, copy);
        });
        return;
    }
    carry_out(gpu, copy);
}

void submit_3d(ApiCall& call, Context& gpu, const cudaMemcpy3DParms* request, Timing timing) {
    require(request != nullptr, cudaErrorInvalidValue, "its argument is null");
    submit(call, gpu,
           {side_of(request->dstPtr, request->dstPos), side_of(request->srcPtr, request->srcPos), request->extent, {}},
           request->kind, timing);
}

Region& symbol_region(ApiCall& call, const Context& gpu, const void* symbol) {
    call.record.symbol = number(symbol);
    const auto found = gpu.symbols.find(symbol);
    require(found != gpu.symbols.end(), cudaErrorInvalidSymbol,
            "it was not given a __device__ or __constant__ variable itself");
    return *found->second;
}

void copy_with_symbol(ApiCall& call, Context& gpu, const void* symbol, const void* other, std::size_t size,
                      std::size_t offset, cudaMemcpyKind kind, cudaMemcpyKind usual, Timing timing) {
    const Region& region = symbol_region(call, gpu, symbol);
    const void* place = as_pointer(region.base + offset);
    require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection, "its cudaMemcpyKind puts the symbol on the host");
    submit(call, gpu, usual == cudaMemcpyHostToDevice ? linear(place, other, size) : linear(other, place, size), kind,
           timing);
}

void submit_fill(ApiCall& call, Context& gpu, const Side& target, int value, cudaExtent extent, Timing timing) {
    submit(call, gpu, {target, {}, extent, value}, cudaMemcpyHostToDevice, timing);
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* target, const void* source, size_t size, cudaMemcpyKind kind) {
    return api([&](ApiCall& call, Context& gpu) { submit(call, gpu, linear(target, source, size), kind, {}); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return api(
        [&](ApiCall& call, Context& gpu) { submit(call, gpu, linear(target, source, size), kind, {stream, true}); });
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return api([&](ApiCall& call, Context& gpu) {
        submit(call, gpu, rows(target, target_pitch, source, source_pitch, width, height), kind, {});
    });
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) {
        submit(call, gpu, rows(target, target_pitch, source, source_pitch, width, height), kind, {stream, true});
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* request) {
    return api([&](ApiCall& call, Context& gpu) { submit_3d(call, gpu, request, {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* request, cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) { submit_3d(call, gpu, request, {stream, true}); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
    return api([&](ApiCall& call, Context& gpu) {
        copy_with_symbol(call, gpu, symbol, source, size, offset, kind, cudaMemcpyHostToDevice, {});
    });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) {
        copy_with_symbol(call, gpu, symbol, source, size, offset, kind, cudaMemcpyHostToDevice, {stream, true});
    });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
    return api([&](ApiCall& call, Context& gpu) {
        copy_with_symbol(call, gpu, symbol, target, size, offset, kind, cudaMemcpyDeviceToHost, {});
    });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) {
        copy_with_symbol(call, gpu, symbol, target, size, offset, kind, cudaMemcpyDeviceToHost, {stream, true});
    });
}

cudaError_t cudaGetSymbolAddress(void** result, const void* symbol) {
    return api([&](ApiCall& call, Context& gpu) {
        require(result != nullptr, cudaErrorInvalidValue, "the pointer for its result is null");
        call.give(result, as_pointer(symbol_region(call, gpu, symbol).base));
    });
}

cudaError_t cudaGetSymbolSize(size_t* result, const void* symbol) {
    return api([&](ApiCall& call, Context& gpu) {
        require(result != nullptr, cudaErrorInvalidValue, "the pointer for its result is null");
        call.give(result, symbol_region(call, gpu, symbol).size);
    });
}

cudaError_t cudaMemset(void* target, int value, size_t size) {
    return api([&](ApiCall& call, Context& gpu) {
        submit_fill(call, gpu, {number(target), size, 0}, value, {size, 1, 1}, {});
    });
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t size, cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) {
        submit_fill(call, gpu, {number(target), size, 0}, value, {size, 1, 1}, {stream, true});
    });
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
    return api([&](ApiCall& call, Context& gpu) {
        submit_fill(call, gpu, {number(target), pitch, 0}, value, {width, height, 1}, {});
    });
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return api([&](ApiCall& call, Context& gpu) {
        submit_fill(call, gpu, {number(target), pitch, 0}, value, {width, height, 1}, {stream, true});
    });
}

cudaError_t cudaMemset3D(cudaPitchedPtr target, int value, cudaExtent extent) {
    return api([&](ApiCall& call, Context& gpu) { submit_fill(call, gpu, side_of(target), value, extent, {}); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int value, cudaExtent extent, cudaStream_t stream) {
    return api(
        [&](ApiCall& call, Context& gpu) { submit_fill(call, gpu, side_of(target), value, extent, {stream, true}); });
}
}

}  // namespace structlab::runtime
