// Runs one kernel launch to its end, deterministically, and says what it did. It judges nothing: an access that
// hardware lets pass is carried out and listed, and one that hardware refuses ends the launch.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/memory.h"
#include "device/texture.h"
#include "device/unwritten_uses.h"
#include "trace/events.h"
#include "trace/progress.h"

namespace structlab::device {

class Observer;
class Program;
struct KernelCode;

// One thread's variable.
struct LocalVariable {
    const trace::StackVariable* declaration = nullptr;
    Address address{};
};

// An event of the trace, with what it is about in place of the object's number, which the runtime gives.
template <class Event>
struct About : Event {
    const Region* region = nullptr;
    LocalVariable local{};
};

using Fault = About<trace::Fault>;

// The bytes among a region's first that a line was the last to write.
struct LastWrite {
    const Region* region = nullptr;
    Line at;
    std::vector<trace::Run> runs;
};

// A shared variable as one block left it.
struct SharedContents {
    const Region* region = nullptr;
    std::vector<std::byte> bytes;
    Definedness definedness;
};

struct HeapChange {
    Region* region = nullptr;
    bool is_release = false;
    Line at;
};

// The launch was cut short, for no fault of its own.
struct Halt {
    enum class Reason : std::uint8_t { interrupted, unsupported };
    Reason reason = Reason::interrupted;
    Line at;
    std::string detail;
};

struct Heap {
    std::uint64_t capacity = 8 << 20;
    std::uint64_t used = 0;
};

struct Launch {
    const KernelCode* kernel = nullptr;
    Triple grid{1, 1, 1};
    Triple block{1, 1, 1};
    std::uint64_t dynamic_shared_bytes = 0;
    std::vector<Region*> arguments;          // one region of storage `argument` for each parameter
    Region* grid_barrier = nullptr;          // the driver's memory for it, in a cooperative launch
    std::uint64_t most_blocks = UINT64_MAX;  // a replay leaves out those that come later

    [[nodiscard]] std::uint64_t blocks() const { return std::min(trace::count_of(grid), most_blocks); }
    [[nodiscard]] std::uint32_t block_threads() const { return block[0] * block[1] * block[2]; }
    // It stops growing at a number that no launch lives to reach.
    [[nodiscard]] std::uint64_t warps() const {
        return std::min(blocks(), std::uint64_t{1} << 56) * ((block_threads() + 31) / 32);
    }
};

// How a launch was getting on. Amounts are in units of Report::work.
struct Pace {
    std::uint64_t blocks_done = 0;
    std::uint64_t longest_done = 0;
    std::uint64_t running = 0;  // so far, by the oldest block that has not finished
    Triple running_block{};
    bool repeats = false;  // the running threads came back to a state that they had been in, with memory unchanged
    bool blocks_overlapped = false;  // one began before another had ended
};

struct Report {
    std::vector<Fault> faults;  // one for each instruction and kind; a fatal one comes last
    std::optional<Halt> halt;
    UnwrittenUses::Index first_use = 0;  // this and those after it are the launch's own
    bool has_used_unwritten = false;     // in a way that is a fault
    std::vector<HeapChange> heap_changes;
    std::vector<trace::NonFinite> non_finites;  // at most a NaN and an infinity
    std::string printed;
    std::string assertion_text;
    std::uint64_t work = 0;  // counts warps' instructions, roughly
    Pace pace;

    // What the checks add. For shared memory, touches and last writes are those of the first block.
    std::vector<About<trace::Touch>> touches;
    std::vector<LastWrite> last_writes;
    std::vector<About<trace::Race>> races;
    bool has_unchecked_races = false;
    std::vector<trace::Divergence> divergences;
    std::vector<About<trace::Overlay>> overlays;
    std::vector<About<trace::Indexing>> indexings;
    std::vector<SharedContents> shared;
    Triple shared_block{};  // the first in which something went wrong, or else the first

    [[nodiscard]] const Fault* fatal() const {
        return !faults.empty() && faults.back().fatal ? &faults.back() : nullptr;
    }
    [[nodiscard]] bool has_trouble() const {
        return !faults.empty() || has_used_unwritten || !races.empty() || !divergences.empty() || !overlays.empty();
    }
};

// The address of a local or shared variable that a kernel stored where other threads can find it.
struct Escape {
    Line at;
    LocalVariable local;
    trace::Thread owner;
};

// Lends threads to an attempt to run a launch in batches (batches.h). This one has none to lend.
class Cores {
public:
    virtual ~Cores() = default;
    // What is allocated from here on is freed before `end_attempt`, unless `keep_attempt` came first.
    virtual void begin_attempt() {}
    // Calls `work` on this thread and on others, at most `most` in all, and waits for them.
    virtual void share(std::uint64_t /*most*/, const std::function<void()>& work) { work(); }
    virtual void keep_attempt() {}
    virtual void end_attempt() {}
};

// What a kernel's earlier launches say about running the next in batches.
struct Experience {
    std::uint64_t work_of_a_warp = 0;
    std::uint32_t failures = 0;           // in a row
    std::uint32_t launches_in_order = 0;  // before the next attempt
    bool writes_inputs = false;           // later blocks write to a region that the first ones only read
};

struct Machine {
    Memory memory;
    Heap heap;
    UnwrittenUses unwritten_uses;
    std::vector<Texture> textures;            // by handle, which starts at 1
    std::uint64_t printf_capacity = 8 << 20;  // later output of a launch is dropped
    std::uint64_t race_budget = 32 << 20;     // bytes in which the race check remembers accesses
    std::uint64_t clock = 0;
    std::unordered_map<std::uint64_t, Escape> escapes;  // the latest, by that address
    std::atomic<bool> interrupt = false;                // set from a signal handler to end a launch
    std::unordered_map<const KernelCode*, Experience> experience;
    bool runs_checks = true;
    std::unique_ptr<Cores> cores = std::make_unique<Cores>();
    std::shared_ptr<trace::Progress> progress = std::make_shared<trace::Progress>();
};

// Every check of device/checks watches the launch, and so do `others`, for which it runs in order. Only a run in order
// can complain of anything, and `before_order` is called before one, with memory as the launch found it.
Report run(Machine& machine, const Program& program, const Launch& launch, std::span<Observer* const> others = {},
           const std::function<void()>& before_order = {});

}  // namespace structlab::device
