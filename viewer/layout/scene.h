// A drawing as plain shapes. Layout makes scenes; the window and the SVG writer paint them, and tests measure them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/model.h"

namespace structlab::viewer {

struct Point {
    float x = 0;
    float y = 0;
    bool operator==(const Point&) const = default;
};

struct Rect {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    [[nodiscard]] float width() const { return right - left; }
    [[nodiscard]] float height() const { return bottom - top; }
    [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    [[nodiscard]] Rect inset(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }
    [[nodiscard]] Rect moved(Point by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
    // The least that holds both.
    [[nodiscard]] Rect with(const Rect& other) const {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    [[nodiscard]] bool holds(Point point) const {
        return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    }
    [[nodiscard]] bool overlaps(const Rect& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
    bool operator==(const Rect&) const = default;
};

// Colours by meaning; a theme gives each its value.
enum class Ink : std::uint8_t {
    none,
    backdrop,
    panel,
    card,
    well,
    rule,
    text,
    muted,
    faint,
    host,
    device,
    both,
    alarm,
    alarm_wash,
    caution,
    caution_wash,
    good_wash,
    changed_wash,
    neutral_wash,
    button,
    button_lit,
    keyword,
    literal,
    heat,  // the first of the shades that heat_of gives
    last_heat = heat + 31
};

enum class Face : std::uint8_t { sans, bold, mono };
enum class Align : std::uint8_t { left, centre, right };

// Each state of memory has a pattern of its own, so that none is told by colour alone.
enum class Pattern : std::uint8_t { solid, hatched, crossed, dotted };

struct Box {
    Rect rect;
    Ink fill = Ink::none;
    Ink outline = Ink::none;
    float rounding = 0;
    Pattern pattern = Pattern::solid;
    bool is_dashed = false;
};

struct Text {
    Point at;  // y is the middle of the line
    std::string text;
    Ink ink = Ink::text;
    float size = 0;
    Face face = Face::mono;
    Align align = Align::left;
    std::string whole;  // set when `text` had to be shortened

    // Exact for the monospaced face, and an upper estimate for the others.
    [[nodiscard]] Rect bounds() const;
};

// In the order in which they are painted.
enum class Stroke : std::uint8_t { link, copy, faded, dangling, plain, bold, illegal };

// A pointer, from its field to the byte that it leads to; or a copy, from its source to its target.
struct Arrow {
    std::vector<Point> points;
    Ink ink = Ink::host;
    Stroke stroke = Stroke::plain;
    analysis::Place from;
    analysis::Place to;
};

// What can be selected: a whole object, a row, or a cell.
struct Part {
    Rect rect;
    analysis::Place place;
    std::uint64_t size = 0;
    trace::TypeId type = 0;  // 0 for padding
    const trace::Field* field = nullptr;
    bool is_whole = false;

    [[nodiscard]] bool is_same(const Part& other) const {
        return place == other.place && size == other.size && type == other.type && field == other.field &&
               is_whole == other.is_whole;
    }
};

struct DrawnCard {
    Rect rect;
    const analysis::Object* object = nullptr;
};

// The bytes of a copy: what is drawn in `to` came from `from`.
struct Flight {
    Point from;  // the top left corner
    Rect to;
};

// Boxes are painted first, then arrows, then texts.
struct Scene {
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;
    std::vector<Text> texts;
    std::vector<Part> parts;  // in reading order
    std::vector<DrawnCard> cards;
    std::vector<Flight> flights;
};

// What a flight carries, drawn where it lands.
Scene cargo_of(const Scene& scene, const Flight& flight);

struct ArrowShape {
    std::vector<Point> line;
    std::array<Point, 3> head;  // clockwise
    float width = 0;
    float dash = 0;  // 0 for an unbroken line
    float gap = 0;
    float opacity = 1;
    float dot = 0;  // the radius of the mark at its start
    bool is_dot_hollow = false;
};

ArrowShape shape_of(const Arrow& arrow);
// The strokes that make up a pattern, cut to the box.
std::vector<std::array<Point, 2>> pattern_of(const Box& box);

// A monospaced character's width over the font's size, for Source Code Pro as Dear ImGui sizes it.
constexpr float mono_advance = 0.4775F;
float mono_width(std::string_view text, float size);
// Shortened in the middle, with an ellipsis, if it is too wide.
std::string fit_mono(const std::string& text, float size, float width);

}  // namespace structlab::viewer
