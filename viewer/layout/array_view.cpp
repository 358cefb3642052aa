#include "viewer/layout/array_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "analysis/report.h"
#include "analysis/rows.h"
#include "base/error.h"
#include "base/text.h"
#include "trace/settings.h"

namespace structlab::viewer {
namespace {

constexpr float array_inset = 14;
constexpr float index_size = 13;
constexpr float summary_size = 15;
constexpr float value_height = 23;
constexpr float column_heading = 17;

// Empty if there is anything but whole numbers, with brackets, commas or spaces between them.
std::vector<std::uint64_t> numbers_typed(std::string_view typed) {
    std::vector<std::uint64_t> numbers;
    for (std::size_t at = 0; (at = typed.find_first_not_of("[], ", at)) != std::string_view::npos;) {
        const auto [end, error] = std::from_chars(&typed[at], typed.data() + typed.size(), numbers.emplace_back());
        if (error != std::errc()) return {};
        at = static_cast<std::size_t>(end - typed.data());
    }
    return numbers;
}

std::uint64_t moved_within(std::uint64_t from, std::int64_t by, std::uint64_t count) {
    return static_cast<std::uint64_t>(
        std::clamp<std::int64_t>(static_cast<std::int64_t>(from) + by, 0, static_cast<std::int64_t>(count) - 1));
}

// As little as keeps the cursor in sight; after a jump, the cursor is in the middle.
std::uint64_t scrolled(std::uint64_t first, std::uint64_t cursor, std::uint64_t shown, std::uint64_t count) {
    if (cursor + 1 == first) --first;
    if (cursor == first + shown) ++first;
    if (cursor - first >= shown) first = cursor - std::min(cursor, shown / 2);
    return std::min(first, count - shown);
}

}  // namespace

ArrayView::ArrayView(const analysis::Model& model, Array array, trace::StepIndex step)
    : model_(&model),
      array_(std::move(array)),
      step_(step),
      values_(model, array_, step),
      columns_(array_.natural_columns()) {
    count();
}

void ArrayView::show_step(trace::StepIndex step, analysis::Place marked, Ink mark_ink) {
    const bool is_inside = marked.object == array_.start.object && marked.offset >= array_.start.offset &&
                           marked.offset < array_.offset_of(array_.count - 1) + array_.stride;
    marked_ = is_inside ? std::optional(array_.index_at(marked.offset)) : std::nullopt;
    mark_ink_ = mark_ink;
    drawn_size_.reset();
    if (std::exchange(step_, step) == step) return;
    values_ = ArrayValues(*model_, array_, step);
    count();
}

void ArrayView::count() {
    tally_ = {};
    const std::uint64_t kept = values_.count_kept();
    for (std::uint64_t index = 0; index < std::min(kept + 1, array_.count); ++index) {
        const GridCell cell = values_.cell(index, member_);
        const std::uint64_t alike = index == kept ? array_.count - kept : 1;
        tally_.unwritten += cell.state == GridCell::State::unwritten ? alike : 0;
        tally_.unrecorded += cell.state == GridCell::State::unrecorded ? alike : 0;
        tally_.changed += cell.is_changed ? 1 : 0;
        if (cell.state != GridCell::State::known) continue;
        if (std::isfinite(cell.number)) {
            const auto [least, most] = tally_.range.value_or(std::pair(cell.number, cell.number));
            tally_.range = {std::min(least, cell.number), std::max(most, cell.number)};
        } else if (tally_.not_finite++ == 0) {
            tally_.first_not_finite = index;
        }
    }
}

void ArrayView::select(std::uint64_t index, std::size_t member) {
    index_ = std::min(index, array_.count - 1);
    if (std::exchange(member_, member) != member) count();
    drawn_size_.reset();
}

void ArrayView::set_columns(std::string_view typed) {
    const std::vector<std::uint64_t> numbers = numbers_typed(typed);
    if (numbers.size() != 1 || numbers[0] == 0 || numbers[0] > array_.count)
        throw base::Error(fmt::format("a row of {} can have from 1 to {} elements", array_.name, array_.count));
    columns_ = numbers[0];
    is_width_chosen_ = true;
    drawn_size_.reset();
}

void ArrayView::go_to(std::string_view typed) {
    const std::vector<std::uint64_t> numbers = numbers_typed(typed);
    std::vector<std::uint64_t> extents = array_.dimensions;
    if (numbers.size() == 1) extents = {array_.count};
    if (numbers.size() == 2) extents = {rows(), columns_};
    if (numbers.size() != extents.size()) throw base::Error("an index is a whole number, or a row and a column: 3, 17");
    std::uint64_t index = 0;
    bool is_inside = true;
    for (std::size_t each = 0; each < numbers.size(); ++each) {
        is_inside &= numbers[each] < extents[each];
        index = index * extents[each] + numbers[each];
    }
    if (!is_inside || index >= array_.count)
        throw base::Error(fmt::format("{} has no [{}]: it has {} elements, as {} of {}", array_.name,
                                      fmt::join(numbers, "]["), array_.count, base::counted(rows(), "row"), columns_));
    select(index, member_);
}

void ArrayView::go_to(analysis::Place place) {
    const std::uint64_t index = array_.index_at(place.offset);
    const auto member = std::ranges::find_if(array_.members, [&](const Array::Member& each) {
        return place.offset - array_.offset_of(index) - each.leaf.offset < each.size;
    });
    select(index, member != array_.members.end() ? static_cast<std::size_t>(member - array_.members.begin()) : 0);
}

void ArrayView::move(std::int64_t rows, std::int64_t columns) {
    if (is_table())
        return select(moved_within(index_, rows, array_.count), moved_within(member_, columns, array_.members.size()));
    const std::uint64_t row = moved_within(index_ / columns_, rows, this->rows());
    select(moved_within(row * columns_ + index_ % columns_, columns, array_.count), 0);
}

std::optional<std::pair<std::uint64_t, std::size_t>> ArrayView::element_at(Point point) const {
    std::pair<std::uint64_t, std::size_t> found(array_.count, member_);
    if (const auto cell = drawn_.map ? drawn_.map->cell_at(point) : std::nullopt)
        found.first = cell->row * columns_ + cell->column;
    if (const auto cell = drawn_.values ? drawn_.values->cell_at(point) : std::nullopt) {
        const CellIndex at{drawn_.corner.row + cell->row, drawn_.corner.column + cell->column};
        found = {is_table() ? at.row : at.row * columns_ + at.column, is_table() ? at.column : 0};
    }
    return found.first < array_.count ? std::optional(found) : std::nullopt;
}

bool ArrayView::pick(Point point) {
    const auto found = element_at(point);
    if (found) select(found->first, found->second);
    return found.has_value();
}

std::optional<Part> ArrayView::part_at(Point point) const {
    const auto found = element_at(point);
    return found ? std::optional(array_.part_of(found->first, found->second)) : std::nullopt;
}

std::string ArrayView::index_in_words(std::uint64_t index) const {
    return has_own_rows() ? fmt::format("[{}][{}]", index / columns_, index % columns_) : fmt::format("[{}]", index);
}

std::string ArrayView::summary() const {
    const analysis::Object& object = *array_.start.object;
    if (object.born >= model_->steps[step_].end) return "It does not exist yet at this step.";
    const char* reason = array_.pitch != 0 ? ", by its pitch" : ", by its type";
    if (array_.dimensions.size() == 1) reason = ", at a guess";
    std::vector<std::string> parts;
    if (!object.is_alive(model_->steps[step_].end)) parts.emplace_back("gone, and shown as it last was");
    if (rows() > 1) parts.push_back(fmt::format("{} rows of {}{}", rows(), columns_, is_width_chosen_ ? "" : reason));
    const Array::Member& member = array_.members[member_];
    if (const auto& range = tally_.range; range && !model_->type(member.leaf.type).is_address()) {
        parts.push_back((member.name.empty() ? "" : member.name + " ") +
                        (range->first == range->second ? "all " + brief_number(range->first, 11)
                                                       : fmt::format("from {} to {}", brief_number(range->first, 11),
                                                                     brief_number(range->second, 11))));
    }
    if (tally_.changed > 0) parts.push_back(fmt::format("{} just changed", tally_.changed));
    if (tally_.unwritten > 0) parts.push_back(fmt::format("{} never written", tally_.unwritten));
    if (tally_.not_finite > 0)
        parts.push_back(fmt::format("{} NaN or infinite, the first at {}", tally_.not_finite,
                                    index_in_words(tally_.first_not_finite)));
    if (tally_.unrecorded > 0) {
        const std::uint64_t needed = ((object.size() - 1) * trace::largest_arrays_in_limit >> 20) + 1;
        const bool is_too_large = object.contents.empty() && needed > trace::usual_array_mebibytes;
        parts.push_back(
            fmt::format("{} not recorded{}", tally_.unrecorded,
                        is_too_large ? fmt::format(": that takes --array-limit {}", needed) : " at this step"));
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

float ArrayView::value_width() const {
    std::size_t characters = 2;
    for (const Array::Member& member : array_.members) {
        const trace::Type& type = model_->type(member.leaf.type);
        characters = std::max({characters, std::min<std::size_t>(member.name.size(), 14),
                               std::size_t{type.is_integer() || type.size <= 1 ? 3U : 7U}});
    }
    const auto [least, most] = tally_.range.value_or(std::pair(0.0, 0.0));
    const std::size_t digits = std::max(brief_number(least, 8).size(), brief_number(most, 8).size());
    characters = std::max({characters, is_table() ? 8 : digits, std::to_string(columns_ - 1).size()});
    return static_cast<float>(characters) * index_size * mono_advance + 10;
}

std::string ArrayView::brief_text(std::uint64_t index, std::size_t member) const {
    const std::string text = values_.text(index, member);
    const bool is_real = model_->type(array_.members[member].leaf.type).kind == trace::TypeKind::real;
    return is_real && text.size() > 8 ? brief_number(values_.cell(index, member).number, 8) : text;
}

void ArrayView::draw_values(const Rect& room, bool is_alone) {
    const CellIndex extent = is_table() ? CellIndex{array_.count, array_.members.size()} : CellIndex{rows(), columns_};
    const auto cell_of = [&](std::uint64_t index, std::size_t member) {
        return is_table() ? CellIndex{index, member} : CellIndex{index / columns_, index % columns_};
    };
    const auto label_of = [&](std::uint64_t row) {
        if (is_table()) return index_in_words(row);
        return has_own_rows() ? fmt::format("[{}]", row) : std::to_string(row * columns_);
    };
    const Rect cells{room.left + mono_width(label_of(extent.row - 1), index_size) + 8, room.top + column_heading,
                     room.right, room.bottom};
    const auto fitting = [](float length, float each, std::uint64_t most) {
        return std::min(static_cast<std::uint64_t>(std::max(length / each, 1.0F)), most);
    };
    const CellIndex shown{fitting(cells.height(), value_height, extent.row),
                          fitting(cells.width(), value_width(), extent.column)};
    if (is_alone && shown != extent) return;
    const CellIndex cursor = cell_of(index_, member_);
    const CellIndex corner =
        drawn_.corner = {scrolled(drawn_.corner.row, cursor.row, shown.row, extent.row),
                         scrolled(drawn_.corner.column, cursor.column, shown.column, extent.column)};
    const GridLayout& layout = drawn_.values.emplace(shown.row, shown.column, cells, Point{value_width() + 24, 28});
    const auto index_of = [&](CellIndex at) {
        return is_table() ? corner.row + at.row : (corner.row + at.row) * columns_ + corner.column + at.column;
    };
    const auto member_of = [&](CellIndex at) { return is_table() ? corner.column + at.column : 0; };
    Grid grid{.cell = [&](CellIndex at) { return values_.cell(index_of(at), member_of(at)); },
              .text = [&](CellIndex at) { return brief_text(index_of(at), member_of(at)); },
              .range = is_table() ? std::pair(0.0, 0.0) : tally_.range};
    const auto outline = [&](CellIndex at, std::uint64_t width, Ink ink) {
        if (at.row - corner.row < shown.row && at.column - corner.column < shown.column)
            grid.outlines.push_back({{at.row - corner.row, at.column - corner.column}, 1, width, ink});
    };
    if (marked_) outline(cell_of(*marked_, corner.column), is_table() ? shown.column : 1, mark_ink_);
    outline(cursor, 1, marked_ == index_ && !is_table() ? mark_ink_ : Ink::text);
    paint_grid(grid, layout, drawn_.scene);
    for (std::uint64_t row = 0; row < shown.row; ++row)
        drawn_.scene.texts.push_back({{cells.left - 6, layout.rect_of({row, 0}).centre().y},
                                      label_of(corner.row + row),
                                      corner.row + row == cursor.row ? Ink::text : Ink::faint,
                                      index_size,
                                      Face::mono,
                                      Align::right});
    for (std::uint64_t column = corner.column; column < corner.column + shown.column; ++column) {
        const Rect cell = layout.rect_of({0, column - corner.column});
        const std::string name = is_table() ? array_.members[column].name
                                            : fmt::format("{}{}", has_own_rows() || rows() == 1 ? "" : "+", column);
        const std::string text = fit_mono(name, index_size, cell.width() - 2);
        drawn_.scene.texts.push_back({{cell.centre().x, cell.top - 9},
                                      text,
                                      column == cursor.column ? Ink::text : Ink::faint,
                                      index_size,
                                      Face::mono,
                                      Align::centre,
                                      text == name ? "" : name});
    }
}

void ArrayView::draw_map(const Rect& room) {
    const GridLayout& layout = *drawn_.map;
    Grid grid{.cell = [&](CellIndex at) { return values_.cell(at.row * columns_ + at.column, member_); },
              .text = [&](CellIndex at) { return brief_text(at.row * columns_ + at.column, member_); },
              .range = tally_.range,
              .most_read = std::max<std::uint64_t>(values_.count_kept(), 1 << 16)};
    if (!is_table())
        grid.outlines.push_back({drawn_.corner, drawn_.values->rows(), drawn_.values->columns(), Ink::text});
    if (is_table()) grid.outlines.push_back({{index_ / columns_, index_ % columns_}});
    if (marked_) grid.outlines.push_back({{*marked_ / columns_, *marked_ % columns_}, 1, 1, mark_ink_});
    paint_grid(grid, layout, drawn_.scene);
    drawn_.scene.texts.push_back({{room.left, room.top - 9},
                                  is_table() ? array_.members[member_].name + " of each" : "all of it",
                                  Ink::faint,
                                  index_size});
}

const Scene& ArrayView::scene(Point size) {
    if (std::exchange(drawn_size_, size) == size) return drawn_.scene;
    drawn_ = {.corner = drawn_.corner};
    Scene& scene = drawn_.scene;
    const analysis::Object& object = *array_.start.object;
    Ink side = object.is_device_only() ? Ink::device : Ink::both;
    if (object.is_host_only()) side = Ink::host;
    scene.boxes = {{{0, 0, size.x, size.y}, Ink::panel, Ink::none, 6}, {{0, 0, size.x, 4}, side, Ink::none, 2}};
    // The right of this line is for a window's buttons.
    const float room = std::max(size.x - 300, size.x / 3);
    const std::string name = fit_mono(array_.name, 18, room);
    const std::string kind =
        fmt::format("{}[{}] · {}", array_.element != 0 ? model_->type(array_.element).name : "byte",
                    fmt::join(array_.dimensions, "]["), analysis::region_of(object));
    scene.texts.push_back({{array_inset, 21}, name, Ink::text, 18});
    scene.texts.push_back({{array_inset + mono_width(name, 18) + 10, 21},
                           fit_mono(kind, index_size + 1, room - mono_width(name, 18) - 10),
                           side,
                           index_size + 1});
    float y = 44;
    const auto characters =
        static_cast<std::size_t>((size.x - 2 * array_inset) / (summary_size * mono_advance * 0.95F));
    const std::string words = analysis::wrapped(summary(), characters, "", "");
    for (std::size_t start = 0, end = 0; (end = words.find('\n', start)) != std::string::npos; start = end + 1, y += 18)
        scene.texts.push_back(
            {{array_inset, y}, words.substr(start, end - start), Ink::muted, summary_size, Face::sans});
    if (object.born >= model_->steps[step_].end) return scene;
    const Rect body{array_inset, std::max(y, 62.0F) - 4, size.x - array_inset, size.y - 10};
    draw_values(body, true);
    if (drawn_.values) return scene;
    const Rect left{body.left, body.top + column_heading, body.left + body.width() * 0.45F, body.bottom};
    drawn_.map.emplace(rows(), columns_, left, Point{12, 12});
    draw_values({std::max(drawn_.map->rect().right, left.left + 80) + 16, body.top, body.right, body.bottom}, false);
    draw_map(left);
    return scene;
}

std::string ArrayView::in_words() const {
    std::string text = fmt::format("{}: {}\n", array_.name, summary());
    if (array_.start.object->born >= model_->steps[step_].end) return text;
    text += "A star marks a value that this step changed; ? was never written, and … is not recorded.\n";
    if (is_table()) {
        text += fmt::format("{:<12}", "");
        for (const Array::Member& member : array_.members) text += fmt::format(" {:>11} ", member.name);
    }
    for (std::uint64_t index = 0; index < values_.count_kept(); ++index) {
        if (is_table() || index % columns_ == 0) text += fmt::format("\n{:<12}", index_in_words(index));
        for (std::size_t member = 0; member < array_.members.size(); ++member)
            text += fmt::format(" {:>11}{}", values_.text(index, member),
                                values_.cell(index, member).is_changed ? '*' : ' ');
    }
    return text + "\n";
}

}  // namespace structlab::viewer
