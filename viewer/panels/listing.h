// Lines of source in a panel that scrolls, with their numbers and colours. A line that is too long goes on below, so
// nothing is ever cut off. Washes go on before `paint_lines`, and badges and tags after it. Lines count from 1.
#pragma once

#include <string_view>
#include <vector>

#include "course/difference.h"
#include "viewer/panels/canvas.h"

namespace structlab::viewer {

class Listing {
public:
    // The lines must outlive it. Shift with Page Up and Page Down scrolls it.
    Listing(const std::vector<std::string_view>& lines, const Rect& rect);

    // The width in which none of the lines has to be broken, at a comfortable size.
    static float width_for(const std::vector<std::string_view>& lines);

    [[nodiscard]] Rect rect_of(std::uint32_t line) const;
    // Whether so much is free at the right of the line.
    [[nodiscard]] bool fits(std::uint32_t line, float spare) const;
    // The lines from `first` to `last` as well, if there is room for them. It has no effect in the first frame.
    void reveal(std::uint32_t line, std::uint32_t first, std::uint32_t last) const;

    void wash(std::uint32_t line, Ink ink) const;
    void mark_current(std::uint32_t line) const;
    void mark_change(std::uint32_t line, course::DifferenceLine::Kind kind) const;
    // Gives the line that was clicked, or 0. `numbers` replaces the lines' own, with 0 for none.
    [[nodiscard]] std::uint32_t paint_lines(const std::vector<std::uint32_t>& numbers = {}) const;
    // One of `count` on the line, with `later` of them to its right.
    void badge(std::uint32_t line, const std::string& label, Ink ink, std::size_t later = 0,
               std::size_t count = 1) const;
    // Outlines the line, and says why.
    void tag(std::uint32_t line, const std::string& label, Ink ink = Ink::text) const;

private:
    const std::vector<std::string_view>& lines_;
    float size_;
    float spacing_;
    std::size_t characters_;                 // in a row
    std::vector<std::uint32_t> rows_above_;  // each line, and the end
    Scroller scroller_;
};

std::vector<std::string_view> lines_in(std::string_view text);

}  // namespace structlab::viewer
