#include "viewer/layout/picture.h"

#include <algorithm>
#include <map>

#include "analysis/shape.h"

namespace structlab::viewer {
namespace {

using analysis::Object;
using analysis::Row;
using trace::Storage;

constexpr std::size_t most_cards = 3000;
constexpr std::size_t allocations_before_sharing = 16;
constexpr float group_heading = 24;
constexpr float card_gap = 8;
constexpr float compact_gap = 4;
constexpr float largest_drop = 260;  // to sit level with the original

class Arranger {
public:
    explicit Arranger(const analysis::Analysis& run) : model_(run.model) {
        for (const analysis::Finding& finding : run.findings) {
            for (const analysis::Place place : {finding.focus.pointer, finding.focus.target}) {
                if (place) must_show_[place.object].insert(place.offset);
            }
            const analysis::Place marked = finding.focus.pointer ? finding.focus.pointer : finding.focus.target;
            if (marked && !finding.focus.label.empty()) labelled_.insert(marked.object);
        }
        for (const Object& object : model_.objects) {
            if (object.birth->shadow != 0) stand_ins_.insert(model_.object(object.birth->shadow));
        }
    }

    Picture arrange() {
        picture_.card_by_object.assign(model_.objects.size(), -1);
        for (const Object& object : model_.objects) {
            if (is_shown(object)) assign_card(object);
        }
        for (Card& card : picture_.cards) fill(card);
        std::ranges::stable_sort(picture_.groups, {}, [&](const Group& group) {
            return rank(*picture_.cards[group.cards.front()].objects.front());
        });
        place(0);
        place(1);
        return std::move(picture_);
    }

private:
    static int rank(const Object& object) {
        constexpr std::array order{Storage::host_global,   Storage::stack,       Storage::host_heap,
                                   Storage::argument,      Storage::constant,    Storage::device_variable,
                                   Storage::device_global, Storage::device_heap, Storage::managed,
                                   Storage::pinned};
        return static_cast<int>(std::ranges::find(order, object.storage()) - order.begin());
    }

    [[nodiscard]] bool is_shown(const Object& object) const {
        if (object.storage() == Storage::shared) return false;
        if (must_show_.contains(&object)) return true;
        if (stand_ins_.contains(&object)) return false;
        const bool is_entry_argument =
            object.birth->is_parameter && object.storage() == Storage::stack && object.birth->origin == "main";
        if (is_entry_argument) return false;
        return !object.birth->by_library || std::ranges::any_of(object.holders, [](const analysis::Holding* holding) {
            return !holding->place.object->birth->by_library;
        });
    }

    void assign_card(const Object& object) {
        const std::size_t depth =
            object.storage() == Storage::stack ? model_.steps[object.born_step]->callers.size() : 0;
        std::vector<std::size_t>& alike =
            cards_by_kind_[{object.birth->at, object.birth->name, object.size(), object.element, object.storage()}];
        auto free_card = alike.end();
        if (object.is_variable() || alike.size() >= allocations_before_sharing) {
            free_card = std::ranges::find_if(alike, [&](std::size_t index) {
                return picture_.cards[index].objects.back()->death.time < object.born;
            });
        }
        if (free_card == alike.end()) {
            if (picture_.cards.size() >= most_cards && !must_show_.contains(&object)) {
                ++picture_.left_out;
                return;
            }
            const std::size_t column = object.is_host_only() ? 0 : 1;
            const std::string title = analysis::region_of(object) +
                                      (column == 1 && !object.is_device_only() ? " · the host reaches this too" : "");
            // Each level of a recursion has a group of its own.
            const auto [group, is_new] = group_index_.try_emplace(
                {title, alike.empty() ? first_depth(title, depth) : depth}, picture_.groups.size());
            if (is_new) picture_.groups.push_back({title, column, 0, {}});
            picture_.groups[group->second].cards.push_back(picture_.cards.size());
            free_card = alike.insert(alike.end(), picture_.cards.size());
            picture_.cards.push_back({.column = column});
        }
        picture_.cards[*free_card].objects.push_back(&object);
        picture_.card_by_object[object.index] = static_cast<int>(*free_card);
    }

    std::size_t first_depth(const std::string& title, std::size_t depth) {
        return first_depths_.try_emplace(title, depth).first->second;
    }

    void fill(Card& card) const {
        analysis::RowOptions options{.most_cells = 5, .most_elements = 4};
        for (const Object* object : card.objects) {
            card.has_label |= labelled_.contains(object);
            if (const auto found = must_show_.find(object); found != must_show_.end())
                options.must_show.insert(found->second.begin(), found->second.end());
        }
        const Object& first = *card.objects.front();
        if (analysis::holds_pointers(model_, first.element)) options.most_elements = 16;
        std::vector<Row> rows = analysis::rows_of(model_, first, options);
        card.is_compact = rows.size() == 1 && rows[0].kind == Row::Kind::value && rows[0].label.empty();
        card.height = card.is_compact ? 0 : sizes::title;
        // An array of structs saves each element's heading by putting the index on its members.
        std::string element;
        for (Row& row : rows) {
            if (row.depth == 0)
                element = row.kind == Row::Kind::heading && row.field == nullptr && model_.type(row.type).has_fields()
                              ? row.label
                              : "";
            if (!element.empty() && row.depth == 0) continue;
            if (!element.empty() && --row.depth == 0 && row.kind != Row::Kind::padding)
                row.label = element + "." + row.label;
            float height = row.kind == Row::Kind::cells ? sizes::cells : sizes::row;
            if (card.is_compact) height = sizes::title;
            if (row.kind == Row::Kind::padding && !element.empty()) height = sizes::row * 0.7F;
            card.rows.push_back({std::move(row), card.height, height});
            card.height += height;
        }
    }

    [[nodiscard]] const Card* original_of(const Card& card) const {
        const Object& object = *card.objects.front();
        const auto copy =
            std::ranges::find_if(object.writes, [](const analysis::Write& write) { return write->source != 0; });
        if (copy == object.writes.end() || object.storage() == Storage::argument) return nullptr;
        const Card* original = picture_.card_of(model_.object_at((*copy)->source, copy->time));
        return original != nullptr && original->column == 0 ? original : nullptr;
    }

    void place(std::size_t column) {
        float y = 0;
        for (Group& group : picture_.groups) {
            if (group.column != column) continue;
            // Device memory follows the order of its originals, which keeps the arrows between them from crossing.
            std::ranges::stable_sort(group.cards, {}, [&](std::size_t index) {
                const Card* original = column == 1 ? original_of(picture_.cards[index]) : nullptr;
                return original != nullptr ? original->top : 1e9F;
            });
            y += group_heading;
            for (const std::size_t index : group.cards) {
                Card& card = picture_.cards[index];
                const Card* original = column == 1 ? original_of(card) : nullptr;
                if (original != nullptr && original->top > y && original->top - y < largest_drop) y = original->top;
                card.top = y;
                y += card.height + (card.is_compact ? compact_gap : card_gap) + (card.has_label ? sizes::label : 0);
            }
            group.top = picture_.cards[group.cards.front()].top - group_heading;
            y += compact_gap;
        }
        picture_.height = std::max(picture_.height, y);
    }

    const analysis::Model& model_;
    Picture picture_;
    std::map<const Object*, std::set<std::uint64_t>> must_show_;
    std::set<const Object*> labelled_;
    std::set<const Object*> stand_ins_;
    std::map<std::tuple<trace::Line, std::string, std::uint64_t, trace::TypeId, Storage>, std::vector<std::size_t>>
        cards_by_kind_;
    std::map<std::pair<std::string, std::size_t>, std::size_t> group_index_;
    std::map<std::string, std::size_t> first_depths_;
};

}  // namespace

const Object* Card::object_at(analysis::Time time) const {
    const auto later = std::ranges::lower_bound(objects, time, {}, &Object::born);
    if (later == objects.begin()) return nullptr;
    const Object* object = *std::prev(later);
    return object->is_alive(time) || !object->is_variable() || has_label ? object : nullptr;
}

const PlacedRow* Card::row_at(std::uint64_t offset) const {
    const PlacedRow* found = nullptr;
    for (const PlacedRow& placed : rows) {
        const bool is_outermost_array = placed.row.kind == Row::Kind::cells && rows.size() == 1;
        if (offset - placed.row.offset < placed.row.size || is_outermost_array) found = &placed;
    }
    return found;
}

Columns::Columns(float width) {
    constexpr float left_margin = 14;
    constexpr float lane_margin = 34;
    constexpr float scroll_bar = 11;
    const float gutter = std::clamp(width * 0.07F, 36.0F, 90.0F);
    const float panel = (width - gutter) / 2;
    panels = {Rect{0, 0, panel, 0}, Rect{panel + gutter, 0, width, 0}};
    for (std::size_t index = 0; index < 2; ++index)
        cards[index] = {panels[index].left + left_margin, 0, panels[index].right - lane_margin, 0};
    cards[1].right -= scroll_bar;
}

Picture lay_out(const analysis::Analysis& run) { return Arranger(run).arrange(); }

}  // namespace structlab::viewer
