#include "viewer/layout/arrows.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/contents.h"
#include "viewer/layout/stages.h"

namespace structlab::viewer {
namespace {

constexpr std::size_t most_lanes = 8;
constexpr float corner = 5;

struct End {
    std::size_t column = 0;
    float y = 0;
};

void add_curve(std::vector<Point>& points, Point from, Point pull_from, Point pull_to, Point to, int segments) {
    for (int index = 0; index <= segments; ++index) {
        const float t = static_cast<float>(index) / static_cast<float>(segments);
        const float u = 1 - t;
        const auto mix = [&](float a, float b, float c, float d) {
            return u * u * u * a + 3 * u * u * t * b + 3 * u * t * t * c + t * t * t * d;
        };
        points.push_back({mix(from.x, pull_from.x, pull_to.x, to.x), mix(from.y, pull_from.y, pull_to.y, to.y)});
    }
}

std::vector<Point> loop(float edge, float x, float from_y, float to_y) {
    const float turn = std::copysign(std::min(corner, std::abs(to_y - from_y) / 2), to_y - from_y);
    std::vector<Point> points{{edge, from_y}};
    add_curve(points, {x - corner, from_y}, {x, from_y}, {x, from_y}, {x, from_y + turn}, 4);
    add_curve(points, {x, to_y - turn}, {x, to_y}, {x, to_y}, {x - corner, to_y}, 4);
    points.push_back({edge, to_y});
    return points;
}

std::vector<Point> crossing(const Columns& columns, End from, End to) {
    const bool rightwards = from.column == 0;
    const float host_edge = columns.cards[0].right;
    const float device_edge = columns.cards[1].left;
    const float start = rightwards ? host_edge + 10 : device_edge - 4;
    const float stop = rightwards ? device_edge - 12 : host_edge + 12;
    const float middle = (columns.panels[0].right + columns.panels[1].left) / 2;
    std::vector<Point> points{{rightwards ? host_edge : device_edge, from.y}};
    add_curve(points, {start, from.y}, {middle, from.y}, {middle, to.y}, {stop, to.y}, 24);
    points.push_back({rightwards ? device_edge : host_edge, to.y});
    return points;
}

float start_of(const Card& card, const PlacedRow& row) { return card.top + row.top + row.height / 2; }

// The x of the cell that holds the byte, or of the ellipsis that stands for it.
float x_of_cell(const Columns& columns, const Card& card, const PlacedRow& placed, std::uint64_t offset) {
    const std::vector<Rect> cells = columns.cells_of(card, placed);
    const std::uint64_t wanted = (offset - placed.row.offset) / placed.stride;
    const auto index =
        static_cast<std::size_t>(std::ranges::lower_bound(placed.row.cells, wanted) - placed.row.cells.begin());
    if (index == cells.size()) return cells.back().right;
    return placed.row.cells[index] == wanted ? cells[index].centre().x : cells[index].left - 7;
}

// The stretches of one lane that are taken, by their tops.
class Lane {
public:
    // Arrows to the same place may run together.
    [[nodiscard]] bool is_free(float from, float to) const {
        const auto [top, bottom] = std::minmax(from, to);
        auto stretch = taken_.upper_bound(bottom);
        while (stretch != taken_.begin() && std::prev(stretch)->second.bottom >= top) {
            --stretch;
            if (stretch->second.to != to) return false;
        }
        return true;
    }
    void take(float from, float to) {
        auto [top, bottom] = std::pair(std::min(from, to), std::max(from, to));
        for (auto stretch = taken_.upper_bound(bottom);
             stretch != taken_.begin() && std::prev(stretch)->second.bottom >= top;) {
            --stretch;
            top = std::min(top, stretch->first);
            bottom = std::max(bottom, stretch->second.bottom);
            stretch = taken_.erase(stretch);
        }
        taken_[top] = {bottom, to};
    }

private:
    struct Stretch {
        float bottom;
        float to;
    };
    std::map<float, Stretch> taken_;
};

template <class Visit>
void for_each_pointer_at(const analysis::Model& model, const Picture& picture, analysis::Time time, Visit visit) {
    for (const Card& card : picture.cards) {
        const analysis::Object* object = card.objects.front();
        const analysis::Time then = std::min(time, object->death.time);
        for (const PlacedRow& placed : card.rows) {
            if (!placed.row.pointer) continue;
            const analysis::Place pointer{object, *placed.row.pointer};
            visit(pointer, model.place_at(analysis::read_kept(model, pointer, sizeof(std::uint64_t), then).bits, then));
        }
    }
}

}  // namespace

void plan_arrows(const analysis::Model& model, const Choice& choice, Picture& picture) {
    // Room for a few lanes keeps the cards from changing their width at every step.
    if (choice.step) picture.lane_counts = {4, 4};
    std::set<std::tuple<float, std::size_t, float, float>> loops;  // short ones first, to take the inner lanes
    std::set<std::pair<int, int>> linked;
    const auto add = [&](analysis::Place pointer, analysis::Place target) {
        const Card* from = picture.card_of(pointer.object);
        const Card* to = picture.card_of(target.object);
        const PlacedRow* row = from != nullptr && to != nullptr ? from->row_at(pointer.offset) : nullptr;
        if (row == nullptr || row->row.pointer != pointer.offset) return;
        linked.emplace(picture.card_by_object[pointer.object->index], picture.card_by_object[target.object->index]);
        const float from_y = start_of(*from, *row);
        const float to_y = to->entry_of(target.offset);
        if (from->column == to->column) loops.emplace(std::abs(to_y - from_y), from->column, from_y, to_y);
    };
    if (choice.step) {
        for_each_pointer_at(model, picture, model.steps[*choice.step].end, add);
    } else {
        for (const analysis::Holding& holding : model.holdings) {
            if (holding.target != nullptr) add(holding.place, holding.target->at(holding.value));
        }
    }
    for (const auto& [from, to] : linked) picture.cards[from].targets.push_back(static_cast<std::size_t>(to));
    std::array<std::array<Lane, most_lanes>, 2> lanes;
    std::size_t overflow = 0;
    for (const auto& [length, column, from_y, to_y] : loops) {
        std::size_t lane = 0;
        while (lane < most_lanes && !lanes[column][lane].is_free(from_y, to_y)) ++lane;
        if (lane < most_lanes) lanes[column][lane].take(from_y, to_y);
        if (lane == most_lanes) lane = overflow++ % most_lanes;
        picture.lanes[{column, from_y, to_y}] = lane;
        picture.lane_counts[column] = std::max(picture.lane_counts[column], lane + 1);
    }
}

std::vector<Point> route_pointer(const Picture& picture, const Columns& columns, const Card& from, const PlacedRow& row,
                                 const Card& to, std::uint64_t offset) {
    const float from_y = start_of(from, row);
    const float to_y = to.entry_of(offset);
    const float edge = columns.cards[from.column].right;
    std::vector<Point> points;
    if (from.column == to.column) {
        const auto lane = picture.lanes.find({from.column, from_y, to_y});
        const float x = edge + sizes::first_lane +
                        sizes::lane_spacing * static_cast<float>(lane != picture.lanes.end() ? lane->second : 0);
        points = loop(edge, x, from_y, to_y == from_y ? to_y - 8 : to_y);
    } else {
        points = crossing(columns, {from.column, from_y}, {to.column, to_y});
    }
    if (points.front().x == edge) points.front().x -= sizes::dot_inset;
    if (const PlacedRow* target = offset != 0 ? to.row_at(offset) : nullptr;
        target != nullptr && target->has_channel()) {
        const float x = x_of_cell(columns, to, *target, offset);
        points.back() = {x, to_y};
        points.push_back({x, to.top + target->top + sizes::channel + 2});
    }
    return points;
}

std::vector<Point> route_copy(const Columns& columns, const Card& from, float from_y, const Card& to, float to_y) {
    const float edge = columns.cards[from.column].right;
    if (from.column == to.column) return loop(edge, edge + sizes::first_lane + 3, from_y, to_y);
    return crossing(columns, {from.column, from_y}, {to.column, to_y});
}

}  // namespace structlab::viewer
