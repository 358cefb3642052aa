// A drawing as plain shapes. Layout makes scenes; the window paints them, and tests measure them.
#pragma once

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
    [[nodiscard]] bool holds(Point point) const {
        return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    }
    [[nodiscard]] bool overlaps(const Rect& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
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
    changed_wash,
    neutral_wash,
    button,
    button_lit,
    keyword,
    literal,
    count
};

enum class Face : std::uint8_t { sans, bold, mono };
enum class Align : std::uint8_t { left, centre, right };

struct Box {
    Rect rect;
    Ink fill = Ink::none;
    Ink outline = Ink::none;
    float rounding = 0;
    bool hatched = false;
};

struct Text {
    Point at;  // y is the middle of the line
    std::string text;
    Ink ink = Ink::text;
    float size = 0;
    Face face = Face::mono;
    Align align = Align::left;
};

// From a dot to an arrowhead.
struct Arrow {
    std::vector<Point> points;
    Ink ink = Ink::host;
    bool dashed = false;
};

// What the mouse can pick.
struct Part {
    Rect rect;
    analysis::Place place;
    std::uint64_t size = 0;
    trace::Line declared;
};

struct Scene {
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;
    std::vector<Text> texts;
    std::vector<Part> parts;
};

// A monospaced character's width over the font's size, for Source Code Pro as Dear ImGui sizes it.
constexpr float mono_advance = 0.4775F;
float mono_width(std::string_view text, float size);
// Shortened in the middle, with an ellipsis, if it is too wide.
std::string fit_mono(const std::string& text, float size, float width);

}  // namespace structlab::viewer
