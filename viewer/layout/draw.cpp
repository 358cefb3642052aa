// One step of a run as a scene.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/shape.h"
#include "viewer/layout/arrows.h"
#include "viewer/layout/picture.h"

namespace structlab::viewer {
namespace {

using analysis::Lead;
using analysis::Object;
using analysis::Place;
using analysis::Row;
using analysis::Shown;
using State = Shown::State;

constexpr float name_size = 17;
constexpr float value_size = 16;
constexpr float small_size = 14;
constexpr float pad = 10;
constexpr float offset_column = 40;
constexpr float indent = 12;
constexpr float arrow_reach = 1500;  // cards this far out of sight may still have an arrow that passes through

Ink ink_of(const Shown& shown) {
    if (shown.state == State::outside) return Ink::alarm;
    if (shown.state != State::known) return Ink::muted;
    if (!shown.lead) return Ink::text;
    if (shown.dangles) return Ink::muted;
    switch (*shown.lead) {
        case Lead::host:
        case Lead::host_code: return Ink::host;
        case Lead::device:
        case Lead::device_code: return Ink::device;
        case Lead::both: return Ink::both;
        default: return Ink::muted;
    }
}

bool is_marked(const Moment& moment) { return moment.finding != nullptr && moment.step >= moment.finding->step; }

class Painter {
public:
    Painter(const analysis::Analysis& run, const Picture& picture, const Columns& columns, const Moment& moment)
        : model_(run.model),
          picture_(picture),
          columns_(columns),
          moment_(moment),
          step_(run.model.steps[moment.step]) {
        if (is_marked(moment)) focus_ = moment.finding->focus;
        is_error_ = moment.finding != nullptr && moment.finding->severity == analysis::Severity::error;
    }

    Scene paint() {
        for (const Group& group : picture_.groups) {
            bool is_present = false;
            for (const std::size_t index : group.cards) {
                const Card& card = picture_.cards[index];
                const Object* object = card.object_at(step_.end);
                if (object == nullptr || (object->is_variable() && !object->is_alive(step_.end) &&
                                          object != focus_.pointer.object && object != focus_.target.object))
                    continue;
                is_present = true;
                if (is_near(card, 0)) paint_card(card, *object);
                if (is_near(card, arrow_reach) || object == focus_.pointer.object) connect(card, *object);
            }
            if (is_present)
                scene_.texts.push_back({{columns_.cards[group.column].left, group.top + 11},
                                        group.title,
                                        Ink::muted,
                                        small_size,
                                        Face::sans});
        }
        scene_.arrows = route(std::move(connections_), columns_);
        return std::move(scene_);
    }

private:
    [[nodiscard]] bool is_near(const Card& card, float distance) const {
        return card.top + card.height + sizes::label + distance > moment_.visible_top &&
               card.top - distance < moment_.visible_bottom;
    }
    [[nodiscard]] Ink mark_ink() const { return is_error_ ? Ink::alarm : Ink::caution; }

    [[nodiscard]] bool was_changed(const Object& object, std::uint64_t offset, std::uint64_t size) const {
        return std::ranges::any_of(std::ranges::equal_range(object.writes, moment_.step, {}, &analysis::Write::step),
                                   [&](const analysis::Write& write) {
                                       return write->writer != trace::Writer::glimpse &&
                                              write->offset < offset + size && offset < write->offset + write->size;
                                   });
    }

    // Adds the text if there is room for some of it, and gives the width taken.
    float put(Point at, const std::string& text, Ink ink, float size, Align align, float room) {
        std::string fitted = fit_mono(text, size, room);
        const float width = mono_width(fitted, size);
        if (!fitted.empty()) scene_.texts.push_back({at, std::move(fitted), ink, size, Face::mono, align});
        return width;
    }

    void mark(const Rect& rect, const Object& object, std::uint64_t offset, std::uint64_t size, const Shown& shown,
              trace::Line declared) {
        const auto is_in = [&](Place place) { return place.object == &object && place.offset - offset < size; };
        if (shown.state == State::unwritten || shown.state == State::outside)
            scene_.boxes.push_back({rect.inset(1, 1), Ink::rule, Ink::none, 0, true});
        if (object.is_alive(step_.end) && was_changed(object, offset, size))
            scene_.boxes.push_back({rect.inset(1, 1), Ink::changed_wash, Ink::none, 3});
        if (is_in(focus_.pointer) || is_in(focus_.target)) scene_.boxes.push_back({rect, Ink::none, mark_ink(), 3});
        if (is_in(moment_.selected)) scene_.boxes.push_back({rect.inset(1, 1), Ink::none, Ink::text, 3});
        scene_.parts.push_back({rect, {&object, offset}, size, declared});
    }

    [[nodiscard]] Shown value_of(const Object& object, const Row& row) const {
        return analysis::show_row(model_, object, row, std::min(step_.end, object.death.time));
    }

    float put_value(const Rect& rect, const Object& object, const Row& row, float room) {
        Shown shown = value_of(object, row);
        const bool is_focus = row.pointer && Place{&object, *row.pointer} == focus_.pointer;
        Ink ink = is_focus ? mark_ink() : ink_of(shown);
        if (row.kind != Row::Kind::value || (!object.is_alive(step_.end) && !is_focus)) ink = Ink::faint;
        if (shown.lead && mono_width(shown.text, value_size) > room)
            shown.text = shown.text.substr(0, shown.text.find(" 0x"));
        const float right = rect.right - (row.pointer ? 2 * dot_inset : pad);
        if (row.pointer && (!shown.target || picture_.card_of(shown.target.object) == nullptr) && shown.lead) {
            put({rect.right - dot_inset, rect.centre().y},
                shown.lead == Lead::null ? "ø" : (shown.lead == Lead::unset ? "?" : "•"), ink, value_size,
                Align::centre, 20);
        }
        if (row.kind == Row::Kind::value)
            mark(rect, object, row.offset, row.size, shown,
                 row.field != nullptr ? row.field->declared : object.birth->at);
        const float size = row.kind == Row::Kind::value ? value_size : small_size;
        return rect.right - right + put({right, rect.centre().y}, shown.text, ink, size, Align::right, room);
    }

    void paint_row(const Rect& rect, const Object& object, const Row& row) {
        scene_.boxes.push_back({{rect.left, rect.top, rect.right, rect.top + 1}, Ink::rule});
        const float y = rect.centre().y;
        const float left = rect.left + pad + offset_column + indent * static_cast<float>(row.depth);
        const bool is_quiet = row.kind == Row::Kind::padding || row.kind == Row::Kind::skipped;
        if (row.kind != Row::Kind::skipped)
            put({rect.left + pad, y}, fmt::format("+{}", row.offset), Ink::faint, small_size - 1, Align::left,
                offset_column - 2);
        const float room = rect.right - left - 2 * dot_inset;
        const float label_width = std::min(mono_width(row.label, value_size), room * 0.6F);
        const float taken = put_value(rect, object, row, room - label_width - pad);
        put({left, y}, row.label, is_quiet || !object.is_alive(step_.end) ? Ink::faint : Ink::text,
            is_quiet ? small_size : value_size, Align::left, rect.right - taken - pad - left);
    }

    void paint_cells(const Rect& rect, const Object& object, const Row& row) {
        constexpr float gap_width = 14;
        const std::uint64_t stride = std::max<std::uint64_t>(model_.type(row.type).size, 1);
        std::size_t gaps = 0;
        for (std::size_t index = 1; index < row.cells.size(); ++index)
            gaps += row.cells[index] != row.cells[index - 1] + 1 ? 1 : 0;
        float x = rect.left + pad + indent * static_cast<float>(row.depth);
        const float width = (rect.right - pad - x - gap_width * static_cast<float>(gaps)) /
                            static_cast<float>(std::max<std::size_t>(row.cells.size(), 1));
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            if (index > 0 && row.cells[index] != row.cells[index - 1] + 1) {
                put({x + gap_width / 2, rect.top + 16}, "…", Ink::faint, value_size, Align::centre, gap_width);
                x += gap_width;
            }
            const Rect cell{x + 1.5F, rect.top + 2, x + width - 1.5F, rect.bottom - 17};
            const std::uint64_t offset = row.offset + row.cells[index] * stride;
            const Shown shown =
                analysis::show_scalar(model_, {&object, offset}, row.type, std::min(step_.end, object.death.time));
            scene_.boxes.push_back({cell, Ink::well, Ink::none, 3});
            mark(cell, object, offset, stride, shown, object.birth->at);
            const float size = mono_width(shown.text, value_size) > cell.width() ? small_size - 1 : value_size;
            put(cell.centre(), shown.state == State::outside ? "×" : shown.text,
                object.is_alive(step_.end) ? ink_of(shown) : Ink::faint, size, Align::centre, cell.width());
            put({cell.centre().x, rect.bottom - 9}, std::to_string(row.cells[index]), Ink::faint, small_size - 2,
                Align::centre, cell.width());
            x += width;
        }
    }

    void paint_title(const Rect& line, const Card& card, const Object& object) {
        const bool is_alive = object.is_alive(step_.end);
        const std::string title = analysis::title_of(object) + (object.stands_for != nullptr ? " (stand-in)" : "");
        float room = line.width() - 2 * pad;
        if (card.is_compact)
            room -= put_value(line, object, card.rows[0].row,
                              room - std::min(mono_width(title, name_size), room / 2) - 2 * pad);
        const float taken = put({line.left + pad, line.centre().y}, title, is_alive ? Ink::text : Ink::muted, name_size,
                                Align::left, card.is_compact ? room : room * 0.7F);
        room -= taken + pad;
        std::string detail =
            is_alive ? analysis::type_name_of(model_, object) : (object.is_variable() ? "ended" : "freed");
        if (card.is_compact) {
            if (room > 40)
                put({line.left + 2 * pad + taken, line.centre().y}, detail, Ink::faint, small_size, Align::left, room);
            return;
        }
        for (const std::string& more :
             {" · " + analysis::size_in_words(object.size()),
              object.is_variable() || !object.birth->at ? "" : fmt::format(" · line {}", object.birth->at.line)}) {
            if (mono_width(detail + more, small_size) <= room) detail += more;
        }
        put({line.right - pad, line.centre().y}, detail, Ink::muted, small_size, Align::right, room);
        scene_.parts.push_back({line, {&object, 0}, object.size(), object.birth->at});
    }

    void paint_card(const Card& card, const Object& object) {
        const Rect rect = columns_.rect_of(card);
        const bool is_alive = object.is_alive(step_.end);
        scene_.boxes.push_back({rect, is_alive ? Ink::card : Ink::none, is_alive ? Ink::none : Ink::rule, 5});
        paint_title({rect.left, rect.top, rect.right, rect.top + sizes::title}, card, object);
        for (const PlacedRow& placed : std::span(card.rows).first(card.is_compact ? 0 : card.rows.size())) {
            const Rect line{rect.left, rect.top + placed.top, rect.right, rect.top + placed.top + placed.height};
            placed.row.kind == Row::Kind::cells ? paint_cells(line, object, placed.row)
                                                : paint_row(line, object, placed.row);
        }
        if (focus_.label.empty() || &object != (focus_.pointer ? focus_.pointer : focus_.target).object) return;
        const std::string label = fit_mono("× " + focus_.label, small_size + 1, rect.width() - 2 * pad);
        const Rect pill{rect.left, rect.bottom + 5, rect.left + mono_width(label, small_size + 1) + 2 * pad,
                        rect.bottom + sizes::label};
        scene_.boxes.push_back({pill, is_error_ ? Ink::alarm_wash : Ink::caution_wash, mark_ink(), 6});
        put(pill.centre(), label, mark_ink(), small_size + 1, Align::centre, pill.width());
    }

    void connect(const Card& card, const Object& object) {
        for (const PlacedRow& placed : card.rows) {
            if (!placed.row.pointer) continue;
            const bool is_focus = Place{&object, *placed.row.pointer} == focus_.pointer;
            if (!object.is_alive(step_.end) && !is_focus) continue;
            const Shown shown = value_of(object, placed.row);
            const Card* target = picture_.card_of(shown.target.object);
            if (target == nullptr || target->object_at(step_.end) != shown.target.object) continue;
            const PlacedRow* row = shown.target.offset != 0 ? target->row_at(shown.target.offset) : nullptr;
            const float to_y = target->top + (row != nullptr ? row->top + row->height / 2 : sizes::title / 2);
            connections_.push_back({card.column, card.top + placed.top + placed.height / 2, target->column, to_y,
                                    is_focus ? mark_ink() : ink_of(shown), is_focus});
        }
    }

    const analysis::Model& model_;
    const Picture& picture_;
    const Columns& columns_;
    const Moment& moment_;
    const analysis::StepInfo& step_;
    analysis::Focus focus_;
    bool is_error_ = false;
    Scene scene_;
    std::vector<Connection> connections_;
};

}  // namespace

Scene draw(const analysis::Analysis& run, const Picture& picture, const Columns& columns, const Moment& moment) {
    return run.model.steps.empty() ? Scene{} : Painter(run, picture, columns, moment).paint();
}

std::optional<std::pair<float, float>> span_of_interest(const analysis::Analysis& run, const Picture& picture,
                                                        const Moment& moment) {
    const float tallest =
        moment.visible_bottom - moment.visible_top;  // what is named first stays in view if all of it cannot
    std::optional<std::pair<float, float>> span;
    const auto include = [&](const Object* object, std::optional<std::uint64_t> offset) {
        const Card* card = picture.card_of(object);
        if (card == nullptr) return;
        const PlacedRow* row = offset && card->height > tallest / 2 ? card->row_at(*offset) : nullptr;
        std::pair wanted(card->top - sizes::title, card->top + std::min(card->height, tallest) + sizes::label);
        if (row != nullptr)
            wanted = {card->top + row->top - 2 * sizes::title, card->top + row->top + row->height + 2 * sizes::label};
        if (span) wanted = {std::min(wanted.first, span->first), std::max(wanted.second, span->second)};
        if (!span || wanted.second - wanted.first < tallest) span = wanted;
    };
    if (moment.finding != nullptr && moment.finding->step == moment.step) {
        for (const Place place : {moment.finding->focus.pointer, moment.finding->focus.target})
            include(place.object, place.offset);
    }
    if (run.model.steps.empty()) return span;
    const analysis::StepInfo& step = run.model.steps[moment.step];
    for (const trace::Event& event : std::span(run.trace.events).subspan(step.begin, step.end - step.begin)) {
        if (const auto* birth = std::get_if<trace::Birth>(&event)) include(run.model.object(birth->id), {});
        if (const auto* store = std::get_if<trace::Store>(&event))
            include(run.model.object(store->object), store->offset);
        if (const auto* touch = std::get_if<trace::Touch>(&event)) include(run.model.object(touch->object), touch->low);
    }
    return span;
}

}  // namespace structlab::viewer
