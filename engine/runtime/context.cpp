#include "runtime/context.h"

#include <algorithm>
#include <system_error>

namespace structlab::runtime {
namespace {

struct ErrorWords {
    int status;
    const char* name;
    const char* text;
};

// Asked of NVIDIA's runtime when structlab is built; the last entry is what it says of an unknown code.
constexpr auto error_words = std::to_array<ErrorWords>({
#include "error_words.inc"
});

const ErrorWords& words_for(cudaError_t status) {
    return *std::ranges::find(error_words.begin(), error_words.end() - 1, status, &ErrorWords::status);
}

std::array<std::uint64_t, 2> bounds(device::Range range) { return {range.start, range.start + range.size}; }

void throw_if_failed(ApiCall& call, const Context& gpu) {
    if (gpu.sticky_error == cudaSuccess) return;
    call.record.inherited = true;
    throw Refusal{gpu.sticky_error, {}};
}

}  // namespace

const char* error_name(cudaError_t status) { return words_for(status).name; }
const char* error_text(cudaError_t status) { return words_for(status).text; }

cudaError_t& last_error() {
    static thread_local cudaError_t status = cudaSuccess;
    return status;
}

void require(bool holds, cudaError_t status, const char* reason) {
    if (!holds) throw Refusal{status, reason};
}

Context& context() {
    static Context& the_context = *[] {
        try {
            return new Context;
        } catch (const std::system_error& error) {
            recorder::session().stop(trace::EndKind::limit, error.what());
        }
    }();
    return the_context;
}

Context::Context() {
    recorder::Session& session = recorder::session();
    session.device = this;
    session.addresses.device = bounds(device::ranges::all);
    session.addresses.device_code = bounds(device::ranges::code);
    session.addresses.device_stack = bounds(device::ranges::local);
    session.addresses.device_shared = bounds(device::ranges::shared);
    session.recorder.emit(session.addresses);
}

void Context::finish_work() {
    queue.finish_all();
    recorder::session().work_is_pending = false;
}

void Context::program_ends() {
    is_exiting = true;
    finish_work();
}

void Context::wait_for(ApiCall& call, WorkQueue::Id work) {
    if (queue.finish(work)) call.reopen();
    call.session.work_is_pending = !queue.is_idle();
    throw_if_failed(call, *this);
}

void Context::wait_for_all(ApiCall& call) {
    if (!queue.is_idle()) {
        finish_work();
        call.reopen();
    }
    throw_if_failed(call, *this);
}

void Context::check_stream(cudaStream_t stream) const {
    require(queue.knows(stream), cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
}

WorkQueue::Id Context::submit(ApiCall& call, cudaStream_t stream, std::function<void()> perform, WorkQueue::Id after) {
    call.session.work_is_pending = true;
    const trace::StepIndex step = call.is_quiet ? 0 : call.session.recorder.commit_step();
    return queue.submit(stream, step, after, [this, work = std::move(perform)] {
        if (sticky_error == cudaSuccess) work();
    });
}

void Context::track(const Region& region, trace::Birth birth) {
    recorder::Tracked& object = recorder::session().recorder.create(std::move(birth), region.bytes);
    object.watched = region.host_can_reach();
    objects[&region] = &object;
}

recorder::Tracked* Context::tracked(const Region* region) const {
    const auto found = objects.find(region);
    return found == objects.end() ? nullptr : found->second;
}

void Context::release(Region& region, const std::string& by) {
    recorder::Tracked* object = tracked(&region);
    if (object != nullptr && region.kind != device::RegionKind::registered)
        recorder::session().recorder.end(*object, by);
    if (region.kind == device::RegionKind::global) allocated_bytes -= region.size;
    allocations.erase(&region);
    machine.memory.release(region);
}

cudaError_t perform(const char* name, const void* caller, CallKind kind, const CallBody& body) {
    ApiCall call(name, caller);
    call.is_quiet = kind != CallKind::ordinary;
    Context& gpu = context();
    try {
        // A launch blocks on hardware, too, once this much work is queued.
        constexpr std::size_t longest_queue = 1024;
        if (gpu.queue.size() > longest_queue) gpu.wait_for(call, gpu.queue.oldest());
        if (kind != CallKind::independent) throw_if_failed(call, gpu);
        body(call, gpu);
    } catch (const Refusal& refusal) {
        call.record.status = error_name(refusal.status);
        call.record.reason = refusal.reason;
        if (refusal.status != cudaErrorNotReady) last_error() = refusal.status;
        return refusal.status;
    } catch (const std::bad_alloc&) {
        call.session.stop_for_memory(0);
    }
    return cudaSuccess;
}

}  // namespace structlab::runtime
