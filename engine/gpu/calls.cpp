// The runtime calls that are recorded on their way to a real GPU.
#include "compatibility/removed_names/removed_properties.h"
#include "gpu/card.h"
#include "recorder/transfers.h"

using structlab::gpu::ApiCall;
using structlab::gpu::card;
using structlab::trace::CallKind;
using structlab::trace::Storage;

namespace {

namespace recorder = structlab::recorder;
namespace trace = structlab::trace;

std::uint64_t number(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

// `forward` makes the real call, and `record` notes what it did if it succeeded.
template <class Forward, class Record>
[[gnu::always_inline]] inline cudaError_t pass(CallKind kind, bool waits, Forward forward, Record record,
                                               const char* name = __builtin_FUNCTION()) {
    ApiCall call(name, kind, __builtin_return_address(0));
    card().describe_variables();
    if (waits) card().catch_up(call);
    const cudaError_t status = forward();
    call.record.status = STRUCTLAB_REAL(cudaGetErrorName)(status);
    if (status == cudaSuccess) {
        record(call);
    } else {
        call.record.inherited = status >= cudaErrorIllegalAddress && status <= cudaErrorLaunchFailure;
        call.record.reason = STRUCTLAB_REAL(cudaGetErrorString)(status);
    }
    return status;
}

void record_nothing(ApiCall& /*call*/) {}

void record_transfer(ApiCall& call, const void* target, const void* source, std::size_t size) {
    const trace::Transfer transfer{number(target), number(source), size};
    card().read_back(transfer.target);
    recorder::before_transfer(call.session, transfer);
    recorder::after_transfer(call.session, transfer);
}

const void* within_symbol(const void* symbol, std::size_t offset) {
    void* address = nullptr;
    STRUCTLAB_REAL(cudaGetSymbolAddress)(&address, symbol);
    return static_cast<const char*>(address) + offset;
}

trace::Launch shape_of(dim3 grid, dim3 block, std::size_t shared_bytes) {
    return {.grid = {grid.x, grid.y, grid.z}, .block = {block.x, block.y, block.z}, .shared_bytes = shared_bytes};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the runtime's names
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    recorder::Session& session = recorder::session();
    const recorder::Inside inside;
    void** handle = STRUCTLAB_REAL(__cudaRegisterFatBinary)(wrapper);
    structlab::gpu::Module& module = card().modules[handle] = {recorder::read_module(wrapper), nullptr};
    module.debug = std::make_unique<structlab::debuginfo::DeviceProgram>(session.types, session.classify);
    module.debug->add(module.code.sections, module.code.files);
    return handle;
}

void __cudaRegisterLinkedBinary() {
    recorder::Session& session = recorder::session();
    const recorder::Inside inside;
    session.stop(structlab::trace::EndKind::unsupported, "device code that is linked across files (-rdc), with --gpu");
}

void __cudaRegisterFunction(void** handle, const char* host_function, char* device_function, const char* symbol,
                            int thread_limit, uint3* thread, uint3* block, dim3* block_size, dim3* grid_size,
                            int* warp_size) {
    const recorder::Inside inside;
    recorder::hide_launch_stub(host_function);
    card().kernels[host_function] = {&card().modules.at(handle), symbol};
    STRUCTLAB_REAL(__cudaRegisterFunction)(handle, host_function, device_function, symbol, thread_limit, thread, block,
                                           block_size, grid_size, warp_size);
}

void __cudaRegisterVar(void** handle, char* stand_in, char* device_address, const char* symbol, int is_extern,
                       size_t size, int is_constant, int is_global) {
    const recorder::Inside inside;
    card().new_variables[stand_in] = {&card().modules.at(handle), symbol, size, is_constant != 0};
    STRUCTLAB_REAL(__cudaRegisterVar)(handle, stand_in, device_address, symbol, is_extern, size, is_constant,
                                      is_global);
}

cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* function) {
    const recorder::Inside inside;
    const cudaError_t status = STRUCTLAB_REAL(__cudaGetKernel)(handle, function);
    card().host_functions[*handle] = function;
    return status;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** values, size_t shared_bytes,
                               cudaStream_t stream) {
    return pass(
        CallKind::launch, false,
        [&] { return STRUCTLAB_REAL(__cudaLaunchKernel)(handle, grid, block, values, shared_bytes, stream); },
        [&](ApiCall& call) {
            card().launched(call, card().host_functions[handle], shape_of(grid, block, shared_bytes), values);
        },
        "launch");
}
// NOLINTEND(readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** values, size_t shared_bytes,
                             cudaStream_t stream) {
    return pass(
        CallKind::launch, false,
        [&] { return STRUCTLAB_REAL(cudaLaunchKernel)(function, grid, block, values, shared_bytes, stream); },
        [&](ApiCall& call) { card().launched(call, function, shape_of(grid, block, shared_bytes), values); });
}

cudaError_t cudaMalloc(void** result, size_t size) {
    return pass(
        CallKind::allocation, false, [&] { return STRUCTLAB_REAL(cudaMalloc)(result, size); },
        [&](ApiCall& call) { card().allocated(call, result, Storage::device_global, size); });
}

cudaError_t cudaMallocPitch(void** result, size_t* pitch, size_t width, size_t height) {
    return pass(
        CallKind::allocation, false, [&] { return STRUCTLAB_REAL(cudaMallocPitch)(result, pitch, width, height); },
        [&](ApiCall& call) { card().allocated(call, result, Storage::device_global, *pitch * height, *pitch, width); });
}

cudaError_t cudaMallocManaged(void** result, size_t size, unsigned flags) {
    return pass(
        CallKind::allocation, false, [&] { return STRUCTLAB_REAL(cudaMallocManaged)(result, size, flags); },
        [&](ApiCall& call) { card().allocated(call, result, Storage::managed, size); });
}

cudaError_t cudaMallocHost(void** result, size_t size) {
    return pass(
        CallKind::allocation, false, [&] { return STRUCTLAB_REAL(cudaMallocHost)(result, size); },
        [&](ApiCall& call) { card().allocated(call, result, Storage::pinned, size); });
}

cudaError_t cudaHostAlloc(void** result, size_t size, unsigned flags) {
    return pass(
        CallKind::allocation, false, [&] { return STRUCTLAB_REAL(cudaHostAlloc)(result, size, flags); },
        [&](ApiCall& call) { card().allocated(call, result, Storage::pinned, size); });
}

cudaError_t cudaFree(void* pointer) {
    return pass(
        CallKind::release, pointer != nullptr, [&] { return STRUCTLAB_REAL(cudaFree)(pointer); },
        [&](ApiCall& call) { card().released(call, number(pointer)); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return pass(
        CallKind::release, pointer != nullptr, [&] { return STRUCTLAB_REAL(cudaFreeHost)(pointer); },
        [&](ApiCall& call) { card().released(call, number(pointer)); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
    const cudaError_t status = STRUCTLAB_REAL(cudaGetDeviceProperties)(result, device);
    if (status != cudaSuccess) return status;
    int* removed = result->reserved;
#define STRUCTLAB_FILL(member, attribute) STRUCTLAB_REAL(cudaDeviceGetAttribute)(removed++, attribute, device);
    STRUCTLAB_REMOVED_PROPERTIES(STRUCTLAB_FILL)
#undef STRUCTLAB_FILL
    return status;
}

cudaError_t cudaDeviceReset() {
    return pass(
        CallKind::other, true, [&] { return STRUCTLAB_REAL(cudaDeviceReset)(); },
        [&](ApiCall& call) { card().released(call, std::nullopt); });
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t size, cudaMemcpyKind kind) {
    return pass(
        CallKind::copy, true, [&] { return STRUCTLAB_REAL(cudaMemcpy)(target, source, size, kind); },
        [&](ApiCall& call) { record_transfer(call, target, source, size); });
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return pass(
        CallKind::copy, true,
        [&] { return STRUCTLAB_REAL(cudaMemcpy2D)(target, target_pitch, source, source_pitch, width, height, kind); },
        [&](ApiCall& call) {
            card().read_back(number(target));
            if (height > 0)
                call.session.recorder.record_write(number(target), (height - 1) * target_pitch + width,
                                                   trace::Writer::copy);
        });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return pass(
        CallKind::copy, false, [&] { return STRUCTLAB_REAL(cudaMemcpyAsync)(target, source, size, kind, stream); },
        [&](ApiCall& call) { card().queued(call); });
}

cudaError_t cudaMemset(void* target, int value, size_t size) {
    return pass(
        CallKind::fill, true, [&] { return STRUCTLAB_REAL(cudaMemset)(target, value, size); },
        [&](ApiCall& call) {
            call.record.fill_value = value;
            record_transfer(call, target, nullptr, size);
        });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
    return pass(
        CallKind::copy, true, [&] { return STRUCTLAB_REAL(cudaMemcpyToSymbol)(symbol, source, size, offset, kind); },
        [&](ApiCall& call) { record_transfer(call, within_symbol(symbol, offset), source, size); });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
    return pass(
        CallKind::copy, true, [&] { return STRUCTLAB_REAL(cudaMemcpyFromSymbol)(target, symbol, size, offset, kind); },
        [&](ApiCall& call) { record_transfer(call, target, within_symbol(symbol, offset), size); });
}

cudaError_t cudaDeviceSynchronize() {
    return pass(CallKind::wait, true, [&] { return STRUCTLAB_REAL(cudaDeviceSynchronize)(); }, record_nothing);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return pass(CallKind::wait, true, [&] { return STRUCTLAB_REAL(cudaStreamSynchronize)(stream); }, record_nothing);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return pass(CallKind::wait, true, [&] { return STRUCTLAB_REAL(cudaEventSynchronize)(event); }, record_nothing);
}
}
