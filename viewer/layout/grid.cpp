#include "viewer/layout/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "viewer/layout/palette.h"

namespace structlab::viewer {
namespace {

constexpr float smallest_patch = 2.4F;
constexpr float smallest_parted_cell = 8;  // from this size on there is a gap between cells
constexpr float smallest_outline = 9;
constexpr float smallest_digits = 11;
constexpr float largest_digits = 14;
constexpr std::size_t most_rings = 64;

std::uint64_t groups_of(std::uint64_t count, std::uint64_t size) { return (count + size - 1) / size; }

Rect enlarged(const Rect& rect) {
    return rect.inset(std::min((rect.width() - smallest_outline) / 2, 0.0F),
                      std::min((rect.height() - smallest_outline) / 2, 0.0F));
}

// Each patch takes a reading at least.
float patch_side(const Grid& grid, const GridLayout& layout) {
    if (layout.rows() * layout.columns() <= grid.most_read) return smallest_patch;
    return std::max(smallest_patch,
                    std::sqrt(layout.rect().width() * layout.rect().height() / static_cast<float>(grid.most_read)));
}

class GridPainter {
public:
    GridPainter(const Grid& grid, const GridLayout& layout, Scene& scene)
        : grid_(grid),
          layout_(layout),
          scene_(scene),
          group_{static_cast<std::uint64_t>(std::ceil(patch_side(grid, layout) / layout.cell_size().y)),
                 static_cast<std::uint64_t>(std::ceil(patch_side(grid, layout) / layout.cell_size().x))},
          rows_(groups_of(layout.rows(), group_.row)),
          columns_(groups_of(layout.columns(), group_.column)) {}

    void paint() {
        read();
        if (std::ranges::count(patches_, State::unwritten, &GridCell::state) > 0)
            scene_.boxes.push_back({layout_.rect(), Ink::rule, Ink::none, 0, Pattern::hatched});
        std::min(layout_.cell_size().x, layout_.cell_size().y) >= smallest_parted_cell ? paint_cells() : paint_runs();
        for (const GridOutline& outline : grid_.outlines) {
            scene_.boxes.push_back({enlarged(layout_.rect_of(outline.first, outline.rows, outline.columns)), Ink::none,
                                    outline.ink, 3, Pattern::solid, outline.is_dashed});
        }
    }

private:
    using State = GridCell::State;

    [[nodiscard]] static bool is_alarming(const GridCell& cell) {
        return cell.state == State::known && !std::isfinite(cell.number);
    }

    [[nodiscard]] GridCell read_patch(CellIndex first, CellIndex stride) const {
        GridCell patch{State::absent};
        double known = 0;
        for (CellIndex at = first; at.row < std::min(first.row + group_.row, layout_.rows()); at.row += stride.row) {
            for (at.column = first.column; at.column < std::min(first.column + group_.column, layout_.columns());
                 at.column += stride.column) {
                const GridCell cell = grid_.cell(at);
                if (is_alarming(cell)) return cell;
                patch.is_changed |= cell.is_changed;
                patch.is_address |= cell.is_address;
                if (cell.state == State::known) patch.number += (cell.number - patch.number) / ++known;
                if (cell.state == State::unwritten || (patch.state != State::unwritten && cell.state < patch.state))
                    patch.state = cell.state;
            }
        }
        return patch;
    }

    void read() {
        const std::uint64_t each = std::max<std::uint64_t>(grid_.most_read / (rows_ * columns_), 1);
        const std::uint64_t down = std::clamp<std::uint64_t>(
            std::max(static_cast<std::uint64_t>(std::sqrt(each)), each / group_.column), 1, group_.row);
        CellIndex stride{groups_of(group_.row, down), groups_of(group_.column, each / down)};
        if (layout_.rows() * layout_.columns() <= grid_.most_read) stride = {1, 1};
        patches_.reserve(rows_ * columns_);
        for (std::uint64_t index = 0; index < rows_ * columns_; ++index) {
            const GridCell& patch = patches_.emplace_back(read_patch(first_of(index), stride));
            if (patch.state == State::known && std::isfinite(patch.number))
                range_ = {std::min(range_.first, patch.number), std::max(range_.second, patch.number)};
        }
        range_ = grid_.range.value_or(range_);
    }

    [[nodiscard]] CellIndex first_of(std::uint64_t patch) const {
        return {patch / columns_ * group_.row, patch % columns_ * group_.column};
    }

    [[nodiscard]] Rect rect_of(std::uint64_t patch, std::uint64_t count = 1) const {
        const CellIndex first = first_of(patch);
        return layout_.rect_of(first, std::min(group_.row, layout_.rows() - first.row),
                               std::min(count * group_.column, layout_.columns() - first.column));
    }

    // None lets the hatching through.
    [[nodiscard]] Ink fill_of(const GridCell& cell) const {
        if (cell.state == State::unwritten) return Ink::none;
        if (cell.state != State::known) return cell.state == State::absent ? Ink::card : Ink::well;
        if (is_alarming(cell)) return Ink::alarm;
        const double span = range_.second / 2 - range_.first / 2;
        return heat_of(span > 0 ? (cell.number / 2 - range_.first / 2) / span : 0.3, cell.is_changed);
    }

    void write_value(const Rect& rect, CellIndex at, const GridCell& cell) {
        if (rect.height() < smallest_digits || cell.state == State::absent) return;
        const float room = rect.width() - (cell.is_changed ? 5.0F : 2.0F);
        const auto characters = static_cast<std::size_t>(std::max(room, 0.0F) / (smallest_digits * mono_advance));
        std::string whole = cell.state == State::unwritten ? "?" : "…";
        if (cell.state == State::known) whole = grid_.text ? grid_.text(at) : brief_number(cell.number, 8);
        std::string text = whole;
        if (mono_width(whole, smallest_digits) > room)
            text = cell.is_address ? fit_mono(whole, smallest_digits, room) : brief_number(cell.number, characters);
        if (text.empty() && is_alarming(cell)) text = "!";
        if (text.empty() || characters == 0) return;
        const float size = std::min({room / mono_width(text, 1), rect.height(), largest_digits});
        Ink ink = cell.state == State::known ? Ink::text : Ink::muted;
        if (is_alarming(cell)) ink = Ink::panel;
        scene_.texts.push_back({{rect.centre().x + (cell.is_changed ? 1.5F : 0), rect.centre().y},
                                text,
                                ink,
                                std::floor(size),
                                Face::mono,
                                Align::centre,
                                text == whole ? "" : whole});
    }

    void paint_cells() {
        for (std::uint64_t index = 0; index < patches_.size(); ++index) {
            const GridCell& cell = patches_[index];
            const Rect rect = rect_of(index).inset(0.75F, 0.75F);
            if (cell.state != State::unwritten)
                scene_.boxes.push_back({rect, fill_of(cell), Ink::none, rect.height() > 14 ? 2.0F : 0.0F});
            if (cell.is_changed && rect.height() >= smallest_digits)
                scene_.boxes.push_back({{rect.left, rect.top + 2, rect.left + 2, rect.bottom - 2}, Ink::text});
            write_value(rect, first_of(index), cell);
        }
        if (layout_.cell_size().y < smallest_digits + 1.5F) paint_marks();
    }

    // Neighbours of one shade are one box, and the boxes of one shade lie together, which SVG writes as one path.
    void paint_runs() {
        const auto first = static_cast<std::ptrdiff_t>(scene_.boxes.size());
        for (std::uint64_t index = 0, count = 0; index < patches_.size(); index += count) {
            const Ink fill = fill_of(patches_[index]);
            for (count = 1; (index + count) % columns_ != 0 && fill_of(patches_[index + count]) == fill;) ++count;
            if (fill != Ink::none) scene_.boxes.push_back({rect_of(index, count), fill});
        }
        std::ranges::stable_sort(scene_.boxes.begin() + first, scene_.boxes.end(), {}, &Box::fill);
        paint_marks();
    }

    // So that colour is not the only sign where there is no room for a bar or a word.
    void paint_marks() {
        std::optional<Rect> changed;
        std::vector<Box> rings;
        for (std::uint64_t index = 0; index < patches_.size(); ++index) {
            const GridCell& patch = patches_[index];
            if (patch.is_changed) changed = changed.value_or(rect_of(index)).with(rect_of(index));
            const bool is_odd = is_alarming(patch) || patch.state == State::unwritten;
            const auto is_alike = [&](std::uint64_t other) { return fill_of(patches_[other]) == fill_of(patch); };
            if (!is_odd || rings.size() == most_rings || (index % columns_ > 0 && is_alike(index - 1)) ||
                (index >= columns_ && is_alike(index - columns_)))
                continue;
            const bool is_alone = index + 1 == patches_.size() || !is_alike(index + 1);
            if (is_alarming(patch) || is_alone)
                rings.push_back({enlarged(rect_of(index)).inset(-2, -2), Ink::none,
                                 is_alarming(patch) ? Ink::alarm : Ink::muted, 6});
        }
        if (changed) scene_.boxes.push_back({enlarged(*changed), Ink::none, Ink::caution, 0, Pattern::solid, true});
        scene_.boxes.insert(scene_.boxes.end(), rings.begin(), rings.end());
    }

    const Grid& grid_;
    const GridLayout& layout_;
    Scene& scene_;
    CellIndex group_;  // how many cells a patch has each way
    std::uint64_t rows_;
    std::uint64_t columns_;
    std::vector<GridCell> patches_;
    std::pair<double, double> range_{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
};

}  // namespace

GridLayout::GridLayout(std::uint64_t rows, std::uint64_t columns, const Rect& room, Point largest_cell)
    : rows_(std::max<std::uint64_t>(rows, 1)),
      columns_(std::max<std::uint64_t>(columns, 1)),
      origin_{room.left, room.top},
      cell_{std::min(std::max(room.width(), 1.0F) / static_cast<float>(columns_), largest_cell.x),
            std::min(std::max(room.height(), 1.0F) / static_cast<float>(rows_), largest_cell.y)} {
    // Cells with no room for a value are square, so that an image keeps its shape, unless that leaves a mere sliver.
    constexpr float thinnest = 48;
    if (cell_.y >= smallest_digits + 1.5F && cell_.x >= smallest_digits) return;
    const float side = std::min(cell_.x, cell_.y);
    cell_ = {std::clamp(thinnest / static_cast<float>(columns_), side, cell_.x),
             std::clamp(thinnest / static_cast<float>(rows_), side, cell_.y)};
}

Rect GridLayout::rect_of(CellIndex first, std::uint64_t rows, std::uint64_t columns) const {
    const auto x = [&](std::uint64_t column) { return origin_.x + cell_.x * static_cast<float>(column); };
    const auto y = [&](std::uint64_t row) { return origin_.y + cell_.y * static_cast<float>(row); };
    return {x(first.column), y(first.row), x(first.column + columns), y(first.row + rows)};
}

std::optional<CellIndex> GridLayout::cell_at(Point point) const {
    if (!rect().holds(point)) return std::nullopt;
    return CellIndex{std::min(static_cast<std::uint64_t>((point.y - origin_.y) / cell_.y), rows_ - 1),
                     std::min(static_cast<std::uint64_t>((point.x - origin_.x) / cell_.x), columns_ - 1)};
}

void paint_grid(const Grid& grid, const GridLayout& layout, Scene& scene) { GridPainter(grid, layout, scene).paint(); }

std::string brief_number(double number, std::size_t characters) {
    if (std::isnan(number)) return characters >= 3 ? "NaN" : "";
    if (std::string whole = fmt::format("{:.0f}", number); number == std::round(number) && whole.size() <= characters)
        return whole;
    for (int digits = 5; digits > 0; --digits) {
        std::string text = fmt::format("{:.{}g}", number, digits);
        if (const std::size_t sign = text.find("e+"); sign != std::string::npos)
            text.erase(sign + 1, text[sign + 2] == '0' ? 2 : 1);
        if (text.size() <= characters) return text;
    }
    return {};
}

}  // namespace structlab::viewer
