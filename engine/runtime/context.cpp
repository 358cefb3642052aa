#include "runtime/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "runtime/cores.h"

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

class FilledRegion final : public recorder::Filled {
public:
    explicit FilledRegion(Region& region) : region_(region) {}

    bool will_read(std::uint64_t offset, std::uint64_t size) override {
        if (!region_.may_hold_filler()) return false;
        const bool is_unwritten = region_.holds_filler(offset) && region_.holds_filler(offset + size - 1);
        region_.clear_filler(offset, size);
        return is_unwritten;
    }
    void will_write(std::uint64_t offset, std::uint64_t size) override { region_.will_write(offset, size); }
    [[nodiscard]] recorder::Stretch written_around(std::uint64_t offset) const override {
        constexpr std::uint64_t piece = 512;
        const recorder::Stretch all{0, region_.size};
        if (!region_.may_hold_filler()) return all;
        const recorder::Stretch part = all.within({offset / piece * piece, piece});
        return region_.definedness.count_undefined(part.start, part.size) == 0 ? part : recorder::Stretch{};
    }

private:
    Region& region_;
};

trace::Bytes unwritten_bits(const Region& region, std::uint64_t offset, std::uint64_t size) {
    if (region.definedness.count_undefined(offset, size) == 0) return {};
    trace::Bytes bits{std::vector<std::uint8_t>((size + 7) / 8)};
    for (std::uint64_t index = 0; index < size; ++index) {
        const std::uint64_t byte = offset + index;
        if (region.host_can_reach()
                ? region.holds_filler(byte)
                : region.definedness.is_undefined(byte, 1) && region.result_at(byte) == device::UseSet::none)
            bits.values[index / 8] |= 1U << index % 8;
    }
    return bits;
}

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
    machine.cores = std::make_unique<MachineCores>(session);
    machine.progress = trace::map_progress(session.settings.progress_path);
    session.addresses.device = bounds(device::ranges::all);
    session.addresses.device_code = bounds(device::ranges::code);
    session.addresses.device_stack = bounds(device::ranges::local);
    session.recorder.emit(session.addresses);
    session.recorder.large_arrays.unwritten_in = [this](const recorder::Tracked& object, std::uint64_t offset,
                                                        std::uint64_t size) {
        const Region* region = machine.memory.find(device::Address{object.address});
        return region != nullptr ? std::optional(unwritten_bits(*region, offset, size)) : std::nullopt;
    };
}

void Context::note_wait() {
    recorder::Session& session = recorder::session();
    session.work_is_pending = order.may_reach_host() || (session.recorder.is_full() && !queue.is_idle());
    for (std::size_t index = target_points_.size(); index-- > 0;) {
        if (!order.host_has_waited(target_points_[index])) continue;
        target_points_.erase(target_points_.begin() + static_cast<std::ptrdiff_t>(index));
        session.unwaited_targets.erase(session.unwaited_targets.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

void Context::watch_until_waited(cudaStream_t stream, std::uint64_t address, std::uint64_t size) {
    constexpr std::size_t most_targets = 16;  // each of the host's accesses is compared with them all
    if (target_points_.size() == most_targets) return;
    target_points_.push_back(order.mark(stream));
    recorder::session().unwaited_targets.push_back({address, address + size});
}

void Context::wait_for_everything() {
    queue.finish_all();
    order.host_waits_for_all();
    note_wait();
}

void Context::program_ends() {
    is_exiting = true;
    wait_for_everything();
}

void Context::do_early(ApiCall& call, WorkQueue::Id work) {
    if (!queue.finish(work)) return;
    did_work_early = true;
    call.reopen();
}

void Context::wait_for(ApiCall& call, WorkQueue::Id work, const StreamOrder::Point& point) {
    if (queue.finish(work)) call.reopen();
    order.host_waits(point);
    note_wait();
    throw_if_failed(call, *this);
}

void Context::wait_for_stream(ApiCall& call, cudaStream_t stream) {
    wait_for(call, queue.fence(stream), order.mark(stream));
}

void Context::wait_for_all(ApiCall& call) {
    const bool had_work = !queue.is_idle();
    wait_for_everything();
    if (had_work) call.reopen();
    throw_if_failed(call, *this);
}

trace::StepIndex Context::add_work(ApiCall& call, cudaStream_t stream, bool reaches_host) {
    const trace::StepIndex step = call.session.recorder.commit_step();
    order.add_work(stream, step, reaches_host, call.record);
    // Past the trace's limit there are no steps to order by, but a host that polls must still be noticed.
    call.session.work_is_pending |= reaches_host;
    return step;
}

void Context::check_stream(cudaStream_t stream) const {
    require(queue.knows(stream), cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
}

WorkQueue::Id Context::submit(cudaStream_t stream, std::function<void()> perform, WorkQueue::Id after) {
    return queue.submit(stream, after, [this, work = std::move(perform)] {
        if (sticky_error == cudaSuccess) work();
    });
}

Region* Context::allocate(ApiCall& call, void** result, std::size_t size, Storage storage, std::size_t pitch,
                          std::size_t row_bytes) {
    call.record.target = number(static_cast<void*>(result));
    call.record.size = size;
    require(result != nullptr, cudaErrorInvalidValue, "the pointer for its result is null");
    call.give<void*>(result, nullptr);
    if (size == 0) return nullptr;
    if (size > device_memory_bytes - allocated_bytes) {
        throw Refusal{cudaErrorMemoryAllocation, fmt::format("it asks for {} bytes, and the device has {} free", size,
                                                             device_memory_bytes - allocated_bytes)};
    }
    Region* region = machine.memory.allocate(storage, size);
    if (region == nullptr) call.session.stop_for_memory(size);
    if (storage == Storage::device_global) allocated_bytes += size;
    allocations.insert(region);
    trace::Birth birth = call.birth(storage, raw(region->base), size);
    birth.pitch = pitch;
    birth.row_bytes = row_bytes;
    track(*region, birth);
    call.give(result, as_pointer(region->base));
    return region;
}

void Context::track(Region& region, trace::Birth birth) {
    recorder::Tracked& object = recorder::session().recorder.create(std::move(birth), region.bytes);
    object.watched = region.host_can_reach();
    if (object.watched) recorder::session().spots.follow();
    if (region.may_hold_filler()) object.filled = std::make_unique<FilledRegion>(region);
    objects[&region] = &object;
}

recorder::Tracked* Context::tracked(const Region* region) const {
    const auto found = objects.find(region);
    return found == objects.end() ? nullptr : found->second;
}

void Context::release(Region& region, const std::string& by) {
    recorder::Tracked* object = tracked(&region);
    if (object != nullptr && region.storage != Storage::registered) recorder::session().recorder.end(*object, by);
    if (region.storage == Storage::device_global) allocated_bytes -= region.size;
    allocations.erase(&region);
    stream_ordered.erase(&region);
    arrays.erase(as_pointer(region.base));
    pinned_flags.erase(&region);
    machine.memory.release(region);
}

cudaError_t perform(const char* name, const void* caller, CallKind kind, Manner manner, const CallBody& body) {
    ApiCall call(name, kind, caller);
    call.is_quiet = manner != Manner::ordinary;
    Context& gpu = context();
    try {
        // A launch blocks on hardware, too, once this much work is queued.
        constexpr std::size_t longest_queue = 1024;
        if (gpu.queue.size() > longest_queue) gpu.do_early(call, gpu.queue.oldest());
        if (manner != Manner::independent) throw_if_failed(call, gpu);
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
