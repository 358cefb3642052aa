// Writes the events of a run, and keeps a mirror of each object so that only changes are written. Past the trace
// limit it drops ordinary detail, and writes just faults, failed calls and the objects that those name.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "debuginfo/type_table.h"
#include "recorder/block_index.h"
#include "recorder/large_arrays.h"
#include "recorder/never_set.h"
#include "trace/events.h"
#include "trace/settings.h"

namespace structlab::recorder {

// Red zone after each heap block of the program's, in which an overrun is noticed and does no harm.
constexpr std::uint64_t heap_slack = 64;

struct KernelStore {
    trace::Line at;
    trace::Run run;
    bool operator==(const KernelStore&) const = default;
};

// Memory that starts with trace::unwritten_word in it, and must hear of the host's accesses.
class Filled {
public:
    virtual ~Filled() = default;
    // Leaves zeros where the filler was. True if that was all of these bytes.
    virtual bool will_read(std::uint64_t offset, std::uint64_t size) = 0;
    virtual void will_write(std::uint64_t offset, std::uint64_t size) = 0;
    // Offsets around this one where no filler is left. There may be more.
    [[nodiscard]] virtual Stretch written_around(std::uint64_t offset) const = 0;
};

struct Tracked {
    // The three members that every host access reads come first.
    std::uint64_t address = 0;
    std::uint64_t live_size = 0;  // 0 once it has ended
    bool watched = false;         // the host's accesses to it are worth recording
    bool is_used_by_both = false;
    bool announced = false;
    bool ended = false;
    bool was_read = false;         // HostReads may hold something about it
    bool is_as_allocated = false;  // a heap block that was not cleared, and that no hook has told of a store to
    DirtyRange dirty;
    UnsetWords unset_words;  // of a heap block
    const std::byte* bytes = nullptr;
    std::vector<std::uint8_t> mirror;
    std::vector<KernelStore> latest_kernel_stores;  // empty once anything else has written
    std::unique_ptr<Filled> filled;
    trace::Birth birth;
    std::string ended_by;

    [[nodiscard]] bool holds(std::uint64_t at) const { return at - address < live_size; }
};

class Recorder {
public:
    Recorder(const trace::Settings& settings, const debuginfo::TypeTable& types);

    // The step is written only if an event follows.
    void open(trace::Step step);
    // Writes the open step even so.
    trace::StepIndex commit_step();
    void emit(const trace::Event& event);
    // Written even past the trace limit.
    void emit_always(const trace::Event& event);
    // Adds to the step that was written last, and leaves the open one unwritten.
    void emit_in_last_step(const trace::Event& event);
    void flush();
    void stop_writing();

    // `start` fills in a record that the caller owns; `create` makes one that lasts for the whole run.
    void start(Tracked& object, trace::Birth birth, const void* bytes);
    Tracked& create(trace::Birth birth, const void* bytes);
    void end(Tracked& object, const std::string& by, trace::Line at = {});
    // For an end that is no step of its own: it is written with the next one.
    void end_quietly(Tracked& object);
    void watch_block(Tracked& block);
    // An ended object stays known by its address until this.
    void forget(const Tracked& object);
    // Makes sure that the trace knows the object at or next to the address, and gives its id or 0.
    trace::ObjectId announce(std::uint64_t address);
    trace::ObjectId announce(Tracked& object);

    [[nodiscard]] Tracked* find(std::uint64_t address) const;
    // The object, live or ended, that starts at or before the address and ends less than `slack` before it.
    [[nodiscard]] Tracked* near(std::uint64_t address, std::uint64_t slack) const;
    // The addresses around this one that are in no object and no red zone. Empty if it is in one.
    [[nodiscard]] Stretch vacancy_at(std::uint64_t address) const;
    // These two need no lock. The first gives a heap block, live or ended, that reaches here with its red zone; its
    // live bytes are ordinary unless it is watched. If there is none, and the second is false, only the main thread's
    // stack can have an object at the address.
    [[nodiscard]] BlockIndex::Found block_near(std::uint64_t address) const { return blocks_.at(address); }
    [[nodiscard]] bool may_be_in_other_than_block(std::uint64_t address) const {
        return globals_.holds(address) || cudas_.holds(address);
    }

    // Bytes that are known to have been written, over however many objects.
    void record_write(std::uint64_t address, std::uint64_t size, trace::Writer writer, std::uint64_t source = 0,
                      trace::Line at = {});
    void record_write(Tracked& object, trace::Store store);
    // All that one kernel left in the object's captured bytes. A launch that is repeated records only what changed.
    void record_kernel_stores(Tracked& object, std::vector<KernelStore> stores);
    // Whatever differs from the mirror, in a range of offsets.
    void record_changes(Tracked& object, trace::Writer writer, std::uint64_t low = 0,
                        std::uint64_t high = trace::captured_bytes, trace::Line at = {});
    // Some stores have no hook: a function's result that is a struct, and whatever libc writes. This finds them in the
    // program's newest heap blocks.
    void record_unseen_stores();
    void glimpse(std::uint64_t address);

    [[nodiscard]] bool is_writing() const { return descriptor_ >= 0; }
    [[nodiscard]] bool is_full() const { return full_; }

    LargeArrays large_arrays;
    std::function<void(const Tracked&)> after_start;
    std::function<void(const Tracked&)> before_end;

private:
    // The least range that holds all the objects of one kind.
    class Hull {
    public:
        void add(Stretch bytes) {
            low_ = std::min<std::uint64_t>(low_, bytes.start);
            high_ = std::max<std::uint64_t>(high_, bytes.end());
        }
        [[nodiscard]] bool holds(std::uint64_t address) const { return address >= low_ && address < high_; }

    private:
        std::atomic<std::uint64_t> low_ = UINT64_MAX;
        std::atomic<std::uint64_t> high_ = 0;
    };

    void remember(Tracked& object);
    void append(const trace::Event& event);
    void write_prelude();

    const debuginfo::TypeTable& types_;
    int descriptor_;
    std::uint64_t limit_;
    std::uint64_t written_ = 0;
    std::string buffer_;
    bool full_ = false;
    std::optional<trace::Step> open_step_;
    trace::StepIndex steps_ = 0;
    trace::TypeId types_written_ = 1;
    trace::ObjectId last_id_ = 0;
    std::vector<trace::ObjectId> quiet_ends_;
    // Apart from the program's blocks, which would otherwise lie far from each other.
    std::pmr::unsynchronized_pool_resource memory_;
    std::pmr::deque<Tracked> lasting_{&memory_};
    std::pmr::map<std::uint64_t, Tracked*> by_address_{&memory_};
    BlockIndex blocks_;
    Hull globals_;
    Hull cudas_;
};

}  // namespace structlab::recorder
