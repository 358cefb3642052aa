// A table of numbers as a heat map, with the values written in where the cells are large enough. It knows nothing of
// runs or memory: whoever wants one describes the cells.
#pragma once

#include <functional>
#include <optional>

#include "viewer/layout/scene.h"

namespace structlab::viewer {

struct CellIndex {
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    bool operator==(const CellIndex&) const = default;
};

// Where the cells of a table fall. They start at the top left of the room, and fill as much of it as they may.
class GridLayout {
public:
    GridLayout(std::uint64_t rows, std::uint64_t columns, const Rect& room, Point largest_cell = {64, 26});

    [[nodiscard]] std::uint64_t rows() const { return rows_; }
    [[nodiscard]] std::uint64_t columns() const { return columns_; }
    [[nodiscard]] Point cell_size() const { return cell_; }
    [[nodiscard]] Rect rect() const { return rect_of({}, rows_, columns_); }
    [[nodiscard]] Rect rect_of(CellIndex first, std::uint64_t rows = 1, std::uint64_t columns = 1) const;
    [[nodiscard]] std::optional<CellIndex> cell_at(Point point) const;

private:
    std::uint64_t rows_;
    std::uint64_t columns_;
    Point origin_;
    Point cell_;
};

struct GridCell {
    enum class State : std::uint8_t {
        known,
        unwritten,   // hatched
        unrecorded,  // blank
        absent       // past the end of a short last row
    };
    State state = State::known;
    double number = 0;  // NaN and the infinities are marked
    bool is_changed = false;
    bool is_address = false;  // its number only gives it a colour
};

// Drawn large enough to be seen, however small the cells are.
struct GridOutline {
    CellIndex first;
    std::uint64_t rows = 1;
    std::uint64_t columns = 1;
    Ink ink = Ink::text;
    bool is_dashed = false;
};

struct Grid {
    std::function<GridCell(CellIndex)> cell;
    // Asked only for known cells that have room for it. Without it, the number is written as briefly as it can be.
    std::function<std::string(CellIndex)> text;
    std::vector<GridOutline> outlines;
    // The numbers that get the palest and the strongest shade. Without it, the least and the greatest that are read.
    std::optional<std::pair<double, double>> range;
    std::uint64_t most_read = 1 << 16;  // `cell` is called about so many times at most
};

// Cells too small to be seen are drawn in groups, each with the mean of those of its cells that were read. A group is
// marked as NaN, unwritten or changed if any of them is.
void paint_grid(const Grid& grid, const GridLayout& layout, Scene& scene);

// With as many digits as fit in so many characters; empty if none do.
std::string brief_number(double number, std::size_t characters);

}  // namespace structlab::viewer
