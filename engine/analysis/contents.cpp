#include "analysis/contents.h"

#include <algorithm>

namespace structlab::analysis {
namespace {

constexpr std::uint64_t largest_fill_kept = 4 << 20;

// Calls visit(from, to, index) for the parts of the pieces that lie in a range. The index counts the pieces' bytes.
template <class Visit>
void for_each_piece(const trace::Run& run, std::uint64_t low, std::uint64_t high, Visit visit) {
    for (std::uint64_t piece = run.count > 1 && low > run.start ? (low - run.start) / run.stride : 0;
         piece < run.count && run.start + piece * run.stride < high; ++piece) {
        const std::uint64_t start = run.start + piece * run.stride;
        const std::uint64_t from = std::max(start, low);
        const std::uint64_t to = std::min(start + run.size, high);
        if (from < to) visit(from, to, piece * run.size + from - start);
    }
}

}  // namespace

ObjectBytes::ObjectBytes(const Model& model, const Object& object, Time time, std::uint64_t low, std::uint64_t high)
    : low_(low), high_(std::max(low, std::min(high, object.size()))) {
    const bool is_lost = object.birth->is_unrecorded || time > model.detail_ends;
    values_.resize(high_ - low_, object.is_host_only() ? trace::unwritten_byte : 0);
    states_.resize(high_ - low_, is_lost ? Value::State::unrecorded : Value::State::unwritten);
    if (is_lost) return;
    // Contents say how the last write left things, so they count from that write on, however late they were kept.
    const auto later = std::ranges::lower_bound(object.writes, time, {}, &Write::time);
    const auto next = std::find_if(later, object.writes.end(),
                                   [](const Write& write) { return write->writer != trace::Writer::glimpse; });
    const auto last = std::ranges::lower_bound(object.contents, next != object.writes.end() ? next->time : never, {},
                                               &Timed<trace::Contents>::time);
    const auto covering = std::find_if(std::reverse_iterator(last), object.contents.rend(), [&](const auto& each) {
        return each->offset <= std::max(low_, trace::captured_bytes) &&
               each->offset + each->bytes.values.size() >= high_;
    });
    auto kept = covering != object.contents.rend() ? std::prev(covering.base()) : object.contents.begin();
    const Time start = covering != object.contents.rend() && (*kept)->offset <= low_ ? kept->time : 0;
    for (auto write = std::ranges::lower_bound(object.writes, start, {}, &Write::time); write < later; ++write) {
        for (; kept != last && kept->time < write->time; ++kept) take(**kept);
        take(**write);
    }
    for (; kept != last; ++kept) take(**kept);
}

void ObjectBytes::forget(const trace::Run& run) {
    constexpr std::size_t most_remembered = 32;
    const std::uint64_t low = std::max(low_, trace::captured_bytes);
    if (run.end() <= low || run.start >= high_ || std::ranges::count(forgotten_, run) > 0) return;
    if (forgotten_.size() < most_remembered) forgotten_.push_back(run);
    for_each_piece(run, low, high_, [&](std::uint64_t from, std::uint64_t to, std::uint64_t /*index*/) {
        std::fill_n(&states_[from - low_], to - from, Value::State::unrecorded);
    });
}

void ObjectBytes::take(const trace::Store& store) {
    const bool is_glimpse = store.writer == trace::Writer::glimpse;
    const bool is_fill = store.writer == trace::Writer::fill && !store.bytes.values.empty();
    if (store.writer == trace::Writer::nearby_statement) forget({0, high_});
    if (!is_glimpse) forget(store.run());
    if (is_glimpse || is_fill) forgotten_.clear();
    const std::uint64_t end = is_fill ? high_ : std::min(store.end_of_values(), high_);
    for_each_piece(store.run(), low_, end, [&](std::uint64_t from, std::uint64_t to, std::uint64_t index) {
        for (std::uint64_t byte = from; byte < to; ++byte, ++index) {
            // A glimpse cannot tell a byte that was never written.
            if (is_glimpse && states_[byte - low_] != Value::State::unrecorded) continue;
            values_[byte - low_] = store.bytes.values[is_fill ? 0 : index];
            states_[byte - low_] = Value::State::known;
        }
    });
}

void ObjectBytes::take(const trace::Contents& contents) {
    forgotten_.clear();
    const std::vector<std::uint8_t>& bits = contents.unwritten.values;
    const std::uint64_t end = std::min(contents.offset + contents.bytes.values.size(), high_);
    const std::uint64_t from = std::max(contents.offset, low_);
    if (from >= end) return;
    std::copy_n(&contents.bytes.values[from - contents.offset], end - from, &values_[from - low_]);
    std::fill_n(&states_[from - low_], end - from, Value::State::known);
    for (std::uint64_t byte = from; byte < end && !bits.empty(); ++byte) {
        const std::uint64_t index = byte - contents.offset;
        if ((bits[index / 8] >> index % 8 & 1) == 0) continue;
        values_[byte - low_] = 0;
        states_[byte - low_] = Value::State::unwritten;
    }
}

Value ObjectBytes::read(std::uint64_t offset, std::uint64_t size) const {
    if (size == 0 || size > 8 || offset < low_ || offset >= high_ || size > high_ - offset) return {};
    Value value{Value::State::unwritten, 0};
    bool is_filler = size >= 4;
    for (std::uint64_t index = 0; index < size; ++index) {
        const std::uint64_t at = offset - low_ + index;
        if (states_[at] == Value::State::unrecorded) return {};
        if (states_[at] == Value::State::known) value.state = Value::State::known;
        is_filler &= values_[at] == trace::unwritten_byte;
        value.bits |= std::uint64_t{values_[at]} << (8 * index);
    }
    if (is_filler) value.state = Value::State::unwritten;
    return value;
}

std::uint64_t end_of_kept(const Object& object) {
    std::uint64_t end = trace::captured_bytes;
    for (const auto& contents : object.contents) end = std::max(end, contents->offset + contents->bytes.values.size());
    return object.size() <= largest_fill_kept ? object.size() : std::min(end, object.size());
}

Value read_kept(const Model& model, Place place, std::uint64_t size, Time time) {
    const Value value = model.read(place, size, time);
    if (value.is_known() || size > 8 || place.offset + size <= trace::captured_bytes) return value;
    return ObjectBytes(model, *place.object, time, place.offset, place.offset + size).read(place.offset, size);
}

}  // namespace structlab::analysis
