#include "viewer/layout/picture.h"

#include <algorithm>

namespace structlab::viewer {

using analysis::Object;
using analysis::Row;

const Object* Card::object_at(analysis::Time time) const {
    const auto later = std::ranges::lower_bound(objects, time, {}, &Object::born);
    return later == objects.begin() ? nullptr : *std::prev(later);
}

bool Card::is_premature(std::uint64_t offset, trace::StepIndex step) const {
    const auto holds = [&](const Overrun& overrun) { return offset - overrun.offset < overrun.size; };
    return std::ranges::any_of(overruns, holds) && std::ranges::none_of(overruns, [&](const Overrun& overrun) {
               return holds(overrun) && overrun.step <= step;
           });
}

const PlacedRow* Card::row_at(std::uint64_t offset) const {
    const PlacedRow* found = nullptr;
    for (const PlacedRow& placed : rows) {
        const Row& row = placed.row;
        const bool has_cell =
            offset >= row.offset && std::ranges::binary_search(row.cells, (offset - row.offset) / placed.stride);
        if (offset - row.offset < row.size || has_cell) found = &placed;
    }
    return found;
}

float Card::entry_of(std::uint64_t offset) const {
    if (offset == 0 || is_compact) return top + sizes::title / 2;
    const PlacedRow* placed = row_at(offset);
    if (placed == nullptr) return top + height - 2;  // one past the end
    return top + placed->top + (placed->has_channel() ? 3 : placed->height / 2);
}

Columns::Columns(const Picture& picture, float width) {
    constexpr float left_margin = 14;
    constexpr float scroll_bar = 8;
    const float gutter = std::clamp(width * 0.055F, 30.0F, 80.0F);
    const float panel = (width - gutter) / 2;
    panels = {Rect{0, 0, panel, 0}, Rect{panel + gutter, 0, width, 0}};
    for (std::size_t side = 0; side < 2; ++side) {
        const float lanes = sizes::first_lane + sizes::lane_spacing * static_cast<float>(picture.lane_counts[side]);
        cards[side] = {panels[side].left + left_margin, 0, panels[side].right - lanes - 2, 0};
    }
    cards[1].right -= scroll_bar;
}

std::vector<Rect> Columns::cells_of(const Card& card, const PlacedRow& placed) const {
    constexpr float gap_width = 12;
    constexpr float widest = 120;
    const std::vector<std::uint64_t>& shown = placed.row.cells;
    const auto follows_gap = [&](std::size_t index) { return index > 0 && shown[index] != shown[index - 1] + 1; };
    const Rect line = rect_of(card, placed);
    float x = line.left + sizes::pad + sizes::indent * static_cast<float>(placed.row.depth);
    float room = line.right - sizes::pad - x;
    for (std::size_t index = 0; index < shown.size(); ++index) room -= follows_gap(index) ? gap_width : 0;
    const float width = std::min(room / static_cast<float>(std::max<std::size_t>(shown.size(), 1)), widest);
    std::vector<Rect> cells;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        x += follows_gap(index) ? gap_width : 0;
        cells.push_back({x + 1.5F, line.bottom - sizes::cells + 2, x + width - 1.5F, line.bottom - 16});
        x += width;
    }
    return cells;
}

}  // namespace structlab::viewer
