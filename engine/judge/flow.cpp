#include "judge/flow.h"

#include <bit>
#include <cmath>
#include <map>
#include <unordered_set>

#include "analysis/shape.h"

namespace structlab::judge {
namespace {

using analysis::Model;
using analysis::Object;
using analysis::Time;
using trace::Writer;

// The bytes of one object, as stretches of one origin.
class Pieces {
public:
    struct Piece {
        std::uint64_t end = 0;
        Origin origin;
        bool was_reached = false;
        bool was_read = false;
    };

    void set(std::uint64_t low, std::uint64_t high, const Origin& origin) {
        if (low >= high) return;
        const auto first = split_at(low);
        pieces_.emplace_hint(pieces_.erase(first, split_at(high)), low, Piece{high, origin});
    }
    // Calls visit(start, piece) for those that make up just these bytes.
    template <class Visit>
    void within(std::uint64_t low, std::uint64_t high, Visit visit) {
        if (low >= high) return;
        auto piece = split_at(low);
        for (const auto end = split_at(high); piece != end; ++piece) visit(piece->first, piece->second);
    }
    [[nodiscard]] const Origin& at(std::uint64_t offset) const {
        return std::prev(pieces_.upper_bound(offset))->second.origin;
    }

    std::vector<std::array<std::uint64_t, 2>> unreached;  // what the host has written since a kernel last read here

private:
    std::map<std::uint64_t, Piece>::iterator split_at(std::uint64_t offset) {
        const auto holder = std::prev(pieces_.upper_bound(offset));
        if (holder->first == offset) return holder;
        const auto second = pieces_.emplace_hint(std::next(holder), offset, holder->second);
        holder->second.end = offset;
        return second;
    }

    std::map<std::uint64_t, Piece> pieces_{{0, {UINT64_MAX}}};
};

double number_in(std::uint64_t bits, trace::TypeKind kind, std::uint64_t size) {
    if (kind == trace::TypeKind::real)
        return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : std::bit_cast<double>(bits);
    if (kind != trace::TypeKind::signed_integer) return static_cast<double>(bits);
    const std::uint64_t unused = 64 - 8 * size;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

// Calls visit(low, high) for its pieces, as far as the object goes.
template <class Visit>
void for_each_piece(const Object& object, const trace::Run& run, Visit visit) {
    for (std::uint64_t index = 0, low = run.start; index < run.count && low < object.size(); ++index, low += run.stride)
        visit(low, std::min(low + run.size, object.size()));
}

template <class Visit>
void for_each_piece(const Object& object, const trace::Footprint& bytes, Visit visit) {
    if (bytes.is_summary) return visit(bytes.low, std::min(bytes.high, object.size()));
    for (const trace::Run& run : bytes.runs) for_each_piece(object, run, visit);
}

class Follower {
public:
    Follower(const analysis::Analysis& run, std::span<const course::Result> results,
             const std::function<bool(double)>& is_familiar)
        : model_(run.model), results_(results), is_familiar_(is_familiar) {
        flow_.deliveries.resize(results.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (results[index].address != 0) by_address_.emplace(results[index].address, index);
        }
    }

    Flow follow() {
        for (time_ = 0; time_ < model_.trace.events.size(); ++time_) {
            const trace::Event& event = model_.trace.events[time_];
            if (const auto* step = std::get_if<trace::Step>(&event)) begin(*step);
            if (const auto* store = std::get_if<trace::Store>(&event)) take(*store);
            if (const auto* touch = std::get_if<trace::Touch>(&event); touch != nullptr && !touch->by_host)
                take(*touch);
            if (const auto* transfer = std::get_if<trace::Transfer>(&event)) take(*transfer);
            if (const auto* launch = std::get_if<trace::Launch>(&event)) {
                for (const trace::ObjectId id : launch->arguments) arguments_.push_back(model_.object(id));
            }
        }
        begin({});
        flow_.has_lost_sight |= model_.detail_ends != analysis::never;
        for (const auto& [address, index] : by_address_) {
            if (!flow_.deliveries[index].place) flow_.deliveries[index].place = model_.place_at(address, time_);
        }
        return std::move(flow_);
    }

private:
    void begin(const trace::Step& step) {
        line_ = step.at;
        first_row_ = {};
        for (const auto& [place, total] : std::exchange(totals_, {})) flow_.totals.push_back(total);
        if (step.kind != trace::StepKind::kernel) return;
        flow_.last_kernel = time_;
        for (const Object* argument : std::exchange(arguments_, {})) {
            if (argument != nullptr) read(*argument, 0, argument->size());
        }
    }

    // For bytes that no one type describes. Gives the value, if it is one, and its size.
    [[nodiscard]] std::pair<double, std::uint64_t> guess(const Object& object, std::uint64_t offset, Time time) const {
        using trace::TypeKind;
        const analysis::Value wide = offset % 8 == 0 ? model_.read({&object, offset}, 8, time) : analysis::Value();
        if (wide.is_known() && wide.bits != 0) {
            if (model_.object_at(wide.bits, time) != nullptr) return {0, 8};
            if (const double real = number_in(wide.bits, TypeKind::real, 8); std::isnormal(real) && is_familiar_(real))
                return {real, 8};
        }
        const bool is_bytes = model_.type(object.element).size == 1 && !object.is_mixed;
        const analysis::Value word = offset % 4 == 0 ? model_.read({&object, offset}, 4, time) : analysis::Value();
        if (word.is_known()) {
            const double whole = number_in(word.bits, TypeKind::signed_integer, 4);
            const double real = number_in(word.bits, TypeKind::real, 4);
            if (is_familiar_(whole)) return {whole, 4};
            if (std::isnormal(static_cast<float>(real)) && (is_familiar_(real) || !is_bytes)) return {real, 4};
            if (!is_bytes) return {whole, 4};
        }
        const analysis::Value byte = model_.read({&object, offset}, 1, time);
        return {byte.is_known() ? static_cast<double>(byte.bits) : 0, 1};
    }

    // Calls visit(value, offset) for the numbers that start among these bytes, as far as the trace has them. Gives an
    // estimate of how many more there are.
    template <class Visit>
    double for_each_number(const Object& object, std::uint64_t low, std::uint64_t high, Time time, Visit visit) const {
        const trace::Type& element = model_.type(analysis::innermost_element(model_, object.element));
        const std::uint64_t end = std::min(high, trace::captured_bytes);
        if (object.is_mixed || element.size <= 1) {
            for (std::uint64_t offset = low; offset < end;) {
                const auto [value, size] = guess(object, offset, time);
                visit(value, offset);
                offset += size;
            }
        } else if (low < end) {
            for_each_leaf(model_, object, low, end, false, [&](const analysis::Leaf& leaf) {
                const trace::Type& type = model_.type(leaf.type);
                const bool is_wanted = type.is_number() && leaf.offset >= low;
                const analysis::Value value =
                    is_wanted ? model_.read({&object, leaf.offset}, type.size, time) : analysis::Value();
                if (value.is_known()) visit(number_in(value.bits, type.kind, type.size), leaf.offset);
                return true;
            });
        }
        const std::uint64_t beyond = high - std::clamp(trace::captured_bytes, low, high);
        return element.is_address() ? 0
                                    : static_cast<double>(beyond) /
                                          static_cast<double>(element.is_number() ? element.size : sizeof(int));
    }

    void take_in(Intake& intake, const Object& object, std::uint64_t low, std::uint64_t high, const Origin& origin) {
        const bool is_given = origin.kind == Origin::Kind::given;
        if (!is_given && origin.kind != Origin::Kind::host) return;
        const double more = for_each_number(object, low, high, time_, [&](double value, std::uint64_t) {
            if (value == 0) return;
            if (is_given) ++intake.given;
            if (!is_given) intake.assigned.push_back({value, origin.at, kernels_values_.contains(canonical(value))});
        });
        (is_given ? intake.given : intake.unrecorded) += more;
    }

    void read(const Object& object, std::uint64_t low, std::uint64_t high) {
        Pieces& pieces = pieces_[&object];
        for (const auto& [start, end] : std::exchange(pieces.unreached, {})) {
            pieces.within(start, end, [&](std::uint64_t from, Pieces::Piece& piece) {
                if (!std::exchange(piece.was_reached, true))
                    take_in(flow_.reached, object, from, piece.end, piece.origin);
            });
        }
        pieces.within(low, high, [&](std::uint64_t from, Pieces::Piece& piece) {
            if (!std::exchange(piece.was_read, true)) take_in(flow_.read, object, from, piece.end, piece.origin);
        });
    }

    void take(const trace::Transfer& transfer) {
        flow_.has_lost_sight |=
            analysis::within(model_.addresses.device, transfer.target) && !model_.place_at(transfer.target, time_);
        if (!first_row_) first_row_ = model_.place_at(transfer.source, time_);
    }

    void take(const trace::Touch& touch) {
        const Object& object = *model_.object(touch.object);
        if (object.storage() == trace::Storage::shared) return;
        (touch.is_write ? flow_.has_kernel_stored : flow_.has_kernel_read) = true;
        flow_.has_unrecorded_stores |= touch.is_write && touch.high > trace::captured_bytes;
        if (touch.is_write && !object.is_device_only()) flow_.first_fetch = std::min(flow_.first_fetch, time_);
        for_each_piece(object, touch, [&](std::uint64_t low, std::uint64_t high) {
            if (!touch.is_write || touch.is_strong) read(object, low, high);
            if (touch.is_write) pieces_[&object].set(low, high, {Origin::Kind::kernel, touch.at, time_, true});
        });
    }

    void copy(const Object& object, std::uint64_t low, std::uint64_t high, analysis::Place source,
              const Origin& unseen) {
        std::vector<std::pair<std::uint64_t, Pieces::Piece>> moved;
        pieces_[source.object].within(
            source.offset, source.offset + (high - low),
            [&](std::uint64_t from, const Pieces::Piece& piece) { moved.emplace_back(from, piece); });
        for (auto& [from, piece] : moved) {
            // The C library writes without hooks, as fread does.
            if (piece.origin.kind == Origin::Kind::unwritten && !source.object->is_device_only()) piece.origin = unseen;
            piece.origin.was_on_device |= source.object->is_device_only();
            if (piece.origin.kind == Origin::Kind::kernel && !object.is_device_only())
                flow_.first_fetch = std::min(flow_.first_fetch, time_);
            pieces_[&object].set(from - source.offset + low, piece.end - source.offset + low, piece.origin);
        }
    }

    void note_values(const Object& object, std::uint64_t low, std::uint64_t high, const Origin& origin) {
        // A driver's own variables also take the results.
        if (origin.kind != Origin::Kind::kernel &&
            (origin.kind == Origin::Kind::host || object.storage() == trace::Storage::stack))
            return;
        for_each_number(object, low, high, time_ + 1, [&](double value, std::uint64_t offset) {
            if (origin.kind == Origin::Kind::given) return flow_.given_values.push_back(value);
            flow_.stored.push_back({value, {&object, offset}, origin.at});
            kernels_values_.insert(canonical(value));
            totals_[{&object, SIZE_MAX}] += value;
            if (const trace::Type& element = model_.type(object.element); !element.is_number() && element.size > 0)
                totals_[{&object, offset % element.size}] += value;
        });
    }

    // A place may give several results in turn, so each goes to the last write that left its value there.
    void deliver(const Object& object, std::uint64_t low, std::uint64_t high) {
        const std::uint64_t address = object.birth->address;
        for (auto entry = by_address_.lower_bound(address + low);
             entry != by_address_.end() && entry->first < address + high; ++entry) {
            const course::Result& result = results_[entry->second];
            const analysis::Place place = object.at(entry->first);
            const analysis::Value value = model_.read(place, result.size, time_ + 1);
            const auto is_read_as = [&](trace::TypeKind kind) {
                const double held = number_in(value.bits, kind, result.size);
                return held == result.value || (std::isnan(held) && std::isnan(result.value));
            };
            if (!value.is_known() ||
                (result.kind == course::Result::Kind::integer
                     ? is_read_as(trace::TypeKind::signed_integer) || is_read_as(trace::TypeKind::unsigned_integer)
                     : is_read_as(trace::TypeKind::real)))
                flow_.deliveries[entry->second] = {place, pieces_[&object].at(place.offset), time_};
        }
    }

    void take(const trace::Store& store) {
        const Object& object = *model_.object(store.object);
        if (store.writer == Writer::glimpse || object.storage() == trace::Storage::shared) return;
        const trace::Line at = store.at ? store.at : line_;
        const bool is_given = at && model_.trace.sources[at.file].is_given;
        const bool by_kernel = store.writer == Writer::kernel;
        const Origin origin{by_kernel  ? Origin::Kind::kernel
                            : is_given ? Origin::Kind::given
                                       : Origin::Kind::host,
                            at, time_, by_kernel};
        const analysis::Place source = store.source != 0 ? model_.place_at(store.source, time_) : analysis::Place();
        const bool is_copy = source && source.object->is_alive(time_);
        const bool is_blank = store.writer == Writer::fill || store.writer == Writer::initial;
        for_each_piece(object, store.run(), [&](std::uint64_t low, std::uint64_t high) {
            if (is_copy) {
                copy(object, low, high, {source.object, source.offset + low - store.offset}, origin);
            } else if (store.writer == Writer::copy && store.source == 0 && first_row_) {
                copy(object, low, high, first_row_, origin);
            } else if (!by_kernel || !store.is_summary) {
                pieces_[&object].set(low, high, is_blank ? Origin{Origin::Kind::unwritten, at, time_} : origin);
                if (!is_blank) note_values(object, low, high, origin);
            }
            if (!by_kernel) pieces_[&object].unreached.push_back({low, high});
            if (!object.is_device_only()) deliver(object, low, high);
        });
    }

    const Model& model_;
    std::span<const course::Result> results_;
    const std::function<bool(double)>& is_familiar_;
    std::multimap<std::uint64_t, std::size_t> by_address_;
    std::unordered_map<const Object*, Pieces> pieces_;
    std::unordered_set<double> kernels_values_;
    std::map<std::pair<const Object*, std::uint64_t>, double> totals_;  // by the offset in an element, and of all
    std::vector<const Object*> arguments_;                              // of launches that have not run yet
    Time time_ = 0;
    trace::Line line_;
    analysis::Place first_row_;  // of the step's copy. Of one with many rows, it stands for all
    Flow flow_;
};

}  // namespace

double canonical(double value) {
    if (std::isnan(value)) return 0;
    return value == std::floor(value) ? value : static_cast<float>(value);
}

Flow flow_of(const analysis::Analysis& run, std::span<const course::Result> results,
             const std::function<bool(double)>& is_familiar) {
    return Follower(run, results, is_familiar).follow();
}

}  // namespace structlab::judge
