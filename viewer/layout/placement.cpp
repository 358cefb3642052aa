// Gives each card its height in the picture. Frames that never exist together share their room, and a device copy is
// brought level with its original where that costs little height.
#include <algorithm>
#include <span>

#include "analysis/shape.h"
#include "viewer/layout/stages.h"

namespace structlab::viewer {
namespace {

using analysis::Object;
using analysis::Time;
using trace::Storage;
using Life = std::vector<std::pair<Time, Time>>;

constexpr float card_gap = 7;
constexpr float compact_gap = 4;
constexpr float band_gap = 14;
constexpr float always_fits = 340;
constexpr float often_scrolls = 550;
// Past these, frames no longer share room and copies are left where they fall, so that the cost stays linear.
constexpr std::size_t most_sharing_groups = 40;
constexpr std::size_t most_levelled = 200;

bool overlap(const Life& one, const Life& other) {
    for (auto a = one.begin(), b = other.begin(); a != one.end() && b != other.end();) {
        if (a->first <= b->second && b->first <= a->second) return true;
        a->second < b->second ? ++a : ++b;
    }
    return false;
}

class Placer {
public:
    Placer(const analysis::Model& model, Picture& picture)
        : model_(model), picture_(picture), drops_(picture.cards.size()) {}

    void place(const analysis::Focus& focus, float room) {
        order_groups();
        find_groups_above();
        stack(false, 0);
        order_copies();
        level_copies(room);
        bring_together(focus);
        picture_.height = stack(false, 0);
        if (std::ranges::none_of(picture_.groups, &Group::is_in_band)) return;
        picture_.band_top = picture_.height + band_gap;
        picture_.height = stack(true, picture_.band_top + sizes::header);
    }

private:
    [[nodiscard]] const Object& first_of(std::size_t card) const { return *picture_.cards[card].objects.front(); }

    void order_groups() {
        constexpr std::array order{Storage::host_global,   Storage::stack,      Storage::host_heap,
                                   Storage::argument,      Storage::constant,   Storage::device_variable,
                                   Storage::device_global, Storage::device_heap};
        std::ranges::stable_sort(picture_.groups, {}, [&](const Group& group) {
            const Object& first = first_of(group.cards.front());
            // In an exercise, the student's own variables come before the driver's.
            const bool is_given = first.is_variable() && first.is_host_only() && first.birth->at &&
                                  model_.trace.sources[first.birth->at.file].is_given;
            return std::tuple(picture_.cards[group.cards.front()].fold.has_value(),
                              std::ranges::find(order, is_given ? Storage::stack : first.storage()) - order.begin(),
                              is_given);
        });
        // A frame's lone pointers come first, opposite the kernel's arguments. Its plain numbers come last: they have
        // no arrows, and are the likeliest to be absent.
        for (Group& group : picture_.groups) {
            if (first_of(group.cards.front()).storage() != Storage::stack) continue;
            std::ranges::stable_sort(group.cards, {}, [&](std::size_t index) {
                if (picture_.cards[index].fold) return 3;
                if (!picture_.cards[index].is_compact) return 1;
                return model_.type(first_of(index).element).is_address()
                           ? 0
                           : 2 - int{analysis::holds_pointers(model_, first_of(index).element)};
            });
        }
        if (std::ranges::count_if(picture_.groups, &Group::is_in_band) == 1)
            spread_over_band(*std::ranges::find_if(picture_.groups, &Group::is_in_band));
    }

    void spread_over_band(Group& group) {
        if (group.cards.size() < 2) return;
        Group second{group.title, 1, true};
        const auto middle = group.cards.begin() + std::ssize(group.cards) / 2;
        second.cards.assign(middle, group.cards.end());
        group.cards.erase(middle, group.cards.end());
        group.column = 0;
        for (const std::size_t index : group.cards) picture_.cards[index].column = 0;
        for (const std::size_t index : second.cards) picture_.cards[index].column = 1;
        picture_.groups.push_back(std::move(second));
    }

    [[nodiscard]] Life life_of(const Group& group) const {
        Life spans;
        for (const std::size_t index : group.cards) {
            const Card& card = picture_.cards[index];
            for (const Object* object : card.objects)
                spans.emplace_back(object->born,
                                   object->is_variable() && !card.lingers ? object->death.time : analysis::never);
        }
        std::ranges::sort(spans);
        return spans;
    }

    void find_groups_above() {
        const std::vector<Group>& groups = picture_.groups;
        const bool shares = !picture_.is_packed && groups.size() <= most_sharing_groups;
        std::vector<Life> lives;
        for (const Group& group : std::span(groups).first(shares ? groups.size() : 0)) lives.push_back(life_of(group));
        above_.resize(groups.size());
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const Storage storage = first_of(groups[index].cards.front()).storage();
            for (std::size_t other = index; other-- > 0;) {
                if (groups[other].column != groups[index].column ||
                    groups[other].is_in_band != groups[index].is_in_band)
                    continue;
                const bool is_alike = first_of(groups[other].cards.front()).storage() == storage;
                if (!shares || !is_alike || overlap(lives[index], lives[other])) above_[index].push_back(other);
                if (!shares) break;
            }
        }
    }

    // Gives the bottom of the lowest card.
    float stack(bool is_in_band, float start) {
        std::vector<float> bottoms(picture_.groups.size(), start);
        for (std::size_t index = 0; index < bottoms.size(); ++index) {
            Group& group = picture_.groups[index];
            if (group.is_in_band != is_in_band) continue;
            float y = start;
            for (const std::size_t other : above_[index]) y = std::max(y, bottoms[other]);
            y += sizes::group_heading;
            for (const std::size_t each : group.cards) {
                Card& card = picture_.cards[each];
                card.top = y + drops_[each];
                y = card.top + card.height + (card.is_compact ? compact_gap : card_gap) +
                    (card.has_label ? sizes::label : 0);
            }
            group.top = picture_.cards[group.cards.front()].top - sizes::group_heading;
            bottoms[index] = y;
        }
        return bottoms.empty() ? start : std::ranges::max(bottoms);
    }

    [[nodiscard]] const Card* original_of(std::size_t card) const {
        const Object& object = first_of(card);
        if (!object.is_device_only() || object.storage() == Storage::argument) return nullptr;
        const auto copy =
            std::ranges::find_if(object.writes, [](const analysis::Write& write) { return write->source != 0; });
        const Object* source = copy == object.writes.end() ? nullptr : model_.object_at((*copy)->source, copy->time);
        return source != nullptr && source->is_host_only() ? picture_.card_of(source) : nullptr;
    }

    // Device memory follows the order of its originals, which keeps the arrows between them from crossing.
    void order_copies() {
        std::vector<float> keys(picture_.cards.size(), 1e9F);
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (const Card* original = original_of(index)) keys[index] = original->top;
        }
        for (Group& group : picture_.groups)
            std::ranges::stable_sort(group.cards, {}, [&](std::size_t index) { return keys[index]; });
    }

    void level_copies(float room) {
        const float natural = stack(false, 0);
        if (picture_.is_packed && natural > room) return;
        const bool has_band = std::ranges::any_of(picture_.groups, &Group::is_in_band);
        float limit = std::max(natural + 12, always_fits);
        if (picture_.is_packed) limit = std::max(natural, has_band ? 0 : std::min(room, always_fits));
        float settled = 0;  // nothing above this height moves again
        std::size_t tries = 0;
        for (const Group& group : picture_.groups) {
            for (const std::size_t index : group.cards) {
                const Card* original = original_of(index);
                if (original == nullptr || picture_.cards[index].fold || original->top <= settled ||
                    ++tries > most_levelled)
                    continue;
                const float distance = original->top - picture_.cards[index].top;
                float& drop = drops_[distance > 0 ? index : static_cast<std::size_t>(original - picture_.cards.data())];
                drop += std::abs(distance);
                if (stack(false, 0) <= limit) {
                    settled = original->top;
                } else {
                    drop -= std::abs(distance);
                    stack(false, 0);
                }
            }
        }
    }

    // In a tall picture, both ends of the illegal arrow must be in sight at once.
    void bring_together(const analysis::Focus& focus) {
        constexpr float near = 240;
        const Card* from = picture_.card_of(focus.pointer.object);
        const Card* to = picture_.card_of(focus.target.object);
        const auto is_in_band = [](const Object* object) {
            return !object->is_host_only() && !object->is_device_only();
        };
        if (from == nullptr || to == nullptr || from->column == to->column || is_in_band(focus.pointer.object) ||
            is_in_band(focus.target.object))
            return;
        const float distance = to->entry_of(focus.target.offset) - from->entry_of(focus.pointer.offset);
        if (std::abs(distance) > near && stack(false, 0) > often_scrolls)
            drops_[static_cast<std::size_t>((distance > 0 ? from : to) - picture_.cards.data())] +=
                std::abs(distance) - near / 2;
    }

    const analysis::Model& model_;
    Picture& picture_;
    std::vector<float> drops_;                     // extra room above each card
    std::vector<std::vector<std::size_t>> above_;  // the groups that each must stay below
};

}  // namespace

void place_cards(const analysis::Model& model, const analysis::Focus& focus, float room, Picture& picture) {
    Placer(model, picture).place(focus, room);
}

}  // namespace structlab::viewer
