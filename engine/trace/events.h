// The facts that the runtime records. A run is a sequence of steps; every other event belongs to the Step before it.
// No event says that something is a mistake: that is for analysis.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "trace/footprint.h"
#include "trace/kernel_events.h"
#include "trace/types.h"

namespace structlab::trace {

using StepIndex = std::uint32_t;

struct Bytes {
    std::vector<std::uint8_t> values;
};

// The recorder keeps this many of each object's first bytes, and glimpses of the rest where a fault leads there.
constexpr std::uint64_t captured_bytes = 16384;

enum class StepKind : std::uint8_t { start, statement, call, kernel, transfer, main_returns, end };

struct Step {
    StepKind kind = StepKind::statement;
    Line at;
    std::vector<Line> callers;  // the user's own, innermost first
    std::string function;
    StepIndex issued = 0;     // for work done later (a kernel, a transfer): the call that asked for it
    bool summarised = false;  // stands for many statements
};

struct TypeDefinition {
    TypeId id = 0;
    Type type;
};

struct Birth {
    ObjectId id = 0;
    Storage storage = Storage::stack;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string name;  // variables only
    TypeId type = 0;
    Line at;
    std::string origin;       // the function or kernel that declares it, or the allocator
    std::uint64_t frame = 0;  // the same for the variables of one activation or launch
    bool is_parameter = false;
    bool by_library = false;  // allocated inside a library, such as a container
    ObjectId stand_in = 0;    // the host's stand-in for a device variable
    TypeId device_type = 0;   // for a device variable
    std::uint64_t pitch = 0;
    std::uint64_t row_bytes = 0;
    Thread owner;                // of shared and local memory: the one block, or thread, that this stands for
    bool is_dynamic = false;     // shared memory whose size the launch gives
    bool is_unrecorded = false;  // the trace has none of its bytes
};

struct Death {
    ObjectId id = 0;
    std::string by;  // the function that released it; empty at the end of a scope
    Line at;         // where it is not the step's line
};

enum class Writer : std::uint8_t {
    initial,
    statement,
    nearby_statement,  // seen to have changed at this step, perhaps by a later line that left no step of its own
    call,
    copy,
    fill,
    kernel,
    glimpse  // no write: bytes beyond the captured ones, as they were then
};

struct Store {
    ObjectId object = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Bytes bytes;  // those of its pieces, end to end; there may be fewer than were written
    Writer writer = Writer::statement;
    std::uint64_t source = 0;  // of a copy
    Line at;                   // where it is not the step's line
    // With a stride, `size` spans pieces that start so far apart, and the bytes between them were not written.
    std::uint64_t stride = 0;
    std::uint64_t piece = 0;
    bool is_summary = false;  // some of these bytes were written, and it is not known which

    void set_run(const Run& pieces) {
        offset = pieces.start;
        size = pieces.end() - pieces.start;
        stride = pieces.count > 1 ? pieces.stride : 0;
        piece = pieces.count > 1 ? pieces.size : 0;
    }
    [[nodiscard]] Run run() const {
        return stride == 0 ? Run{offset, size} : Run{offset, piece, stride, (size - piece) / stride + 1};
    }
    // Where in `bytes` the byte at this offset of the object is, if it is there.
    [[nodiscard]] std::optional<std::size_t> index_of(std::uint64_t byte) const {
        const std::uint64_t into = byte - offset;
        if (into >= size || (stride != 0 && into % stride >= piece)) return std::nullopt;
        const std::uint64_t index = stride == 0 ? into : into / stride * piece + into % stride;
        return index < bytes.values.size() ? std::optional(index) : std::nullopt;
    }
    // The offset after the last byte that it has the value of.
    [[nodiscard]] std::uint64_t end_of_values() const {
        const std::uint64_t count = bytes.values.size();
        return offset + (stride == 0 || count == 0 ? count : (count - 1) / piece * stride + (count - 1) % piece + 1);
    }
};

// Bytes of a large object past the captured ones, as its last write left them. They are there to be looked at: only a
// run that is to be viewed has any, and no finding rests on them.
struct Contents {
    ObjectId object = 0;
    std::uint64_t offset = 0;
    Bytes bytes;
    Bytes unwritten;  // a bit for each of those, the lowest first; empty if none is set
};

using StreamId = std::uint32_t;  // 0 is "none"
constexpr StreamId default_stream = 1;

// The work that a stream has been given after a step, when nothing makes that work finish first.
struct Unordered {
    StreamId stream = 0;
    StepIndex after = 0;
};

// When a copy or a fill is complete, for the host that asked.
enum class Completion : std::uint8_t {
    as_waited_for,
    at_once_in_practice  // an H100 finishes it before the call returns, though CUDA does not promise that
};

enum class Direction : std::uint8_t { host_to_host, host_to_device, device_to_host, device_to_device, inferred, none };

// A stream was told to wait for an event.
struct EventWait {
    Line at;
    StepIndex after = 0;  // the latest work that any stream had been given by then
    Line recorded_at;
    StreamId recorded_in = 0;  // 0 if it had not been recorded
};

enum class CallKind : std::uint8_t {
    other,
    launch,
    allocation,
    release,
    copy,
    fill,
    registration,  // of host memory
    wait,          // for the device, a stream or an event
    last_error,    // cudaGetLastError and cudaPeekAtLastError
    event_time
};

// Why a launch's configuration was refused.
enum class LaunchProblem : std::uint8_t {
    none,
    empty_grid,
    empty_block,
    too_many_threads,
    block_too_deep,
    grid_too_large,
    too_much_shared_memory,
    not_all_resident  // the blocks of a cooperative launch
};

struct Call {
    std::string name;
    CallKind kind = CallKind::other;
    std::string status = "cudaSuccess";
    bool inherited = false;  // the status reports earlier work, not this call
    std::string reason;      // why the runtime refused it, to be quoted and never parsed
    LaunchProblem problem = LaunchProblem::none;
    std::int32_t fill_value = 0;  // as it was given; only its low byte is used
    std::uint64_t target = 0;
    std::uint64_t source = 0;
    std::uint64_t size = 0;  // the span at the target, where rows are apart
    std::uint64_t source_size = 0;
    std::uint64_t symbol = 0;
    Direction direction = Direction::none;
    bool is_pitched = false;
    // For a call that gives a stream work on memory:
    StreamId stream = 0;
    bool is_non_blocking = false;      // that stream and the default one do not wait for each other
    std::vector<Unordered> unordered;  // other streams' work that may run at the same time
    std::vector<EventWait> waits;      // the stream's latest, since its work before this
    Completion completion = Completion::as_waited_for;

    [[nodiscard]] bool failed() const { return status != "cudaSuccess" && status != "cudaErrorNotReady"; }
};

// Bytes that really moved, by the runtime or by the host's memcpy.
struct Transfer {
    std::uint64_t target = 0;
    std::uint64_t source = 0;  // 0 for a fill
    std::uint64_t size = 0;
    std::uint64_t unwritten = 0;  // how many of the source's bytes nothing had written
};

struct Launch {
    std::string kernel;
    Line declared;
    Triple grid{};
    Triple block{};
    std::uint64_t shared_bytes = 0;
    std::vector<ObjectId> arguments;
    std::vector<TypeId> host_types;  // the same parameters as the host compiler laid them out
};

// The bytes of an object that one line read or wrote.
struct Touch : Footprint {
    ObjectId object = 0;
    bool by_host = false;
    bool is_write = false;
    bool is_strong = false;    // atomic or volatile
    bool after_fence = false;  // the kernel also ran a fence, so a strong access may be a signal
    Line at;
    std::vector<Unordered> unordered;  // for the host: work that it had asked for and not waited for
};

// What one line of the host's read of an object in ordinary host memory, since the runtime call before. It is recorded
// only once a kernel has been launched, and starts no step, so the step before it may be another line's. It comes after
// the stores that came before the reads, and perhaps after later ones. All of `runs` was read, and so were both bounds.
struct HostRead : Footprint {
    ObjectId object = 0;
    Line at;
};

struct Fault {
    FaultKind kind = FaultKind::unmapped;
    bool by_host = false;
    bool fatal = false;
    bool is_write = false;
    std::uint64_t address = 0;
    std::uint64_t highest = 0;
    std::uint64_t size = 0;
    std::uint64_t count = 1;
    ObjectId object = 0;  // the one that the address is in or next to
    Line at;
    Triple block{};
    Triple thread{};
    std::uint64_t pointer = 0;
    std::vector<Hop> walk;  // the pointers that were loaded on the way, nearest to the access first
    std::string detail;
    CallKind during = CallKind::other;  // the runtime call in which the host faulted
    std::string status;                 // what the runtime reports from now on
    Line computed_at;  // where a function made the address that it returned, or a variable's address was stored
    Thread owner;      // of another's variable
    // A result of unwritten data is a fault only once the host can have it, which may be in a later step. Then this is
    // the step of the kernel that used the data, and `pointer` is where the result lay.
    StepIndex used_in = 0;
};

enum class EndKind : std::uint8_t {
    exited,
    signal,
    limit,
    unsupported,
    rejected  // the last stage of a real build, which we skip, would have refused the device code
};

// One of the host's whole numbers, at two moments.
struct Change {
    std::string name;
    std::int64_t from = 0;
    std::int64_t to = 0;

    bool operator==(const Change&) const = default;
};

// Where the time had gone when it ran out. Times are milliseconds, of those that count towards the limit.
struct TimeSpent {
    std::uint64_t total = 0;
    std::uint64_t in_kernels = 0;
    std::uint64_t latest = 0;  // in the launch that was running, or else on the host since the last one
    std::uint64_t launches = 0;
    std::uint32_t cores = 1;  // the most that a launch had

    // Of the launch that was running, if one was. Work is counted in instructions, roughly.
    std::uint64_t blocks = 0;
    std::uint64_t blocks_done = 0;
    std::uint64_t most_work_of_one_done = 0;
    std::uint64_t work_of_running = 0;
    Triple running{};      // the unfinished block that had done the most
    bool repeats = false;  // its threads came back to a state that they had been in, with memory unchanged

    // Otherwise, of the variables of the host's functions that were running all through this last stretch.
    std::uint64_t watched = 0;
    std::vector<Change> changes;  // the outermost few
    bool is_still = false;        // none of any type differed, and no other function was running at its end

    bool operator==(const TimeSpent&) const = default;
};

struct End {
    EndKind kind = EndKind::exited;
    std::string detail;
    Line at;
    std::string option;  // what sets the limit that was met
    TimeSpent time;      // its total is 0 unless that limit was the time's
};

// From here on the trace holds only faults, failed calls and the objects that they name.
struct DetailEnds {
    std::uint64_t limit = 0;
};

// Address ranges of this run that belong to no object.
struct AddressMap {
    std::array<std::uint64_t, 2> device{};
    std::array<std::uint64_t, 2> device_code{};
    std::array<std::uint64_t, 2> device_stack{};
    std::array<std::uint64_t, 2> host_code{};
    std::array<std::uint64_t, 2> host_stack{};
};

// The real GPU that the program runs on, or why there is none.
struct Gpu {
    std::string name;
    bool reads_host_memory = false;
    std::string problem;
};

using Event =
    std::variant<Step, TypeDefinition, Birth, Death, Store, Call, Transfer, Launch, Touch, Fault, End, DetailEnds,
                 AddressMap, Gpu, Race, RacesUnchecked, Divergence, Overlay, Indexing, HostRead, NonFinite, Contents>;

}  // namespace structlab::trace
