// Loads NVIDIA's runtime, and sends it every call that calls.cpp does not record.
#include <dlfcn.h>
#include <unistd.h>

#include "gpu/card.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
// A jump leaves the arguments as they are, whatever their types.
#define STRUCTLAB_RUNTIME_FUNCTION(name)                                                                        \
    [[gnu::used, gnu::visibility("hidden")]] void* target_of_##name = nullptr;                                  \
    __asm__(".pushsection .text\n.weak " #name "\n.type " #name ", @function\n" #name ": jmp *target_of_" #name \
            "(%rip)\n.popsection");
#include "runtime_functions.inc"
#undef STRUCTLAB_RUNTIME_FUNCTION

namespace structlab::gpu {
namespace {

constinit void* real_runtime = nullptr;

trace::Gpu describe_gpu() {
    if (real_runtime == nullptr) return {.problem = std::string("NVIDIA's runtime cannot be loaded: ") + dlerror()};
    int driver_version = 0;
    STRUCTLAB_REAL(cudaDriverGetVersion)(&driver_version);
    if (driver_version == 0) return {.problem = "this machine has no NVIDIA driver"};
    cudaDeviceProp properties{};
    const cudaError_t status = STRUCTLAB_REAL(cudaGetDeviceProperties)(&properties, 0);
    if (status != cudaSuccess) return {.problem = STRUCTLAB_REAL(cudaGetErrorString)(status)};
    return {.name = properties.name, .reads_host_memory = properties.pageableMemoryAccess != 0};
}

[[gnu::constructor]] void connect() {
    recorder::Session& session = recorder::session();
    const recorder::Inside inside;
    session.has_driver_threads = true;
    real_runtime = dlopen(session.settings.real_runtime.c_str(), RTLD_NOW | RTLD_LOCAL);
    const trace::Gpu gpu = describe_gpu();
    session.recorder.emit(gpu);
    session.recorder.flush();
    if (!gpu.problem.empty()) _exit(1);
#define STRUCTLAB_RUNTIME_FUNCTION(name) target_of_##name = find_real(#name);
#include "runtime_functions.inc"
}

}  // namespace

void* find_real(const char* name) { return dlsym(real_runtime, name); }

}  // namespace structlab::gpu
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
