// Where objects go, over a whole run or at one step. Only heights and order are fixed here; widths follow the window.
#pragma once

#include <map>
#include <vector>

#include "analysis/finding.h"
#include "analysis/rows.h"
#include "viewer/layout/choice.h"
#include "viewer/layout/scene.h"

namespace structlab::viewer {

namespace sizes {
constexpr float title = 26;
constexpr float row = 21;
constexpr float cells = 41;
constexpr float channel = 14;  // above cells that a pointer leads into
constexpr float label = 28;    // below a card that a finding points at
constexpr float header = 30;   // of a panel
constexpr float group_heading = 21;
constexpr float pad = 10;
constexpr float indent = 12;
constexpr float dot_inset = 11;  // how far inside a card's right edge an arrow starts
constexpr float first_lane = 15;
constexpr float lane_spacing = 6;
}  // namespace sizes

struct PlacedRow {
    analysis::Row row;
    float top = 0;  // within the card
    float height = 0;
    std::uint64_t stride = 1;  // of cells
    bool has_label = false;    // room is left for one below it, because the end of the card is too far away

    [[nodiscard]] bool has_channel() const { return height > sizes::cells; }
};

// Objects that are never alive together, such as one variable in successive calls, take turns on one card.
struct Card {
    // An element past the end, which has a place only because a finding reaches it.
    struct Overrun {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        trace::StepIndex step = 0;
    };

    std::vector<const analysis::Object*> objects;  // for a fold, the one that it goes with
    std::optional<Fold> fold;
    std::vector<Overrun> overruns;
    std::vector<PlacedRow> rows;
    std::vector<std::size_t> targets;  // the cards that it ever points to
    bool is_compact = false;           // one value, on the title's line
    bool has_label = false;            // room is left for one below it
    bool lingers = false;              // a finding is about it, so it can be seen after its end
    std::size_t column = 0;
    float top = 0;
    float height = 0;

    // The last one to be born by a time, or null.
    [[nodiscard]] const analysis::Object* object_at(analysis::Time time) const;
    // Whether the byte is in an overrun that has yet to happen.
    [[nodiscard]] bool is_premature(std::uint64_t offset, trace::StepIndex step) const;
    // The innermost.
    [[nodiscard]] const PlacedRow* row_at(std::uint64_t offset) const;
    // The height at which an arrow to this byte comes in.
    [[nodiscard]] float entry_of(std::uint64_t offset) const;
};

struct Group {
    std::string title;
    std::size_t column = 0;
    bool is_in_band = false;  // in the band for memory that both sides reach
    float top = 0;
    std::vector<std::size_t> cards;
};

struct Picture {
    std::vector<Card> cards;
    std::vector<Group> groups;
    std::vector<int> card_by_object;  // -1 for one that is not drawn
    std::size_t left_out = 0;         // objects past the limit on cards
    bool is_packed = false;           // it is for one step alone
    float band_top = 0;               // where the band starts; 0 if there is none
    float height = 0;
    // An arrow within a column loops through the margin. Its lane is found by its column and its two heights.
    std::map<std::tuple<std::size_t, float, float>, std::size_t> lanes;
    std::array<std::size_t, 2> lane_counts{1, 1};

    [[nodiscard]] const Card* card_of(const analysis::Object* object) const {
        return object == nullptr || card_by_object[object->index] < 0 ? nullptr : &cards[card_by_object[object->index]];
    }
};

// Column 0 is the host and column 1 the device.
struct Columns {
    Columns(const Picture& picture, float width);
    std::array<Rect, 2> panels;  // their heights are not set
    std::array<Rect, 2> cards;

    [[nodiscard]] Rect rect_of(const Card& card) const {
        return {cards[card.column].left, card.top, cards[card.column].right, card.top + card.height};
    }
    [[nodiscard]] Rect rect_of(const Card& card, const PlacedRow& placed) const {
        return {cards[card.column].left, card.top + placed.top, cards[card.column].right,
                card.top + placed.top + placed.height};
    }
    // One for each of a row's cells, with room for an ellipsis wherever some are left out.
    [[nodiscard]] std::vector<Rect> cells_of(const Card& card, const PlacedRow& placed) const;
};

}  // namespace structlab::viewer
