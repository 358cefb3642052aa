#include "analysis/model.h"

#include <algorithm>
#include <map>

namespace structlab::analysis {
namespace {

constexpr std::uint64_t chunk_size = 64;
constexpr std::uint64_t null_page = 1 << 16;
constexpr std::uint64_t lowest_host_address = std::uint64_t{1} << 46;  // executables load above this

template <class... Handlers>
struct Overloaded : Handlers... {
    using Handlers::operator()...;
};

// The last write before `time` that has this byte's value.
const Write* last_carrying(const Object& object, std::uint64_t offset, Time time, bool with_glimpses) {
    const auto chunk = object.writes_by_chunk.find(offset / chunk_size);
    if (chunk == object.writes_by_chunk.end()) return nullptr;
    auto entry = std::ranges::lower_bound(chunk->second, time, {},
                                          [&](const ChunkWrite& each) { return object.writes[each.index].time; });
    while (entry != chunk->second.begin()) {
        if (--entry; offset % chunk_size < entry->low || offset % chunk_size >= entry->high) {
            entry = chunk->second.begin() + entry->covered_from;
            continue;
        }
        const Write& write = object.writes[entry->index];
        if (write->index_of(offset) && (with_glimpses || write->writer != trace::Writer::glimpse)) return &write;
    }
    return nullptr;
}

}  // namespace

Model::Model(const trace::Trace& recorded) : trace(recorded) {
    static const trace::Type unknown;
    types_.push_back(&unknown);
    for (Time time = 0; time < trace.events.size(); ++time) {
        const auto step = static_cast<StepIndex>(steps.size() - 1);
        std::visit(
            Overloaded{
                [&](const trace::Step& event) { steps.push_back({&event, time, time}); },
                [&](const trace::TypeDefinition& event) { types_.push_back(&event.type); },
                [&](const trace::Birth& event) {
                    const auto index = static_cast<std::uint32_t>(objects.size());
                    Object& born =
                        objects.emplace_back(Object{.birth = &event, .index = index, .born = time, .born_step = step});
                    by_id_[event.id] = &born;
                    if (event.stand_in != 0) by_id_.at(event.stand_in)->stands_for = &born;
                },
                [&](const trace::Death& event) { by_id_.at(event.id)->death = {&event, time, step}; },
                [&](const trace::Store& event) { add_write({&event, time, step}); },
                [&](const trace::Contents& event) {
                    by_id_.at(event.object)->contents.push_back({&event, time, step});
                },
                [&](const trace::Call& event) { calls.push_back({steps.back().call = &event, time, step}); },
                [&](const trace::Transfer& event) { transfers.push_back({&event, time, step}); },
                [&](const trace::Launch& event) { launches.push_back({steps.back().launch = &event, time, step}); },
                [&](const trace::Touch& event) { touches.push_back({&event, time, step}); },
                [&](const trace::Fault& event) { faults.push_back({&event, time, step}); },
                [&](const trace::Race& event) { races.push_back({&event, time, step}); },
                [&](const trace::Divergence& event) { divergences.push_back({&event, time, step}); },
                [&](const trace::Overlay& event) { overlays.push_back({&event, time, step}); },
                [&](const trace::Indexing& event) { indexings.push_back({&event, time, step}); },
                [&](const trace::HostRead& event) { host_reads.push_back({&event, time, step}); },
                [&](const trace::NonFinite& event) { non_finites.push_back({&event, time, step}); },
                [&](const trace::RacesUnchecked& event) { races_unchecked = {&event, time, step}; },
                [&](const trace::End& event) { end = {&event, time, step}; },
                [&](const trace::Gpu& event) { gpu = &event; },
                [&](const trace::DetailEnds&) { detail_ends = time; },
                [&](const trace::AddressMap& event) { addresses = event; },
            },
            trace.events[time]);
        steps.back().end = time + 1;
    }
    index_addresses();
    infer_types_and_names(*this);
}

void Model::add_write(const Write& write) {
    Object& target = *by_id_.at(write->object);
    const trace::Run run = write->run();
    const std::uint64_t end = write->end_of_values();
    for (std::optional<std::uint64_t> byte = write->offset; byte && *byte < end;
         byte = run.first_from((*byte / chunk_size + 1) * chunk_size)) {
        std::vector<ChunkWrite>& earlier = target.writes_by_chunk[*byte / chunk_size];
        const std::uint64_t low = *byte % chunk_size;
        ChunkWrite added{static_cast<std::uint32_t>(target.writes.size()), static_cast<std::uint32_t>(earlier.size()),
                         static_cast<std::uint16_t>(low),
                         static_cast<std::uint16_t>(std::min(end - *byte, chunk_size - low) + low)};
        while (added.covered_from > 0 && earlier[added.covered_from - 1].low >= added.low &&
               earlier[added.covered_from - 1].high <= added.high)
            added.covered_from = earlier[added.covered_from - 1].covered_from;
        earlier.push_back(added);
    }
    target.writes.push_back(write);
}

void Model::index_addresses() {
    std::map<std::uint64_t, std::vector<const Object*>> by_start;
    for (const Object& each : objects) by_start[each.birth->address].push_back(&each);
    std::uint64_t reach = 0;
    for (auto& [address, list] : by_start) {
        for (const Object* each : list) reach = std::max(reach, address + each->size());
        starts_.push_back({address, reach, std::move(list)});
    }
}

const Object* Model::object(trace::ObjectId id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
}

const Object* Model::object_at(std::uint64_t address, Time time) const {
    const auto rank = [&](const Object* each) {
        return std::tuple(address - each->birth->address < each->size(), each->is_alive(time), each->born);
    };
    const Object* best = nullptr;
    for (auto start = std::ranges::upper_bound(starts_, address, {}, &Start::address);
         start != starts_.begin() && std::prev(start)->reach >= address;) {
        --start;
        const auto later = std::ranges::lower_bound(start->objects, time, {}, &Object::born);
        if (later == start->objects.begin()) continue;
        const Object* candidate = *std::prev(later);
        // Variables lie side by side, so the end of one may be the start of something that we do not follow.
        const bool counts_its_end = !candidate->is_variable() || candidate->is_device_only();
        if (address - start->address >= candidate->size() + (counts_its_end ? 1 : 0)) continue;
        if (best == nullptr || rank(candidate) > rank(best)) best = candidate;
    }
    return best;
}

Place Model::place_at(std::uint64_t address, Time time) const {
    const Object* found = object_at(address, time);
    return found != nullptr ? found->at(address) : Place{};
}

Lead Model::lead_of(std::uint64_t address, Time time) const {
    if (address < null_page) return Lead::null;
    if (address >> 40 == 0xFEFEFE) return Lead::unset;
    if (const Object* found = object_at(address, time)) {
        if (found->is_host_only()) return Lead::host;
        return found->is_device_only() ? Lead::device : Lead::both;
    }
    if (within(addresses.device_code, address)) return Lead::device_code;
    if (within(addresses.device, address)) return Lead::device;
    if (within(addresses.host_code, address)) return Lead::host_code;
    return address >= lowest_host_address && address < 2 * lowest_host_address ? Lead::host : Lead::nowhere;
}

StepIndex Model::step_at(Time time) const {
    const auto after = std::ranges::upper_bound(steps, time, {}, &StepInfo::begin);
    return after == steps.begin() ? 0 : static_cast<StepIndex>(after - steps.begin() - 1);
}

const StepInfo& Model::asking_step(StepIndex step) const {
    return steps[steps[step]->issued != 0 ? steps[step]->issued : step];
}

std::uint64_t Model::element_count(const Object& each) const {
    const std::uint64_t size = type(each.element).size;
    return size == 0 ? 0 : (each.size() - each.first) / size;
}

const std::vector<const Holding*>& Model::holdings_of(std::uint64_t value) const {
    static const std::vector<const Holding*> none;
    const auto found = by_value_.find(value);
    return found == by_value_.end() ? none : found->second;
}

const Write* Model::last_write(Place place, Time time) const {
    if (place.offset < trace::captured_bytes) return last_carrying(*place.object, place.offset, time, false);
    const std::vector<Write>& writes = place.object->writes;
    for (auto write = std::ranges::lower_bound(writes, time, {}, &Write::time); write != writes.begin();) {
        --write;
        if ((*write)->writer != trace::Writer::glimpse && (*write)->run().overlaps(place.offset, 1)) return &*write;
    }
    return nullptr;
}

Value Model::read(Place place, std::uint64_t size, Time time) const {
    if (size == 0 || size > 8 || place.offset >= place.object->size() || size > place.object->size() - place.offset)
        return {};
    if (place.object->birth->is_unrecorded) return {};
    Value value{Value::State::known, 0};
    std::uint64_t unwritten = 0;
    std::uint64_t filler = 0;
    const Write* write = nullptr;
    for (std::uint64_t index = 0; index < size; ++index) {
        const std::uint64_t offset = place.offset + index;
        write = last_carrying(*place.object, offset, time, true);
        if (offset >= trace::captured_bytes) {  // a glimpse holds only until the next write
            const Write* latest = last_write({place.object, offset}, time);
            if (latest != nullptr && (write == nullptr || write->time < latest->time)) return {};
        }
        std::uint64_t byte = place.object->is_host_only() ? trace::unwritten_byte : 0;
        if (write != nullptr) byte = (*write)->bytes.values[*(*write)->index_of(offset)];
        unwritten += write == nullptr ? 1 : 0;
        filler += byte == trace::unwritten_byte ? 1 : 0;
        value.bits |= byte << (8 * index);
    }
    if (unwritten == size || (filler == size && size >= 4)) value.state = Value::State::unwritten;
    if (time > detail_ends && (write == nullptr || write->time < detail_ends)) value.state = Value::State::unrecorded;
    return value;
}

}  // namespace structlab::analysis
