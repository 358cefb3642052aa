// The device itself: errors, properties, limits and reset.
#define CUDA_ENABLE_DEPRECATED
#include <cstdio>

#include "runtime/context.h"
#include "runtime/properties.h"

namespace structlab::runtime {
namespace {

constexpr const char* bus_id = "0000:00:00.0";  // as the properties have it

void require_device(int device) { require(device == 0, cudaErrorInvalidDevice, "there is only device 0"); }

std::size_t default_limit(cudaLimit limit) {
    switch (limit) {
        case cudaLimitStackSize: return 1024;
        case cudaLimitPrintfFifoSize: return 8650752;
        case cudaLimitMallocHeapSize: return device::Heap{}.capacity;
        case cudaLimitDevRuntimePendingLaunchCount: return 2048;
        case cudaLimitMaxL2FetchGranularity: return 64;
        case cudaLimitPersistingL2CacheSize: return 9830400;
        default: throw Refusal{cudaErrorUnsupportedLimit, "the device has no such limit"};
    }
}

// The error was some earlier call's; this one only hands it over.
[[gnu::always_inline]] inline cudaError_t report_last_error(bool clears, const char* name = __builtin_FUNCTION()) {
    const cudaError_t status = last_error();
    if (status != cudaSuccess) {
        api(
            CallKind::last_error,
            [&](ApiCall& call, Context&) {
                call.record.status = error_name(status);
                call.record.inherited = true;
            },
            Manner::independent, name);
    }
    if (clears) last_error() = cudaSuccess;
    return status;
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return report_last_error(true); }
cudaError_t cudaPeekAtLastError() { return report_last_error(false); }
const char* cudaGetErrorName(cudaError_t status) { return error_name(status); }
const char* cudaGetErrorString(cudaError_t status) { return error_text(status); }

cudaError_t cudaGetDeviceCount(int* result) {
    return answer(result, [](Context&) { return 1; }, Manner::independent);
}

cudaError_t cudaGetDevice(int* result) {
    return answer(result, [](Context&) { return 0; }, Manner::independent);
}

cudaError_t cudaChooseDevice(int* result, const cudaDeviceProp* /*wanted*/) {
    return answer(result, [](Context&) { return 0; }, Manner::independent);
}

cudaError_t cudaSetDevice(int device) {
    return api([&](ApiCall&, Context&) { require_device(device); }, Manner::independent);
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
    return api([&](ApiCall&, Context&) { require_device(device); }, Manner::independent);
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
    return api([&](ApiCall&, Context&) { std::for_each_n(devices, devices != nullptr ? count : 0, require_device); },
               Manner::independent);
}

cudaError_t cudaDeviceCanAccessPeer(int* result, int device, int peer) {
    return answer(result, [&](Context&) {
        require_device(device);
        require_device(peer);
        return 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
    return api([&](ApiCall&, Context&) {
        require_device(peer);
        throw Refusal{cudaErrorPeerAccessUnsupported, "a device is not its own peer"};
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return api([&](ApiCall&, Context&) {
        require_device(peer);
        throw Refusal{cudaErrorPeerAccessNotEnabled, "a device is not its own peer"};
    });
}

cudaError_t cudaDeviceGetPCIBusId(char* result, int length, int device) {
    return api(
        [&](ApiCall&, Context&) {
            require_device(device);
            require(result != nullptr && length > 0, cudaErrorInvalidValue, "there is no room for its result");
            require(std::snprintf(result, length, "%s", bus_id) < length, cudaErrorInvalidValue,
                    "its result needs 13 bytes");
        },
        Manner::query);
}

cudaError_t cudaDeviceGetByPCIBusId(int* result, const char* wanted) {
    return answer(result, [&](Context&) {
        require(wanted != nullptr && wanted == std::string_view(bus_id), cudaErrorInvalidDevice,
                "no device has that bus id");
        return 0;
    });
}

cudaError_t cudaDriverGetVersion(int* result) {
    return answer(result, [](Context&) { return CUDART_VERSION; }, Manner::independent);
}

cudaError_t cudaRuntimeGetVersion(int* result) {
    return answer(result, [](Context&) { return CUDART_VERSION; }, Manner::independent);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
    return answer(
        result,
        [&](Context&) {
            require_device(device);
            return device_properties();
        },
        Manner::independent);
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr attribute, int device) {
    return answer(
        result,
        [&](Context&) {
            require_device(device);
            const std::optional<int> value = device_attribute(attribute);
            if (!value) throw Refusal{cudaErrorInvalidValue, "there is no such attribute"};
            return *value;
        },
        Manner::independent);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return api([&](ApiCall&, Context& gpu) { gpu.device_flags = flags | cudaDeviceMapHost; }, Manner::query);
}

cudaError_t cudaGetDeviceFlags(unsigned* result) {
    return answer(result, [](Context& gpu) { return gpu.device_flags; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return api([&](ApiCall&, Context& gpu) { gpu.cache_preference = preference; }, Manner::query);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* result) {
    return answer(result, [](Context& gpu) { return gpu.cache_preference; });
}

// An H100's banks are four bytes wide, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*width*/) {
    return api([](ApiCall&, Context&) {}, Manner::query);
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*width*/) {
    return api(
        [&](ApiCall&, Context& gpu) {
            require(gpu.kernels.contains(function), cudaErrorInvalidDeviceFunction,
                    "it was not given a __global__ function");
        },
        Manner::query);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* result) {
    return answer(result, [](Context&) { return cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetLimit(size_t* result, cudaLimit limit) {
    return answer(result,
                  [&](Context& gpu) { return gpu.limits.try_emplace(limit, default_limit(limit)).first->second; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api(
        [&](ApiCall& call, Context& gpu) {
            default_limit(limit);
            gpu.wait_for_all(call);
            require(limit != cudaLimitMallocHeapSize || !gpu.heap_was_used, cudaErrorInvalidValue,
                    "the heap's size is fixed once a kernel has allocated from it");
            require(limit != cudaLimitPrintfFifoSize || !gpu.printing_kernel_was_launched, cudaErrorInvalidValue,
                    "the printf buffer's size is fixed once a kernel that can print has been launched");
            gpu.limits[limit] = value;
            if (limit == cudaLimitMallocHeapSize) gpu.machine.heap.capacity = value;
            if (limit == cudaLimitPrintfFifoSize)
                gpu.machine.printf_capacity = std::max(value, gpu.machine.printf_capacity);
        },
        Manner::query);
}

cudaError_t cudaDeviceReset() {
    return api(
        [](ApiCall& call, Context& gpu) {
            gpu.wait_for_everything();
            call.reopen();
            call.is_quiet = false;
            for (const auto& [address, region] : std::map(gpu.machine.memory.regions())) {
                if (gpu.allocations.contains(region) || (region->storage == Storage::device_heap && !region->freed))
                    gpu.release(*region, call.record.name);
            }
            for (const Module& module : gpu.modules) module.program->initialise_variables();
            for (const auto& [stand_in, region] : gpu.symbols) {
                region->will_write(0, region->size);
                gpu.journal.host_wrote(*region, 0, region->size);
                call.session.recorder.record_changes(*gpu.tracked(region), trace::Writer::call);
            }
            gpu.queue = {};
            gpu.events.clear();
            gpu.machine.textures.clear();
            gpu.texture_requests.clear();
            gpu.limits.clear();
            gpu.machine.heap = {};
            gpu.heap_was_used = gpu.printing_kernel_was_launched = false;
            // A reset does not bring back a device that a kernel has crashed; only a new process does.
            if (gpu.sticky_error != cudaSuccess) gpu.sticky_error = cudaErrorDevicesUnavailable;
        },
        Manner::independent);
}

// With no profiler attached these do nothing on a real system either.
// NOLINTBEGIN(readability-identifier-naming): the runtime's names
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
// NOLINTEND(readability-identifier-naming)
}

}  // namespace structlab::runtime
