#include "viewer/layout/arrows.h"

#include <algorithm>
#include <cmath>

namespace structlab::viewer {
namespace {

constexpr std::size_t lane_count = 4;
constexpr float first_lane = 13;
constexpr float lane_spacing = 5.5F;
constexpr float corner = 6;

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

std::vector<Point> loop(const Connection& link, float edge, std::size_t lane) {
    const float x = edge + first_lane + lane_spacing * static_cast<float>(lane);
    const float turn = std::copysign(std::min(corner, std::abs(link.to_y - link.from_y) / 2), link.to_y - link.from_y);
    std::vector<Point> points{{edge - dot_inset, link.from_y}};
    add_curve(points, {x - corner, link.from_y}, {x, link.from_y}, {x, link.from_y}, {x, link.from_y + turn}, 4);
    add_curve(points, {x, link.to_y - turn}, {x, link.to_y}, {x, link.to_y}, {x - corner, link.to_y}, 4);
    points.push_back({edge, link.to_y});
    return points;
}

std::vector<Point> crossing(const Connection& link, const Columns& columns) {
    const bool rightwards = link.from_column == 0;
    const float host_edge = columns.cards[0].right;
    const float device_edge = columns.cards[1].left;
    const float start = rightwards ? host_edge + 10 : device_edge - 4;
    const float stop = rightwards ? device_edge - 10 : host_edge + 12;
    const float middle = (start + stop) / 2;
    std::vector<Point> points{{rightwards ? host_edge - dot_inset : device_edge, link.from_y}};
    add_curve(points, {start, link.from_y}, {middle, link.from_y}, {middle, link.to_y}, {stop, link.to_y}, 24);
    points.push_back({rightwards ? device_edge : host_edge, link.to_y});
    return points;
}

}  // namespace

std::vector<Arrow> route(std::vector<Connection> connections, const Columns& columns) {
    // Short loops take the inner lanes, and the illegal arrow is drawn last, on top.
    std::ranges::stable_sort(connections, {}, [](const Connection& link) {
        return std::pair(link.is_illegal, std::abs(link.to_y - link.from_y));
    });
    std::array<std::array<std::vector<const Connection*>, lane_count>, 2> lanes;
    std::vector<Arrow> arrows;
    for (const Connection& link : connections) {
        if (link.from_column != link.to_column) {
            arrows.push_back({crossing(link, columns), link.ink, link.is_illegal});
            continue;
        }
        const auto clashes = [&](const Connection* other) {
            return other->to_y != link.to_y &&
                   std::min(link.from_y, link.to_y) <= std::max(other->from_y, other->to_y) &&
                   std::min(other->from_y, other->to_y) <= std::max(link.from_y, link.to_y);
        };
        auto& own = lanes[link.from_column];
        auto* lane =
            std::ranges::min_element(own, {}, [&](const auto& taken) { return std::ranges::count_if(taken, clashes); });
        lane->push_back(&link);
        arrows.push_back(
            {loop(link, columns.cards[link.from_column].right, static_cast<std::size_t>(lane - own.begin())), link.ink,
             link.is_illegal});
    }
    return arrows;
}

}  // namespace structlab::viewer
