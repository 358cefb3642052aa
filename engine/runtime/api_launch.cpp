// Launches, and what the runtime says about kernels.
#include <fmt/format.h>

#include <cstring>

#include "runtime/context.h"
#include "runtime/kernel_run.h"

namespace structlab::runtime {
namespace {

using trace::LaunchProblem;

constexpr std::uint64_t most_threads = 1024;
constexpr std::uint64_t multiprocessors = 132;
constexpr std::uint64_t shared_per_multiprocessor = 233472;
constexpr std::uint64_t grid_barrier_bytes = 8;  // a size, and then the word that blocks add to
constexpr std::uint64_t most_shared_bytes = 232448;
// ptxas is never run, so the true count is unknown. This one does not limit occupancy.
constexpr int assumed_registers = 32;

struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative = false;
};

// Launches nest when one's argument makes another.
constinit thread_local std::array<Configuration, 16> configurations{};
constinit thread_local std::size_t configuration_count = 0;

Kernel& kernel_at(Context& gpu, const void* function) {
    const auto found = gpu.kernels.find(function);
    require(found != gpu.kernels.end(), cudaErrorInvalidDeviceFunction, "it was not given a __global__ function");
    return found->second;
}

std::uint64_t thread_limit(const Kernel& kernel) {
    const std::uint64_t bound = kernel.routine->source->max_threads;
    return bound != 0 ? bound : most_threads;
}

std::uint64_t dynamic_shared_limit(const Kernel& kernel) {
    return kernel.dynamic_shared_limit.value_or(default_shared_bytes -
                                                std::min(kernel.static_shared_bytes(), default_shared_bytes));
}

int blocks_per_multiprocessor(const Kernel& kernel, int block_size, std::size_t dynamic_bytes) {
    constexpr std::uint64_t reserved_per_block = 1024;
    require(block_size > 0, cudaErrorInvalidValue, "the block size is not positive");
    if (static_cast<std::uint64_t>(block_size) > thread_limit(kernel) || dynamic_bytes > dynamic_shared_limit(kernel))
        return 0;
    const std::uint64_t shared = (kernel.static_shared_bytes() + dynamic_bytes + reserved_per_block + 127) / 128 * 128;
    return std::min({32, 64 / ((block_size + 31) / 32), static_cast<int>(shared_per_multiprocessor / shared)});
}

std::pair<LaunchProblem, std::string> problem_with(const Kernel& kernel, const device::Launch& launch,
                                                   bool is_cooperative) {
    const auto& [grid, block] = std::tie(launch.grid, launch.block);
    const auto spelled = [](const trace::Triple& size) {
        return fmt::format("({}, {}, {})", size[0], size[1], size[2]);
    };
    if (std::ranges::count(grid, 0U) > 0)
        return {LaunchProblem::empty_grid, fmt::format("the grid {} has a dimension of 0", spelled(grid))};
    if (std::ranges::count(block, 0U) > 0)
        return {LaunchProblem::empty_block, fmt::format("the block {} has a dimension of 0", spelled(block))};
    const double threads = static_cast<double>(block[0]) * block[1] * block[2];
    if (threads > static_cast<double>(thread_limit(kernel))) {
        return {LaunchProblem::too_many_threads,
                fmt::format("a block has {:.0f} threads, and {} allows {}", threads,
                            thread_limit(kernel) < most_threads ? "__launch_bounds__" : "the device",
                            thread_limit(kernel))};
    }
    if (block[2] > 64)
        return {LaunchProblem::block_too_deep, fmt::format("the block {} is deeper than 64", spelled(block))};
    if (grid[0] > INT32_MAX || grid[1] > 65535 || grid[2] > 65535)
        return {LaunchProblem::grid_too_large,
                fmt::format("the grid {} is larger than (2147483647, 65535, 65535)", spelled(grid))};
    if (launch.dynamic_shared_bytes > dynamic_shared_limit(kernel)) {
        return {LaunchProblem::too_much_shared_memory,
                fmt::format("it asks for {} bytes of dynamic shared memory, and the kernel may have {}",
                            launch.dynamic_shared_bytes, dynamic_shared_limit(kernel))};
    }
    if (!is_cooperative) return {};
    const std::uint64_t resident =
        std::uint64_t{multiprocessors} *
        blocks_per_multiprocessor(kernel, static_cast<int>(threads), launch.dynamic_shared_bytes);
    if (launch.blocks() <= resident) return {};
    return {LaunchProblem::not_all_resident,
            fmt::format("all {} blocks of a cooperative launch must run at once, and the device holds {} of this size",
                        launch.blocks(), resident)};
}

void launch_kernel(ApiCall& call, Context& gpu, const void* function, const Configuration& given, void** values) {
    Kernel& kernel = kernel_at(gpu, function);
    gpu.check_stream(given.stream);
    const ptx::Function& source = *kernel.routine->source;
    if (!kernel.description)
        kernel.description = recorder::describe_kernel(*kernel.module->debug, source.name, function);
    device::Launch launch{&kernel.module->program->decode_kernel(*kernel.routine),
                          {given.grid.x, given.grid.y, given.grid.z},
                          {given.block.x, given.block.y, given.block.z},
                          given.shared_bytes,
                          {}};
    const std::uint64_t number = ++gpu.launches_asked;
    const trace::Launch recorded{.grid = launch.grid, .block = launch.block, .shared_bytes = given.shared_bytes};
    if (auto [problem, reason] = problem_with(kernel, launch, given.is_cooperative); problem != LaunchProblem::none) {
        const cudaError_t status =
            problem == LaunchProblem::not_all_resident ? cudaErrorCooperativeLaunchTooLarge : cudaErrorInvalidValue;
        call.record.problem = problem;
        call.record.status = error_name(status);
        recorder::record_launch(call, *kernel.description, recorded, {});
        throw Refusal{status, std::move(reason)};
    }
    if (given.is_cooperative) {
        launch.grid_barrier = gpu.machine.memory.allocate(Storage::device_variable, grid_barrier_bytes);
        if (launch.grid_barrier == nullptr) throw std::bad_alloc();
    }
    std::vector<recorder::Argument> arguments;
    for (std::size_t index = 0; index < source.parameters.size(); ++index) {
        Region* region =
            gpu.machine.memory.allocate(Storage::argument, source.variables[source.parameters[index]].size);
        if (region == nullptr) throw std::bad_alloc();
        std::memcpy(region->bytes, values[index], region->size);
        if (const auto& declared = kernel.description->declaration.parameters;
            declared.size() == source.parameters.size()) {
            for (const trace::Run& part :
                 recorder::never_set_in_argument(call.session, declared[index].type, region->bytes, region->size))
                region->make_undefined(part.start, part.size);
        }
        launch.arguments.push_back(region);
        arguments.push_back({raw(region->base), {region->bytes, region->size}, values[index]});
    }
    const recorder::Arguments objects = recorder::record_launch(call, *kernel.description, recorded, arguments);
    trace::Step step = call.step;
    step.kind = trace::StepKind::kernel;
    step.function = kernel.description->name;
    step.issued = gpu.add_work(call, given.stream, true);
    gpu.printing_kernel_was_launched |= launch.kernel->prints;
    step.callers.insert(step.callers.begin(), step.at);
    // The arguments go when the work does, whether it ran or was dropped after an earlier kernel failed.
    const std::shared_ptr<void> cleanup(nullptr, [&gpu, objects, launch](void*) {
        for (const auto& object : objects) recorder::session().recorder.end_quietly(*object);
        for (Region* region : launch.arguments) gpu.machine.memory.release(*region);
        if (launch.grid_barrier != nullptr) gpu.machine.memory.release(*launch.grid_barrier);
    });
    gpu.submit(given.stream,
               [&gpu, &kernel, launch, number, step, cleanup] { run_kernel(gpu, kernel, launch, number, step); });
}

}  // namespace

std::uint64_t Kernel::static_shared_bytes() const {
    std::uint64_t total = 0;
    for (const Region* region : module->program->code_of(*routine).shared)
        total += region != &module->program->dynamic_shared() ? region->size : 0;
    return total;
}

// NOLINTBEGIN(readability-identifier-naming): the runtime's names
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    configurations[configuration_count++ % configurations.size()] = {grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
    if (configuration_count == 0) {
        return api(
            CallKind::launch,
            [](ApiCall&, Context&) {
                throw Refusal{cudaErrorMissingConfiguration, "a kernel was called without <<<...>>>"};
            },
            Manner::ordinary, "launch");
    }
    const Configuration& top = configurations[--configuration_count % configurations.size()];
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* function) {
    *handle = static_cast<cudaKernel_t>(const_cast<void*>(function));
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** values, size_t shared_bytes,
                               cudaStream_t stream) {
    return api(
        CallKind::launch,
        [&](ApiCall& call, Context& gpu) {
            launch_kernel(call, gpu, handle, {grid, block, shared_bytes, stream}, values);
        },
        Manner::ordinary, "launch");
}
// NOLINTEND(readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** values, size_t shared_bytes,
                             cudaStream_t stream) {
    return api(CallKind::launch, [&](ApiCall& call, Context& gpu) {
        launch_kernel(call, gpu, function, {grid, block, shared_bytes, stream}, values);
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** values, size_t shared_bytes,
                                        cudaStream_t stream) {
    return api(CallKind::launch, [&](ApiCall& call, Context& gpu) {
        launch_kernel(call, gpu, function, {grid, block, shared_bytes, stream, true}, values);
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* function, void** values) {
    return api(CallKind::launch, [&](ApiCall& call, Context& gpu) {
        require(given != nullptr, cudaErrorInvalidValue, "its configuration is null");
        Configuration configuration{given->gridDim, given->blockDim, given->dynamicSmemBytes, given->stream};
        for (const cudaLaunchAttribute& attribute : std::span(given->attrs, given->numAttrs)) {
            if (attribute.id == cudaLaunchAttributeClusterDimension)
                call.session.stop(trace::EndKind::unsupported, "a cluster launch");
            if (attribute.id == cudaLaunchAttributeCooperative)
                configuration.is_cooperative = attribute.val.cooperative != 0;
        }
        launch_kernel(call, gpu, function, configuration, values);
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
    return answer(result, [&](Context& gpu) {
        const Kernel& kernel = kernel_at(gpu, function);
        cudaFuncAttributes attributes{};
        attributes.sharedSizeBytes = kernel.static_shared_bytes();
        attributes.maxThreadsPerBlock = static_cast<int>(thread_limit(kernel));
        attributes.numRegs = assumed_registers;
        attributes.ptxVersion = kernel.routine->source->architecture;  // CUB chooses its kernels by it
        attributes.binaryVersion = 90;
        attributes.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
        attributes.preferredShmemCarveout = -1;
        return attributes;
    });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
    return api(
        [&](ApiCall&, Context& gpu) {
            Kernel& kernel = kernel_at(gpu, function);
            if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
            require(value >= 0 && kernel.static_shared_bytes() + value <= most_shared_bytes, cudaErrorInvalidValue,
                    "a block can have at most 232448 bytes of shared memory");
            kernel.dynamic_shared_limit = value;
        },
        Manner::query);
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
    return api([&](ApiCall&, Context& gpu) { kernel_at(gpu, function); }, Manner::query);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* result, const void* function, int block_size,
                                                          size_t dynamic_bytes) {
    return answer(result, [&](Context& gpu) {
        return blocks_per_multiprocessor(kernel_at(gpu, function), block_size, dynamic_bytes);
    });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* result, const void* function, int blocks,
                                                      int block_size) {
    return answer(result, [&](Context& gpu) {
        const Kernel& kernel = kernel_at(gpu, function);
        require(blocks > 0 && blocks_per_multiprocessor(kernel, block_size, 0) >= blocks, cudaErrorInvalidValue,
                "a multiprocessor cannot hold that many blocks");
        // NVIDIA's answer leaves out what each block reserves.
        const std::uint64_t share = shared_per_multiprocessor / blocks / 128 * 128;
        return std::min(dynamic_shared_limit(kernel), share - kernel.static_shared_bytes());
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* result, const void* function, int block_size,
                                                                   size_t dynamic_bytes, unsigned /*flags*/) {
    return answer(result, [&](Context& gpu) {
        return blocks_per_multiprocessor(kernel_at(gpu, function), block_size, dynamic_bytes);
    });
}
}

}  // namespace structlab::runtime
