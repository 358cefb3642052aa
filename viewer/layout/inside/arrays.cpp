// Shared and global memory as they are at the chosen step, a card for each area, with the arrows that lead to them.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <set>

#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {
namespace {

constexpr float card_gap = 12;
constexpr float arrow_gutter = 18;
constexpr float narrowest_area_card = 185;
constexpr float lowest_area_card = 128;
constexpr Point readable_cell{44, 19};
constexpr Point magnified_cell{26, 18};
constexpr std::uint64_t most_cells_read = 12'000;  // for all the cards together

double number_in(const trace::Type& type, std::uint64_t bits) {
    if (type.kind == trace::TypeKind::real)
        return type.size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                          : std::bit_cast<double>(bits);
    if (type.kind != trace::TypeKind::signed_integer) return type.is_address() ? 0 : static_cast<double>(bits);
    const std::uint64_t unused = 64 - 8 * std::clamp<std::uint64_t>(type.size, 1, 8);
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

class AreaPainter {
public:
    AreaPainter(const InsideView& view, const AreaTable& table, std::uint64_t most_read, Sheet& sheet)
        : view_(view),
          table_(table),
          sheet_(sheet),
          most_read_(most_read),
          block_(*view.first->block),
          shown_{table.rows, table.columns} {
        const analysis::Place focus = view.focus();
        if (focus.object == table.object) focus_ = focus;
        for (const trace::MemoryAccess* access : view.first->accesses()) note(*access);
    }

    void draw(Rect card) {
        const std::size_t backdrop = sheet_.boxes.size();
        sheet_.boxes.push_back({card, Ink::card, Ink::none, 5});
        Rect room{card.left + 8, card.top + 24, card.right - 8, card.bottom - 20};
        draw_heading(card);
        if (block_.record->areas[table_.object->index].is_freed) {
            sheet_.paragraph(room, "This has been freed.", Ink::alarm, 14);
            card.bottom = room.top + 20;
        } else {
            card.bottom = (table_.members.empty() && !view_.is_enlarged ? draw_whole(room) : draw_part(room)) + 20;
        }
        sheet_.boxes[backdrop].rect = card;
        sheet_.cards.push_back({card, table_.object});
        draw_foot({card.left + 8, card.bottom - 19, card.right - 8, card.bottom - 2});
    }

private:
    void note(const trace::MemoryAccess& access) {
        for (unsigned lane = 0; lane < trace::lane_count; ++lane) {
            const analysis::Place place = (access.lanes >> lane & 1) != 0
                                              ? block_.place_at(block_.record->address_of(access, lane))
                                              : analysis::Place{};
            if (place.object != table_.object) continue;
            if (lane == view_.first->thread % trace::lane_count) own_.push_back(place);
            if (access.kind != trace::AccessKind::read) written_.emplace(place.offset, access.size);
            const std::optional<CellIndex> cell = table_.cell_of(place.offset);
            if (!cell) continue;
            const auto [low, high] = reached_.value_or(std::pair(*cell, *cell));
            reached_ = {{std::min(low.row, cell->row), std::min(low.column, cell->column)},
                        {std::max(high.row, cell->row), std::max(high.column, cell->column)}};
        }
    }

    [[nodiscard]] analysis::Place place_of_interest() const {
        return focus_ ? focus_ : own_.empty() ? analysis::Place{} : own_.back();
    }
    [[nodiscard]] float labels_width(const Rect& room) const {
        if (table_.is_one_struct) return std::min(room.width() / 2, 150.0F);
        return std::max(mono_width(table_.row_label(0), 12), mono_width(table_.row_label(table_.rows - 1), 12)) + 4;
    }

    void paint_cells(const GridLayout& layout) {
        paint_grid(grid(), layout, sheet_);
        const auto element_at = [layout, table = &table_, start = start_](Point at) {
            const std::optional<CellIndex> cell = layout.cell_at(at);
            return cell ? table->at({start.row + cell->row, start.column + cell->column}) : std::nullopt;
        };
        sheet_.targets.push_back({layout.rect(),
                                  [element_at](InsideView& view, Click click) {
                                      if (const std::optional<Element> element = element_at(click.at))
                                          view.select(*element);
                                  },
                                  [element_at, view = &view_](Point at) {
                                      const std::optional<Element> element = element_at(at);
                                      return element ? element_in_words(*view, *element) : "";
                                  }});
    }

    // As many cells around the place of interest as have room for their values.
    void choose_part(const Rect& room, Point cell) {
        const auto fit = [](float length, float each, std::uint64_t all) {
            return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::max(length / each, 1.0F)), 1, all);
        };
        shown_ = {fit(room.height(), cell.y, table_.rows), fit(room.width(), cell.x, table_.columns)};
        const analysis::Place place = place_of_interest();
        const bool is_before = static_cast<std::int64_t>(place.offset) < 0;
        const CellIndex centre =
            place && !is_before ? table_.cell_of(place.offset).value_or(CellIndex{table_.rows - 1, table_.columns - 1})
                                : CellIndex{};
        start_ = {std::min(centre.row / shown_.row * shown_.row, table_.rows - shown_.row),
                  std::min(centre.column / shown_.column * shown_.column, table_.columns - shown_.column)};
    }

    // These two give their bottom. Where the whole is too fine to read, a part stands beside it or below.
    float draw_whole(const Rect& room) {
        const GridLayout whole(table_.rows, table_.columns, room, {56, 26});
        paint_cells(whole);
        const Rect map = whole.rect();
        if (!place_of_interest() || (whole.cell_size().y >= 13 && whole.cell_size().x >= 13)) return map.bottom;
        const bool is_beside = room.right - map.right >= 2 * magnified_cell.x + 12;
        const Rect spare = is_beside
                               ? Rect{map.right + 10, room.top, room.right,
                                      std::max(map.bottom, std::min(room.bottom, room.top + 5 * magnified_cell.y))}
                               : Rect{room.left, map.bottom + 10, room.right,
                                      std::min(room.bottom, map.bottom + 10 + 5 * magnified_cell.y)};
        if (spare.height() < 2 * magnified_cell.y) return map.bottom;
        choose_part(spare, magnified_cell);
        const GridLayout part(shown_.row, shown_.column, spare, {56, 26});
        paint_cells(part);
        return std::max(map.bottom, part.rect().bottom);
    }

    float draw_part(const Rect& room) {
        const Rect cells{room.left + labels_width(room), room.top + (table_.is_one_struct ? 0.0F : 15.0F), room.right,
                         room.bottom};
        choose_part(cells, readable_cell);
        const GridLayout layout(shown_.row, shown_.column, cells, {table_.members.empty() ? 56.0F : 130.0F, 26});
        paint_cells(layout);
        draw_labels(layout, room.left);
        return layout.rect().bottom;
    }

    void draw_heading(const Rect& card) const {
        const float y = card.top + 13;
        const float taken =
            sheet_.write({card.left + 8, y}, title_of(*table_.object), Ink::text, 15, Face::mono, card.width() * 0.55F);
        std::string type =
            type_name_of(block_.model, {.birth = table_.object->birth, .element = table_.object->element});
        const float room = card.width() - taken - 24;
        const std::string shaped = fmt::format("{} as {} × {}", type, table_.rows, table_.columns);
        if (table_.members.empty() && table_.rows > 1 && type.find("][") == std::string::npos &&
            mono_width(shaped, 12) <= room)
            type = shaped;
        sheet_.write({card.right - 8, y}, type, Ink::faint, 12, Face::mono, room, Align::right);
    }

    void draw_labels(const GridLayout& layout, float left) const {
        for (std::uint64_t row = 0; row < shown_.row; ++row)
            sheet_.write({left, layout.rect_of({row, 0}).centre().y}, table_.row_label(start_.row + row),
                         table_.is_one_struct ? Ink::muted : Ink::faint, 12, Face::mono, layout.rect().left - left - 3);
        for (std::uint64_t column = 0; column < shown_.column && !table_.is_one_struct; ++column) {
            const Rect cell = layout.rect_of({0, column});
            sheet_.write({cell.centre().x, cell.top - 8},
                         table_.members.empty() ? fmt::format("+{}", start_.column + column)
                                                : table_.members[start_.column + column],
                         Ink::muted, 12, Face::mono, cell.width() - 5, Align::centre);
        }
    }

    void outline(Grid& grid, CellIndex low, CellIndex high, Ink ink, bool is_dashed) const {
        low = {std::max(low.row, start_.row), std::max(low.column, start_.column)};
        high = {std::min(high.row, start_.row + shown_.row - 1),
                std::min(high.column, start_.column + shown_.column - 1)};
        if (low.row <= high.row && low.column <= high.column)
            grid.outlines.push_back({{low.row - start_.row, low.column - start_.column},
                                     high.row - low.row + 1,
                                     high.column - low.column + 1,
                                     ink,
                                     is_dashed});
    }

    [[nodiscard]] Grid grid() const {
        Grid made{.most_read = most_read_};
        made.cell = [this](CellIndex at) -> GridCell {
            const std::optional<Element> element = table_.at({start_.row + at.row, start_.column + at.column});
            if (!element) return {GridCell::State::absent};
            const analysis::Value value = view_.memory->read(element->place, element->size);
            if (!value.is_known())
                return {value.state == analysis::Value::State::unwritten ? GridCell::State::unwritten
                                                                         : GridCell::State::unrecorded};
            const auto after = written_.upper_bound(element->place.offset);
            return {
                GridCell::State::known, number_in(block_.model.type(element->type), value.bits),
                after != written_.begin() && element->place.offset < std::prev(after)->first + std::prev(after)->second,
                block_.model.type(element->type).is_address()};
        };
        if (!table_.members.empty() || !block_.model.type(table_.at({}).value_or(Element{}).type).is_number())
            made.text = [this](CellIndex at) {
                return value_in_words(view_, *table_.at({start_.row + at.row, start_.column + at.column}));
            };
        if (reached_) outline(made, reached_->first, reached_->second, Ink::muted, true);
        const auto mark = [&](analysis::Place place, Ink ink) {
            if (const auto cell = place.object == table_.object ? table_.cell_of(place.offset) : std::nullopt)
                outline(made, *cell, *cell, ink, false);
        };
        for (const analysis::Place place : own_) mark(place, view_.is_at_finding() ? Ink::muted : Ink::text);
        if (view_.is_at_finding() || view_.selected) mark(focus_, view_.selected ? Ink::device : Ink::alarm);
        return made;
    }

    void draw_foot(const Rect& rect) const {
        const analysis::Place place = place_of_interest();
        const std::optional<CellIndex> cell = place ? table_.cell_of(place.offset) : std::nullopt;
        const bool is_blamed = place && (!cell || (view_.is_at_finding() && focus_ && !view_.selected));
        std::string text = cell ? element_in_words(view_, *table_.at(*cell)) : "";
        if (is_blamed) {
            const std::string label = cell ? view_.finding->focus.label : "outside it";
            text = "× " + analysis::path_of(block_.model, place).text + (label.empty() ? "" : ": " + label);
            if (cell && !label.empty() && 0.85F * mono_width(text, 13) > rect.width()) text = "× " + label;
        }
        const float taken = sheet_.write({rect.left, rect.centre().y}, text, is_blamed ? Ink::alarm : Ink::text, 13,
                                         is_blamed ? Face::sans : Face::mono, rect.width());
        const char* space = space_in_words(table_.object->storage());
        if (taken + mono_width(space, 12) + 6 < rect.width())
            sheet_.write({rect.right, rect.centre().y}, space,
                         table_.object->storage() == trace::Storage::shared ? Ink::both : Ink::device, 12, Face::sans,
                         rect.width(), Align::right);
    }

    const InsideView& view_;
    const AreaTable& table_;
    Sheet& sheet_;
    std::uint64_t most_read_;
    const analysis::Block& block_;
    CellIndex start_;
    CellIndex shown_;
    analysis::Place focus_;
    std::vector<analysis::Place> own_;                        // what the chosen thread has just reached
    std::optional<std::pair<CellIndex, CellIndex>> reached_;  // and its warp
    std::map<std::uint64_t, std::uint64_t> written_;          // sizes, by offset
};

// Each runs in a lane of its own down the gutter, and along the gap above its card unless that is the nearest.
void join_pointers(const Rect& rect, Sheet& sheet) {
    std::vector<const analysis::Object*> lanes;
    for (const PointerEnd& pointer : sheet.pointers) {
        const auto card = std::ranges::find(sheet.cards, pointer.to.object, &DrawnCard::object);
        if (card == sheet.cards.end()) continue;
        if (std::ranges::count(lanes, card->object) == 0) lanes.push_back(card->object);
        const auto lane = static_cast<float>((std::ranges::find(lanes, card->object) - lanes.begin()) % 5);
        const float x = rect.left + 8 - 4 * lane;
        const Rect& to = card->rect;
        std::vector<Point> points{pointer.from, {x, pointer.from.y}};
        if (to.left < rect.left + 2 * arrow_gutter) {
            points.insert(points.end(), {{x, to.top + 13}, {to.left, to.top + 13}});
        } else {
            points.insert(points.end(), {{x, to.top - card_gap / 2},
                                         {to.left - card_gap + 2, to.top - card_gap / 2},
                                         {to.left - card_gap + 2, to.top + 13},
                                         {to.left, to.top + 13}});
        }
        sheet.arrows.push_back({std::move(points), Ink::device, Stroke::plain, {}, pointer.to});
    }
}

}  // namespace

void draw_arrays(const InsideView& view, const Rect& rect, Sheet& sheet) {
    sheet.panel(rect, "DEVICE", Ink::device);
    Rect room{rect.left + arrow_gutter + 2, rect.top + 38, rect.right - Sheet::padding, rect.bottom - 8};
    if (view.tables.empty())
        return sheet.paragraph(room, "This block reaches no shared or global memory.", Ink::muted, 15);
    const std::size_t count = view.is_enlarged ? 1 : view.tables.size();
    const auto fit = [](float length, float each) {
        return static_cast<std::size_t>(std::max((length + card_gap) / (each + card_gap), 1.0F));
    };
    const std::size_t columns = std::min(fit(room.width(), narrowest_area_card), count <= 2   ? 1
                                                                                 : count <= 6 ? std::size_t{2}
                                                                                              : 3);
    const std::size_t rows = std::min(fit(room.height(), lowest_area_card), (count + columns - 1) / columns);
    const std::size_t page = rows * columns;
    const AreaTable* focused = view.table_of(view.focus().object);
    const std::size_t start =
        std::min(view.first_table.value_or(focused != nullptr ? (focused - view.tables.data()) / page * page : 0),
                 view.tables.size() - 1);
    const std::size_t end = std::min(start + page, view.tables.size());
    sheet.targets.push_back({.rect = rect, .scroll = [start, page](InsideView& shown, int by) {
                                 if (shown.is_enlarged) return shown.move_selection(0, 3 * by);
                                 if (const std::size_t next = start + by * page; next < shown.tables.size())
                                     shown.first_table = next;
                             }});
    float right = rect.right - Sheet::padding;
    if (view.selected) {
        sheet.button({right - 76, rect.top + 9, right, rect.top + 31}, view.is_enlarged ? "Show all" : "Enlarge",
                     "The selected array alone, with its values (Z)",
                     [](InsideView& shown) { shown.is_enlarged = !shown.is_enlarged; });
        right -= 84;
    }
    if (!view.is_enlarged && page < view.tables.size())
        sheet.write({right, rect.top + 20},
                    fmt::format("{} to {} of {}: scroll, or Tab", start + 1, end, view.tables.size()), Ink::muted, 13,
                    Face::sans, right - rect.left - 90, Align::right);
    const Point size{(room.width() + card_gap) / static_cast<float>(columns),
                     (room.height() + card_gap) / static_cast<float>(rows)};
    for (std::size_t index = start; index < end; ++index) {
        const std::size_t row = (index - start) / columns;
        const Point corner{room.left + size.x * static_cast<float>((index - start) % columns),
                           room.top + size.y * static_cast<float>(row)};
        AreaPainter(view, view.tables[index], most_cells_read / (end - start), sheet)
            .draw(Rect{0, 0, size.x - card_gap, size.y - card_gap}.moved(corner));
    }
    join_pointers(rect, sheet);
}

}  // namespace structlab::viewer
