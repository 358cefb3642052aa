#include "viewer/layout/scene.h"

#include <algorithm>
#include <cmath>

namespace structlab::viewer {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t offset_of_character(std::string_view text, std::size_t index) {
    std::size_t offset = 0;
    for (; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && index-- == 0) break;
    }
    return offset;
}

}  // namespace

Rect Text::bounds() const {
    const float width = mono_width(text, size) * (face == Face::mono ? 1 : 1.05F);
    const float left = at.x - width * static_cast<float>(align) / 2;
    return {left, at.y - size * 0.36F, left + width, at.y + size * 0.36F};
}

Scene cargo_of(const Scene& scene, const Flight& flight) {
    Scene cargo{.boxes = {{flight.to, Ink::button_lit, Ink::caution, 4}}};
    for (const Text& text : scene.texts) {
        if (flight.to.holds(text.bounds().centre())) cargo.texts.push_back(text);
    }
    return cargo;
}

ArrowShape shape_of(const Arrow& arrow) {
    ArrowShape shape{.line = arrow.points, .width = 1.7F, .dot = 3.8F};
    switch (arrow.stroke) {
        case Stroke::copy: shape = {.line = arrow.points, .width = 9, .opacity = 0.4F}; break;
        case Stroke::link:
            return {arrow.points, {arrow.points.back(), arrow.points.back(), arrow.points.back()}, 1, 0, 0, 0.7F};
        case Stroke::faded: shape.opacity = 0.5F; break;
        case Stroke::dangling: shape = {arrow.points, {}, 1.7F, 2, 4, 1, 3.8F, true}; break;
        case Stroke::bold: shape.width = 3; break;
        case Stroke::illegal: shape = {arrow.points, {}, 2.6F, 7, 5, 1, 4.2F}; break;
        case Stroke::plain: break;
    }
    const Point tip = shape.line.back();
    const Point before = shape.line[shape.line.size() - 2];
    const float run = std::max(std::hypot(tip.x - before.x, tip.y - before.y), 0.01F);
    const Point along{(tip.x - before.x) / run, (tip.y - before.y) / run};
    const float length = std::min(arrow.stroke == Stroke::copy ? 12.0F : 9.0F, run + 1);
    const float half = arrow.stroke == Stroke::copy ? 10 : 4.5F;
    const Point base{tip.x - along.x * length, tip.y - along.y * length};
    shape.head = {tip, Point{base.x - along.y * half, base.y + along.x * half},
                  Point{base.x + along.y * half, base.y - along.x * half}};
    const float kept = arrow.stroke == Stroke::copy ? length : length / 2;
    shape.line.back() = {tip.x - along.x * kept, tip.y - along.y * kept};
    return shape;
}

std::vector<std::array<Point, 2>> pattern_of(const Box& box) {
    constexpr float spacing = 8;
    const Rect& rect = box.rect;
    std::vector<std::array<Point, 2>> strokes;
    const float reach = rect.width() + (box.pattern == Pattern::dotted ? -3 : rect.height());
    for (int count = 1; static_cast<float>(count) * spacing < reach; ++count) {
        const float x = static_cast<float>(count) * spacing;
        if (box.pattern == Pattern::dotted) {
            strokes.push_back({Point{rect.left + x, rect.centre().y}, Point{rect.left + x + 1.5F, rect.centre().y}});
            continue;
        }
        const float start = std::max(x - rect.width(), 0.0F);
        const float stop = std::min(x, rect.height());
        strokes.push_back(
            {Point{rect.left + x - start, rect.top + start}, Point{rect.left + x - stop, rect.top + stop}});
        if (box.pattern == Pattern::crossed)
            strokes.push_back(
                {Point{rect.right - x + start, rect.top + start}, Point{rect.right - x + stop, rect.top + stop}});
    }
    return strokes;
}

float mono_width(std::string_view text, float size) {
    return static_cast<float>(std::ranges::count_if(text, starts_character)) * size * mono_advance;
}

std::string fit_mono(const std::string& text, float size, float width) {
    const auto length = static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
    const auto room = static_cast<std::size_t>(std::max(width / (size * mono_advance) + 0.01F, 0.0F));
    if (length <= room) return text;
    if (room == 0) return {};
    const std::size_t tail = (room - 1) / 2;
    return text.substr(0, offset_of_character(text, room - 1 - tail)) + "…" +
           text.substr(offset_of_character(text, length - tail));
}

}  // namespace structlab::viewer
