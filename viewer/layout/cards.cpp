// Gives the chosen objects their cards, and each card its rows.
#include <algorithm>

#include "analysis/shape.h"
#include "viewer/layout/stages.h"

namespace structlab::viewer {
namespace {

using analysis::Object;
using analysis::Row;
using trace::Storage;

constexpr std::size_t allocations_before_sharing = 16;
constexpr std::size_t most_visited_cells = 3;
constexpr std::size_t most_elements_with_pointers = 16;

class CardMaker {
public:
    CardMaker(const analysis::Model& model, const Choice& choice, const Wishes& wishes)
        : model_(model), choice_(choice), unfolds_(wishes.unfolds_types) {
        for (const analysis::Finding* finding : choice.findings) {
            for (const analysis::Place place : {finding->focus.pointer, finding->focus.target}) {
                if (!place) continue;
                trace::StepIndex& from =
                    must_show_[place.object].try_emplace(place.offset, finding->step).first->second;
                from = std::min(from, finding->step);
            }
            const analysis::Place marked = finding->focus.pointer ? finding->focus.pointer : finding->focus.target;
            const bool is_a_tag = finding->is_unreleased_memory();
            if (marked && !finding->focus.label.empty() && !is_a_tag) labelled_[marked.object].insert(marked.offset);
        }
        if (wishes.sought) must_show_[wishes.sought.object].emplace(wishes.sought.offset, 0);
        for (const Object* object : choice.objects) note_frame(*object);
        for (const Fold& fold : choice.folds) {
            for (const Object* object : fold.objects) {
                if (object->storage() == Storage::stack) note_frame(*object);
            }
        }
        if (choice.folds.empty() || !choice.step) return;
        for (const Object* object : choice.objects) {
            for (const analysis::Holding* holding : object->holders) {
                if (!holding->spans(model.steps[*choice.step].end)) continue;
                std::set<std::uint64_t>& offsets = pointers_to_shown_[holding->place.object];
                if (offsets.size() < most_visited_cells) offsets.insert(holding->place.offset);
            }
        }
    }

    Picture make(std::size_t most_cards) {
        picture_.is_packed = choice_.step.has_value();
        picture_.card_by_object.assign(model_.objects.size(), -1);
        for (const Object* object : choice_.objects) {
            if (picture_.cards.size() < most_cards || must_show_.contains(object)) {
                assign_card(*object);
            } else {
                ++picture_.left_out;
            }
        }
        for (Card& card : picture_.cards) fill(card);
        for (const Fold& fold : choice_.folds) add_fold(fold);
        return std::move(picture_);
    }

private:
    [[nodiscard]] static bool has_levels(const Object& object) {
        return object.storage() == Storage::stack || object.storage() == Storage::argument;
    }

    void note_frame(const Object& object) {
        if (!has_levels(object)) return;
        analysis::Time& end = frame_ends_[analysis::region_of(object)][object.birth->frame];
        end = std::max(end, object.death.time);
    }

    void add_fold(const Fold& fold) {
        const std::size_t index = picture_.cards.size();
        Card card{.objects = {fold.objects.front()}, .fold = fold, .is_compact = true, .height = sizes::title};
        if (fold.after == nullptr) {
            picture_.groups.push_back({.title = "folded away", .cards = {index}});
        } else if (const Card* before = picture_.card_of(fold.after)) {
            const auto sibling = static_cast<std::size_t>(before - picture_.cards.data());
            Group& group = *std::ranges::find_if(
                picture_.groups, [&](const Group& each) { return std::ranges::count(each.cards, sibling) > 0; });
            group.cards.insert(
                has_levels(*fold.after) ? group.cards.end() : std::ranges::find(group.cards, sibling) + 1, index);
            card.objects = {fold.after};
            card.column = before->column;
        } else {
            return;
        }
        picture_.cards.push_back(std::move(card));
    }

    // Each level of a recursion, and each launch that waits beside another, has a group of its own.
    std::size_t level_of(const Object& object, const std::string& title) {
        if (!has_levels(object)) return 0;
        std::map<std::uint64_t, analysis::Time>& ends = frame_ends_[title];
        if (choice_.step) return static_cast<std::size_t>(std::distance(ends.begin(), ends.find(object.birth->frame)));
        std::vector<std::uint64_t>& frames = frames_by_title_[title];
        auto slot = std::ranges::find(frames, object.birth->frame);
        if (slot == frames.end())
            slot = std::ranges::find_if(frames, [&](std::uint64_t frame) { return ends[frame] < object.born; });
        if (slot == frames.end()) slot = frames.emplace(frames.end());
        *slot = object.birth->frame;
        return static_cast<std::size_t>(slot - frames.begin());
    }

    void assign_card(const Object& object) {
        const std::string title = analysis::region_of(object);
        const std::size_t level = level_of(object, title);
        std::vector<std::size_t>& alike = cards_by_kind_[{object.birth->at, title + object.birth->name, object.size(),
                                                          object.element, object.storage(), level}];
        auto free_card = alike.end();
        if (!choice_.step && (object.is_variable() || alike.size() >= allocations_before_sharing)) {
            free_card = std::ranges::find_if(alike, [&](std::size_t index) {
                const Object* last = picture_.cards[index].objects.back();
                return last->death.time < object.born && !must_show_.contains(last);
            });
        }
        if (free_card == alike.end()) {
            const std::size_t column = object.is_host_only() || object.storage() == Storage::pinned ? 0 : 1;
            const auto [group, is_new] = group_index_.try_emplace({title, level}, picture_.groups.size());
            if (is_new)
                picture_.groups.push_back({level > 0 && object.storage() == Storage::stack
                                               ? title + " · level " + std::to_string(level + 1)
                                               : title,
                                           column, !object.is_host_only() && !object.is_device_only()});
            picture_.groups[group->second].cards.push_back(picture_.cards.size());
            free_card = alike.insert(alike.end(), picture_.cards.size());
            picture_.cards.push_back({.column = column});
        }
        picture_.cards[*free_card].objects.push_back(&object);
        picture_.card_by_object[object.index] = static_cast<int>(*free_card);
    }

    // The bytes inside a card's objects that pointers lead to.
    [[nodiscard]] std::set<std::uint64_t> visited(const Card& card, std::size_t most) const {
        std::set<std::uint64_t> offsets;
        for (const Object* object : card.objects) {
            for (const analysis::Holding* holding : object->holders) {
                const std::uint64_t offset = holding->value - object->birth->address;
                if (offset == 0 || offset >= object->size() ||
                    (choice_.step && !holding->spans(model_.steps[*choice_.step].end)))
                    continue;
                if (unfolds_ || analysis::path_of(model_, holding->place).container == nullptr) offsets.insert(offset);
                if (offsets.size() >= most) return offsets;
            }
        }
        return offsets;
    }

    void note_overrun(Card& card, std::uint64_t offset, trace::StepIndex step) const {
        const Object& object = *card.objects.front();
        const trace::Type& type = model_.type(object.element);
        const bool is_array = object.is_variable() && type.kind == trace::TypeKind::array;
        const std::uint64_t stride = std::max<std::uint64_t>(is_array ? model_.type(type.target).size : type.size, 1);
        const std::uint64_t start = offset - (offset - object.first) % stride;
        if (start >= object.size()) card.overruns.push_back({start, stride, step});
    }

    void fill(Card& card) const {
        const Object& first = *card.objects.front();
        // In a folded picture, a long list of pointers keeps just those that lead to cards.
        const auto to_shown = pointers_to_shown_.find(&first);
        const bool has_pointers = analysis::holds_pointers(model_, first.element) && choice_.folds.empty();
        analysis::RowOptions options{
            .must_show = visited(card, has_pointers ? most_elements_with_pointers : most_visited_cells),
            .most_cells = 5,
            .most_elements = has_pointers ? most_elements_with_pointers : 4,
            .unfold_library_types = unfolds_};
        const std::set<std::uint64_t> entered = options.must_show;
        if (!has_pointers && to_shown != pointers_to_shown_.end())
            options.must_show.insert(to_shown->second.begin(), to_shown->second.end());
        for (const Object* object : card.objects) {
            const auto found = must_show_.find(object);
            if (found == must_show_.end()) continue;
            card.lingers = true;
            for (const auto& [offset, step] : found->second) {
                options.must_show.insert(offset);
                note_overrun(card, offset, step);
            }
        }
        std::vector<Row> rows = analysis::rows_of(model_, first, options);
        card.is_compact = rows.size() == 1 && rows[0].kind == Row::Kind::value && rows[0].label.empty();
        card.height = card.is_compact ? 0 : sizes::title;
        // An array of structs saves each element's heading by putting the index on its members.
        std::string element;
        for (Row& row : rows) {
            const bool is_element =
                row.kind == Row::Kind::heading && row.field == nullptr && model_.type(row.type).has_fields();
            if (row.depth == 0) element = is_element ? row.label : "";
            if (!element.empty() && row.depth == 0) continue;
            if (!element.empty() && --row.depth == 0 && row.kind != Row::Kind::padding)
                row.label = element + "." + row.label;
            float height = card.is_compact ? sizes::title : sizes::row;
            if (row.kind == Row::Kind::padding && !element.empty()) height = 14;
            if (row.kind == Row::Kind::cells) {
                const auto inside = entered.lower_bound(row.offset);
                height =
                    sizes::cells + (inside != entered.end() && *inside < row.offset + row.size ? sizes::channel : 0);
            }
            const std::uint64_t stride = std::max<std::uint64_t>(model_.type(row.type).size, 1);
            card.rows.push_back({std::move(row), card.height, height, stride});
            card.height += height;
        }
        make_room_for_labels(card);
    }

    void make_room_for_labels(Card& card) const {
        constexpr float furthest_from_its_row = 90;
        for (const Object* object : card.objects) {
            const auto found = labelled_.find(object);
            if (found == labelled_.end()) continue;
            for (const std::uint64_t offset : found->second) {
                const PlacedRow* marked = card.row_at(offset);
                const bool is_far =
                    marked != nullptr && card.height - marked->top - marked->height > furthest_from_its_row;
                (is_far ? card.rows[marked - card.rows.data()].has_label : card.has_label) = true;
            }
        }
        float shift = 0;
        for (PlacedRow& placed : card.rows) {
            placed.top += shift;
            shift += placed.has_label ? sizes::label + 2 : 0;
        }
        card.height += shift;
    }

    const analysis::Model& model_;
    const Choice& choice_;
    bool unfolds_;
    Picture picture_;
    std::map<const Object*, std::map<std::uint64_t, trace::StepIndex>> must_show_;  // offsets, and from which step
    std::map<const Object*, std::set<std::uint64_t>> labelled_;
    std::map<const Object*, std::set<std::uint64_t>> pointers_to_shown_;
    std::map<std::tuple<trace::Line, std::string, std::uint64_t, trace::TypeId, Storage, std::size_t>,
             std::vector<std::size_t>>
        cards_by_kind_;
    std::map<std::pair<std::string, std::size_t>, std::size_t> group_index_;
    std::map<std::string, std::vector<std::uint64_t>> frames_by_title_;
    std::map<std::string, std::map<std::uint64_t, analysis::Time>> frame_ends_;
};

}  // namespace

Picture make_cards(const analysis::Model& model, const Choice& choice, const Wishes& wishes, std::size_t most_cards) {
    return CardMaker(model, choice, wishes).make(most_cards);
}

}  // namespace structlab::viewer
