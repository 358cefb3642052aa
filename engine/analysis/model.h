// A trace, indexed: its objects with their types and names, what any byte held at any time, and which pointers led
// where. It refers into the trace, which must outlive it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "trace/trace.h"

namespace structlab::analysis {

using trace::Line;
using trace::StepIndex;
using trace::Storage;
using trace::TypeId;

// The index of an event. "At time t" means after every event before t.
using Time = std::uint32_t;
constexpr Time never = std::numeric_limits<Time>::max();

template <class Event>
struct Timed {
    const Event* event = nullptr;
    Time time = 0;
    StepIndex step = 0;
    const Event* operator->() const { return event; }
    const Event& operator*() const { return *event; }
};

// Those of one step, from a list that is in the trace's order.
template <class Event>
auto during(const std::vector<Timed<Event>>& events, StepIndex step) {
    return std::ranges::equal_range(events, step, {}, &Timed<Event>::step);
}

using Write = Timed<trace::Store>;
struct Object;

struct Place {
    const Object* object = nullptr;
    std::uint64_t offset = 0;
    explicit operator bool() const { return object != nullptr; }
    bool operator==(const Place&) const = default;
};

// A pointer-typed place holding one value for a stretch of time.
struct Holding {
    Place place;
    TypeId type = 0;
    std::uint64_t value = 0;
    const Object* target = nullptr;
    Time from = 0;  // the write's own time
    Time until = never;
    [[nodiscard]] bool spans(Time time) const { return from < time && time <= until; }
};

// A write that carries bytes of one chunk of an object.
struct ChunkWrite {
    std::uint32_t index = 0;  // among the object's
    // Going back, the writes up to this place in the chunk's list lie within this one's bounds.
    std::uint32_t covered_from = 0;
    std::uint16_t low = 0;
    std::uint16_t high = 0;
};

struct Object {
    const trace::Birth* birth = nullptr;
    std::uint32_t index = 0;
    Time born = 0;
    StepIndex born_step = 0;
    Timed<trace::Death> death{nullptr, never, never};
    std::vector<Write> writes;
    std::vector<Timed<trace::Contents>> contents;
    std::unordered_map<std::uint64_t, std::vector<ChunkWrite>> writes_by_chunk;
    std::vector<const Holding*> holders;  // by time
    const Object* stands_for = nullptr;   // the device variable whose stand_in this is

    // A variable has its declared type. An allocation is a row of elements, typed by the pointers that led to it.
    TypeId element = 0;
    std::uint64_t first = 0;  // the offset of element 0, after the count that new[] may keep
    bool is_mixed = false;    // pointers disagree about what it holds
    std::string handle;       // the variable's name, or the pointer through which the program knows the allocation
    bool is_in_container = false;

    [[nodiscard]] bool is_variable() const { return !birth->name.empty() || birth->storage == Storage::shared; }
    [[nodiscard]] bool is_alive(Time time) const { return born < time && time <= death.time; }
    [[nodiscard]] Storage storage() const { return birth->storage; }
    [[nodiscard]] std::uint64_t size() const { return birth->size; }
    [[nodiscard]] bool is_host_only() const { return trace::is_host_only(storage()); }
    [[nodiscard]] bool is_device_only() const { return trace::is_device_only(storage()); }
    [[nodiscard]] Place at(std::uint64_t address) const { return {this, address - birth->address}; }
};

struct StepInfo {
    const trace::Step* step = nullptr;
    Time begin = 0;
    Time end = 0;
    const trace::Call* call = nullptr;
    const trace::Launch* launch = nullptr;
    const trace::Step* operator->() const { return step; }
};

struct Value {
    enum class State : std::uint8_t { known, unwritten, unrecorded };
    State state = State::unrecorded;
    std::uint64_t bits = 0;
    [[nodiscard]] bool is_known() const { return state == State::known; }
};

// What a pointer's value is, by itself.
enum class Lead : std::uint8_t { null, unset, host, both, device, host_code, device_code, nowhere };

class Model {
public:
    explicit Model(const trace::Trace& recorded);
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    const trace::Trace& trace;
    std::vector<StepInfo> steps;
    std::deque<Object> objects;  // in order of birth
    std::deque<Holding> holdings;
    std::vector<Timed<trace::Call>> calls;
    std::vector<Timed<trace::Transfer>> transfers;
    std::vector<Timed<trace::Launch>> launches;
    std::vector<Timed<trace::Touch>> touches;
    std::vector<Timed<trace::Fault>> faults;
    std::vector<Timed<trace::Race>> races;
    std::vector<Timed<trace::Divergence>> divergences;
    std::vector<Timed<trace::Overlay>> overlays;
    std::vector<Timed<trace::Indexing>> indexings;
    std::vector<Timed<trace::HostRead>> host_reads;
    std::vector<Timed<trace::NonFinite>> non_finites;
    Timed<trace::RacesUnchecked> races_unchecked;
    Timed<trace::End> end;
    const trace::Gpu* gpu = nullptr;
    Time detail_ends = never;
    trace::AddressMap addresses;

    [[nodiscard]] const trace::Type& type(TypeId id) const { return *types_[id < types_.size() ? id : 0]; }
    [[nodiscard]] const std::vector<const trace::Type*>& types() const { return types_; }
    [[nodiscard]] const Object* object(trace::ObjectId id) const;
    // The object that holds the address then, or else the last one that did. One past the end counts.
    [[nodiscard]] const Object* object_at(std::uint64_t address, Time time) const;
    [[nodiscard]] Place place_at(std::uint64_t address, Time time) const;
    [[nodiscard]] Lead lead_of(std::uint64_t address, Time time) const;
    [[nodiscard]] StepIndex step_at(Time time) const;
    // The call that asked for a step's work: the step's own, unless the work was done later.
    [[nodiscard]] const StepInfo& asking_step(StepIndex step) const;
    [[nodiscard]] std::uint64_t element_count(const Object& object) const;
    [[nodiscard]] const std::vector<const Holding*>& holdings_of(std::uint64_t value) const;

    // Up to eight bytes.
    [[nodiscard]] Value read(Place place, std::uint64_t size, Time time) const;
    [[nodiscard]] const Write* last_write(Place place, Time time) const;

private:
    friend class Inference;

    void add_write(const Write& write);
    void index_addresses();

    struct Start {
        std::uint64_t address;
        std::uint64_t reach;  // the furthest end of any object that starts here or before
        std::vector<const Object*> objects;
    };

    std::vector<const trace::Type*> types_;
    std::unordered_map<trace::ObjectId, Object*> by_id_;
    std::vector<Start> starts_;
    std::unordered_map<std::uint64_t, std::vector<const Holding*>> by_value_;
};

void infer_types_and_names(Model& model);

inline bool within(const std::array<std::uint64_t, 2>& range, std::uint64_t address) {
    return address >= range[0] && address < range[1];
}

}  // namespace structlab::analysis
