// Where every object of a run goes. It is worked out once for the whole run, so no card moves between steps.
// Only heights and order are fixed here; widths follow the window.
#pragma once

#include <vector>

#include "analysis/finding.h"
#include "analysis/rows.h"
#include "viewer/layout/scene.h"

namespace structlab::viewer {

namespace sizes {
constexpr float title = 27;
constexpr float row = 22;
constexpr float cells = 46;
constexpr float label = 28;  // below a card that a finding points at
}  // namespace sizes

struct PlacedRow {
    analysis::Row row;
    float top = 0;  // within the card
    float height = 0;
};

// Objects that are never alive together, such as one variable in successive calls, take turns on one card.
struct Card {
    std::vector<const analysis::Object*> objects;
    std::vector<PlacedRow> rows;
    bool is_compact = false;  // one value, on the title's line
    bool has_label = false;
    std::size_t column = 0;
    float top = 0;
    float height = 0;

    // The one to show at a time, or null. A freed allocation stays until another takes its place.
    [[nodiscard]] const analysis::Object* object_at(analysis::Time time) const;
    [[nodiscard]] const PlacedRow* row_at(std::uint64_t offset) const;
};

struct Group {
    std::string title;
    std::size_t column = 0;
    float top = 0;
    std::vector<std::size_t> cards;
};

struct Picture {
    std::vector<Card> cards;
    std::vector<Group> groups;
    std::vector<int> card_by_object;  // -1 for one that is not drawn
    std::size_t left_out = 0;         // objects past the limit on cards
    float height = 0;

    [[nodiscard]] const Card* card_of(const analysis::Object* object) const {
        return object == nullptr || card_by_object[object->index] < 0 ? nullptr : &cards[card_by_object[object->index]];
    }
};

// Column 0 is the host and column 1 the device. Arrows run only in the margins and the gutter, never over a card.
struct Columns {
    explicit Columns(float width);
    std::array<Rect, 2> panels;  // their heights are not set
    std::array<Rect, 2> cards;
    [[nodiscard]] Rect rect_of(const Card& card) const {
        return {cards[card.column].left, card.top, cards[card.column].right, card.top + card.height};
    }
};

Picture lay_out(const analysis::Analysis& run);

struct Moment {
    trace::StepIndex step = 0;
    const analysis::Finding* finding = nullptr;  // marked from the step at which it shows
    analysis::Place selected;
    float visible_top = 0;
    float visible_bottom = 1e9F;
};

Scene draw(const analysis::Analysis& run, const Picture& picture, const Columns& columns, const Moment& moment);
// The heights between which the step's news lies, if it has any.
std::optional<std::pair<float, float>> span_of_interest(const analysis::Analysis& run, const Picture& picture,
                                                        const Moment& moment);

}  // namespace structlab::viewer
