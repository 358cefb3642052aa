// The state of the virtual GPU as the CUDA runtime presents it, and the frame in which each runtime call runs.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

#include "device/launch.h"
#include "device/program.h"
#include "recorder/device_code.h"
#include "runtime/journal.h"
#include "runtime/stream_order.h"
#include "runtime/traffic.h"
#include "runtime/work_queue.h"

namespace structlab::runtime {

using device::Region;
using recorder::ApiCall;
using trace::CallKind;
using trace::Storage;

constexpr std::uint64_t device_memory_bytes = 85'017'493'504;  // an H100's
constexpr std::uint64_t default_shared_bytes = 48 << 10;

struct Module {
    std::unique_ptr<device::Program> program;
    std::unique_ptr<debuginfo::DeviceProgram> debug;
    std::uint64_t routines_before = 0;
    const void* wrapper = nullptr;  // of its fat binary; if it was linked, of any file's in the same executable
    bool is_linked = false;
};

struct Kernel {
    Module* module = nullptr;
    const device::Routine* routine = nullptr;
    std::optional<recorder::KernelDescription> description;
    std::optional<std::uint64_t> dynamic_shared_limit;
    std::uint64_t launches_run = 0;

    [[nodiscard]] std::uint64_t static_shared_bytes() const;
};

struct Event {
    unsigned flags = 0;
    WorkQueue::Id work = 0;
    StreamOrder::Mark mark;
    std::shared_ptr<std::uint64_t> time;  // null until recorded
};

// A CUDA array is a device allocation whose rows lie end to end. Its handle is its address.
struct Array {
    Region* region = nullptr;
    cudaChannelFormatDesc format{};
    device::TexelFormat texel;
    cudaExtent extent{};  // in texels; a height of 0 means one dimension
    unsigned flags = 0;

    [[nodiscard]] std::uint64_t row_bytes() const { return extent.width * texel.bytes(); }
    [[nodiscard]] std::uint64_t rows() const { return std::max<std::uint64_t>(extent.height, 1); }
};

// Thrown inside a runtime call to end it with an error. The reason is a sentence's worth of fact for the trace.
struct Refusal {
    cudaError_t status;
    std::string reason;
};

void require(bool holds, cudaError_t status, const char* reason);

// Ends the run, once the work that came before the call is done.
[[noreturn]] void stop_as_unsupported(ApiCall& call, std::string feature);

// What the trace has from earlier launches, so that a loop does not fill it with more of the same.
struct AlreadyTold {
    std::set<std::tuple<trace::Line, trace::Line, trace::Distance, bool>> races;
    std::set<trace::Line> barriers;
    std::set<trace::Line> overlays;
    std::set<trace::Line> event_times;
    std::set<std::pair<trace::Line, bool>> non_finites;
    std::map<std::tuple<trace::Line, std::uint64_t, const void*, bool>, std::int64_t> indices;  // the farthest from 0
    bool unchecked_races = false;
};

struct Context final : recorder::Device {
    Context();
    void interrupt() override { machine.interrupt = true; }
    [[nodiscard]] std::vector<trace::Unordered> unwaited_work() const override { return order.unwaited(); }
    void wait_for_everything() override;
    void program_ends() override;

    // Does the work now, though the program does not wait for it.
    void do_early(ApiCall& call, WorkQueue::Id work);
    // Each throws the error of a kernel that failed meanwhile.
    void wait_for(ApiCall& call, WorkQueue::Id work, const StreamOrder::Point& point);
    void wait_for_stream(ApiCall& call, cudaStream_t stream);
    void wait_for_all(ApiCall& call);
    // Puts the call in its stream's order as work on memory, whether that is done at once or queued. Gives its step.
    trace::StepIndex add_work(ApiCall& call, cudaStream_t stream, bool reaches_host);
    WorkQueue::Id submit(cudaStream_t stream, std::function<void()> perform, WorkQueue::Id after = 0);
    // Pageable memory that the stream's latest work writes.
    void watch_until_waited(cudaStream_t stream, std::uint64_t address, std::uint64_t size);
    void check_stream(cudaStream_t stream) const;

    // Gives the program the address. Null for a size of 0.
    Region* allocate(ApiCall& call, void** result, std::size_t size, Storage storage, std::size_t pitch = 0,
                     std::size_t row_bytes = 0);
    [[nodiscard]] bool is_array(const Region& region) const { return arrays.contains(as_pointer(region.base)); }
    void track(Region& region, trace::Birth birth);
    void release(Region& region, const std::string& by);
    [[nodiscard]] recorder::Tracked* tracked(const Region* region) const;

    device::Machine machine;
    Journal journal{machine};
    TrafficTable traffic;
    WorkQueue queue;
    StreamOrder order;
    AlreadyTold told;
    std::deque<Module> modules;
    std::unordered_map<const void*, Kernel> kernels;   // by host function
    std::unordered_map<const void*, Region*> symbols;  // by stand-in
    std::unordered_map<const Region*, recorder::Tracked*> objects;
    std::set<Region*> allocations;           // those that the program may free
    std::set<const Region*> stream_ordered;  // those of them from cudaMallocAsync
    std::map<const void*, Array> arrays;
    std::vector<std::pair<cudaResourceDesc, cudaTextureDesc>> texture_requests;  // one for each of machine.textures
    std::map<const Region*, unsigned> pinned_flags;
    std::map<cudaEvent_t, Event> events;
    std::map<cudaLimit, std::size_t> limits;
    std::uint64_t last_handle = 0x1000;
    std::uint64_t allocated_bytes = 0;
    std::uint64_t launches_asked = 0;
    unsigned device_flags = cudaDeviceMapHost;
    cudaFuncCache cache_preference = cudaFuncCachePreferNone;
    cudaError_t sticky_error = cudaSuccess;
    bool heap_was_used = false;
    bool printing_kernel_was_launched = false;
    bool did_work_early = false;  // since the program last asked whether some was done
    bool is_exiting = false;

private:
    void note_wait();

    std::vector<StreamOrder::Point> target_points_;  // for each of the session's unwaited targets
};

Context& context();
cudaError_t& last_error();
const char* error_name(cudaError_t status);
const char* error_text(cudaError_t status);

enum class Manner : std::uint8_t {
    ordinary,
    query,       // no step unless it fails
    independent  // a query that a failed kernel does not affect
};

using CallBody = std::function<void(ApiCall&, Context&)>;
cudaError_t perform(const char* name, const void* caller, CallKind kind, Manner manner, const CallBody& body);

// The whole of a runtime function's definition: `return api([&](ApiCall& call, Context& gpu) { ... });`
[[gnu::always_inline]] inline cudaError_t api(CallKind kind, const CallBody& body, Manner manner = Manner::ordinary,
                                              const char* name = __builtin_FUNCTION()) {
    return perform(name, __builtin_return_address(0), kind, manner, body);
}

[[gnu::always_inline]] inline cudaError_t api(const CallBody& body, Manner manner = Manner::ordinary,
                                              const char* name = __builtin_FUNCTION()) {
    return api(CallKind::other, body, manner, name);
}

// A query with one result.
template <class Value, class Compute>
[[gnu::always_inline]] inline cudaError_t answer(Value* target, Compute compute, Manner manner = Manner::query,
                                                 const char* name = __builtin_FUNCTION()) {
    return api(
        [&](ApiCall&, Context& gpu) {
            require(target != nullptr, cudaErrorInvalidValue, "the pointer for its result is null");
            *target = compute(gpu);
        },
        manner, name);
}

inline std::uint64_t number(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

}  // namespace structlab::runtime
