#include "viewer/layout/card_painter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/shape.h"
#include "viewer/layout/grid.h"
#include "viewer/layout/palette.h"

namespace structlab::viewer {
namespace {

using analysis::Lead;
using analysis::Object;
using analysis::Place;
using analysis::Row;
using analysis::Shown;
using sizes::pad;
using State = Shown::State;

constexpr float name_size = 17;
constexpr float value_size = 16;
constexpr float small_size = 14;
constexpr float tag_size = 13;

struct Tag {
    std::string text;
    Ink ink = Ink::muted;
};

// A number that is too wide loses digits, and not its middle.
std::string fit_cell(const std::string& text, const Shown& shown, const trace::Type& type, float room) {
    if (mono_width(text, tag_size) <= room) return text;
    if (shown.state != State::known) return shown.state == State::outside ? "×" : "?";
    if (type.kind != trace::TypeKind::real && !type.is_integer()) return text;
    const std::string brief =
        brief_number(std::strtod(text.c_str(), nullptr), static_cast<std::size_t>(room / mono_width("0", tag_size)));
    return brief.empty() ? text : brief;
}

class CardPainter {
public:
    CardPainter(const Setting& setting, const Card& card, const Object& object, Scene& scene)
        : setting_(setting),
          model_(setting.model),
          card_(card),
          object_(object),
          scene_(scene),
          rect_(setting.columns.rect_of(card)),
          is_alive_(object.is_alive(setting.time)) {
        const auto touched = setting.activity.touched.find(&object);
        if (touched != setting.activity.touched.end()) touched_ = &touched->second;
        const auto unreleased = setting.activity.unreleased.find(&object);
        if (unreleased != setting.activity.unreleased.end()) unreleased_ = unreleased->second;
        std::size_t digits = 2;
        for (const PlacedRow& placed : card.rows) digits = std::max(digits, std::to_string(placed.row.offset).size());
        offset_width_ = mono_width("+", tag_size) * static_cast<float>(digits + 1) + pad;
    }

    void paint() {
        scene_.cards.push_back({rect_, &object_});
        scene_.boxes.push_back({rect_, is_alive_ ? Ink::card : Ink::none, is_alive_ ? Ink::none : Ink::rule, 5});
        const Rect title{rect_.left, rect_.top, rect_.right, rect_.top + sizes::title};
        if (!card_.is_compact) add_part({title, {&object_, 0}, object_.size(), object_.element, nullptr, true});
        paint_title(title);
        for (const PlacedRow& placed : card_.rows) {
            if (card_.is_compact) break;
            if (card_.is_premature(placed.row.offset, setting_.moment.step)) continue;
            placed.row.kind == Row::Kind::cells ? paint_cells(placed)
                                                : paint_row(setting_.columns.rect_of(card_, placed), placed.row);
        }
        if (unreleased_ != nullptr)
            scene_.boxes.push_back({rect_, Ink::none, ink_of(*unreleased_), 5, Pattern::solid, true});
        if (setting_.selected_target == Place{&object_, 0})
            scene_.boxes.push_back({rect_, Ink::none, Ink::text, 5, Pattern::solid, true});
        paint_label();
    }

private:
    // Adds as much of the text as there is room for, and gives the width taken.
    float put(Point at, const std::string& text, Ink ink, float size, Align align, float room,
              const std::string& whole = {}) {
        std::string fitted = fit_mono(text, size, room);
        if (fitted.empty()) return 0;
        const float width = mono_width(fitted, size);
        const bool is_shortened = fitted != text;
        scene_.texts.push_back(
            {at, std::move(fitted), ink, size, Face::mono, align, whole.empty() && is_shortened ? text : whole});
        return width;
    }

    // A tag is there whole or not at all.
    float put_tag(Point at, const Tag& tag, float room) {
        const float width = mono_width(tag.text, tag_size) + 10;
        if (tag.text.empty() || width > room) return 0;
        scene_.boxes.push_back({{at.x, at.y - 8, at.x + width, at.y + 8}, wash_of(tag.ink), Ink::none, 8});
        put({at.x + 5, at.y}, tag.text, tag.ink, tag_size, Align::left, width);
        return width + 6;
    }

    [[nodiscard]] Tag tag_of_card() const {
        if (!is_alive_) return {object_.is_variable() ? "ended" : "freed"};
        if (unreleased_ != nullptr)
            return {unreleased_->code == "leak" ? "leaked" : "never freed", ink_of(*unreleased_)};
        for (const Copy& copy : setting_.activity.copies) {
            if (copy.to.object == &object_) return {analysis::size_in_words(copy.size) + " copied", Ink::caution};
        }
        if (touched_ == nullptr) return {};
        if (touched_->was_read && touched_->was_written) return {"read, written", Ink::device};
        return {touched_->was_read ? "read" : "written", Ink::device};
    }

    [[nodiscard]] Tag tag_of_row(const Row& row) const {
        const auto hop = std::ranges::find(setting_.walk, Place{&object_, row.pointer.value_or(UINT64_MAX)});
        if (hop == setting_.walk.end() || setting_.walk.size() < 2) return {};
        return {fmt::format("hop {}", hop - setting_.walk.begin() + 1),
                *hop == setting_.focus.pointer ? setting_.focus_ink : Ink::text};
    }

    void add_part(const Part& part) {
        const std::optional<Part>& selected = setting_.moment.selected;
        if (selected && selected->is_same(part))
            scene_.boxes.push_back({(part.is_whole ? rect_ : part.rect).inset(1, 1), Ink::changed_wash, Ink::text, 3});
        scene_.parts.push_back(part);
    }

    [[nodiscard]] bool is_left_out(std::uint64_t offset, std::uint64_t size, const Shown& shown) const {
        const bool may_be = shown.state == State::unwritten ||
                            (shown.state == State::known && setting_.focus.target.object == &object_);
        return may_be && was_left_out(model_, {&object_, offset}, size, setting_.time);
    }

    // Gives whether a short copy left these bytes out.
    bool mark(const Part& part, const Shown& shown) {
        const std::uint64_t offset = part.place.offset;
        const auto is_in = [&](Place place) { return place.object == &object_ && place.offset - offset < part.size; };
        const Rect inner = part.rect.inset(1, 1);
        const bool left_out = is_left_out(offset, part.size, shown);
        if (left_out) {
            scene_.boxes.push_back({inner, Ink::caution_wash, Ink::none, 0, Pattern::crossed});
        } else if (shown.state == State::outside) {
            scene_.boxes.push_back({inner, Ink::alarm_wash, Ink::alarm, 3, Pattern::hatched, true});
        } else if (shown.state == State::unwritten) {
            scene_.boxes.push_back({inner, Ink::rule, Ink::none, 0, Pattern::hatched});
        }
        if (is_alive_ && was_changed(part.place, part.size, setting_.moment.step)) {
            scene_.boxes.push_back({inner, Ink::changed_wash, Ink::none, 3});
            scene_.boxes.push_back({{inner.left, inner.top + 2, inner.left + 3, inner.bottom - 2}, Ink::text});
        }
        if (touched_ != nullptr && !card_.is_compact && touched_->surely_reached(offset, part.size))
            scene_.boxes.push_back(
                {{inner.left + 9, inner.bottom - 2.5F, std::min(inner.left + 26, inner.right), inner.bottom - 0.5F},
                 Ink::device});
        if (is_in(setting_.focus.pointer) || (is_in(setting_.focus.target) && unreleased_ == nullptr))
            scene_.boxes.push_back({part.rect, Ink::none, setting_.focus_ink, 3});
        if (is_in(setting_.selected_target) && setting_.selected_target.offset != 0)
            scene_.boxes.push_back({inner, Ink::none, Ink::text, 3, Pattern::solid, true});
        add_part(part);
        return left_out;
    }

    // What stands where an arrow would start, for a pointer that has none.
    void put_pointer_mark(const Rect& line, const Shown& shown, Ink ink) {
        const Card* target = setting_.picture.card_of(shown.target.object);
        if (!shown.lead || (target != nullptr && shown_on(*target, model_, setting_.moment) == shown.target.object))
            return;
        const char* sign = shown.dangles ? "†" : "•";
        if (shown.lead == Lead::null || shown.lead == Lead::unset) sign = shown.lead == Lead::null ? "ø" : "?";
        put({line.right - sizes::dot_inset, line.centre().y}, sign, ink, value_size + 2, Align::centre, 20);
    }

    // Gives the width taken from the right edge.
    float put_value(const Rect& line, const Row& row, float room) {
        const Shown shown = setting_.value_of(object_, row);
        const bool is_focus = row.pointer && Place{&object_, *row.pointer} == setting_.focus.pointer;
        const bool is_value = row.kind == Row::Kind::value;
        Ink ink = is_focus ? setting_.focus_ink : ink_of(shown);
        if (!is_value || (!is_alive_ && !is_focus)) ink = Ink::faint;
        std::string text =
            row.field != nullptr && row.field->kind == trace::FieldKind::base && !is_value ? "base class" : shown.text;
        const Part part{line, {&object_, row.offset}, row.size, row.type, row.field};
        if (!is_value && row.kind != Row::Kind::skipped) add_part(part);
        if (is_value && mark(part, shown)) {
            text = shown.state == State::known ? text + " (not copied)" : "not copied";
            ink = Ink::caution;
        }
        std::string whole;
        if (shown.lead && mono_width(text, value_size) > room)
            whole = std::exchange(text, text.substr(0, text.find(" 0x")));
        if (row.pointer) put_pointer_mark(line, shown, ink);
        const float inset = row.pointer ? 2 * sizes::dot_inset : pad;
        return inset + put({line.right - inset, line.centre().y}, text, ink, is_value ? value_size : small_size,
                           Align::right, room, whole);
    }

    void paint_row(const Rect& line, const Row& row) {
        scene_.boxes.push_back({{line.left, line.top, line.right, line.top + 1}, Ink::rule});
        const float y = line.centre().y;
        const float left =
            line.left + pad + offset_width_ + sizes::indent * static_cast<float>(std::min<int>(row.depth, 6));
        const bool is_quiet = row.kind == Row::Kind::padding || row.kind == Row::Kind::skipped;
        for (int depth = 1; depth <= std::min<int>(row.depth, 6); ++depth) {
            const float x = left - sizes::indent * static_cast<float>(depth) + 2;
            scene_.boxes.push_back({{x, line.top, x + 1.5F, line.bottom}, Ink::rule});
        }
        if (row.kind != Row::Kind::skipped)
            put({line.left + pad, y}, fmt::format("+{}", row.offset), Ink::faint, tag_size, Align::left, offset_width_);
        const float room = line.right - left - 2 * sizes::dot_inset;
        const Tag tag = tag_of_row(row);
        const Tag brief{tag.text.substr(tag.text.find(' ') + 1), tag.ink};
        const float wanted =
            mono_width(row.label, value_size) + (tag.text.empty() ? 0 : mono_width(brief.text, tag_size) + 14);
        const float right = line.right - put_value(line, row, room - std::min(wanted, room * 0.7F) - pad) - 6;
        const float after = left + 6 +
                            put({left, y}, row.label, is_quiet || !is_alive_ ? Ink::faint : Ink::text,
                                is_quiet ? small_size : value_size, Align::left, right - left);
        if (put_tag({after, y}, tag, right - after) == 0) put_tag({after, y}, brief, right - after);
        if (row.kind == Row::Kind::padding && right > after)
            scene_.boxes.push_back(
                {{after, line.top + 1, right, line.bottom}, Ink::faint, Ink::none, 0, Pattern::dotted});
    }

    void paint_cells(const PlacedRow& placed) {
        const Row& row = placed.row;
        const std::vector<Rect> cells = setting_.columns.cells_of(card_, placed);
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const Rect& cell = cells[index];
            const Place place{&object_, row.offset + row.cells[index] * placed.stride};
            if (card_.is_premature(place.offset, setting_.moment.step)) continue;
            if (index > 0 && row.cells[index] != row.cells[index - 1] + 1)
                put({cell.left - 7.5F, cell.centre().y}, "…", Ink::faint, value_size, Align::centre, 12);
            const Shown shown =
                analysis::show_scalar(model_, place, row.type, std::min(setting_.time, object_.death.time));
            if (shown.state != State::outside)
                scene_.boxes.push_back({cell, is_alive_ ? Ink::well : Ink::card, Ink::none, 3});
            const bool left_out = mark({cell, place, placed.stride, row.type}, shown);
            const std::string text = left_out && shown.state != State::known ? "not copied" : shown.text;
            const std::string fitted = fit_cell(text, shown, model_.type(row.type), cell.width() - 6);
            const Ink ink = left_out ? Ink::caution : ink_of(shown);
            put(cell.centre(), fitted, is_alive_ ? ink : Ink::faint,
                mono_width(text, value_size) > cell.width() - 8 ? tag_size : value_size, Align::centre, cell.width(),
                fitted != text ? text : "");
            put({cell.centre().x, cell.bottom + 8}, std::to_string(row.cells[index]), Ink::faint, tag_size - 1,
                Align::centre, cell.width());
        }
    }

    // The type, and then the size and the line as far as there is room.
    void put_detail(Point at, Align align, float room) {
        std::string detail = analysis::type_name_of(model_, object_);
        std::string whole = detail;
        for (const std::string& more : {" · " + analysis::size_in_words(object_.size()),
                                        object_.birth->at ? fmt::format(" · line {}", object_.birth->at.line) : ""}) {
            whole += more;
            if (mono_width(whole, small_size) <= room) detail = whole;
        }
        if (room > std::min(mono_width(detail, small_size) - 1, 90.0F))
            put(at, detail, card_.is_compact ? Ink::faint : Ink::muted, small_size, align, room,
                detail == whole ? "" : whole);
    }

    void paint_title(const Rect& line) {
        const float y = line.centre().y;
        const std::string title = analysis::title_of(object_) + (object_.stands_for != nullptr ? " (stand-in)" : "");
        Tag tag = card_.is_compact ? tag_of_row(card_.rows[0].row) : Tag{};
        if (tag.text.empty()) tag = tag_of_card();
        const float tag_width = tag.text.empty() ? 0 : mono_width(tag.text, tag_size) + 18;
        float x = line.left + pad;
        float right = line.right - pad;
        if (card_.is_compact) {
            const float kept = std::min(mono_width(title, name_size) + tag_width, line.width() * 0.6F);
            right = line.right - put_value(line, card_.rows[0].row, line.width() - kept - 4 * pad) - pad;
        }
        const float room = card_.is_compact ? right - x : std::max(right - x - std::max(tag_width, 70.0F), 60.0F);
        // The last member tells a struct's allocations apart, so it is the start of the path that gives way.
        const std::size_t member = title.rfind("->");
        const bool is_cut = mono_width(title, name_size) > room && member != std::string::npos;
        x += put({x, y}, is_cut ? (title.starts_with('*') ? "*…" : "…") + title.substr(member) : title,
                 is_alive_ ? Ink::text : Ink::muted, name_size, Align::left, room, is_cut ? title : "") +
             8;
        x += put_tag({x, y}, tag, right - x + 4);
        card_.is_compact ? put_detail({x, y}, Align::left, right - x) : put_detail({right, y}, Align::right, right - x);
    }

    void paint_label() {
        const analysis::Focus& focus = setting_.focus;
        const Place marked = focus.pointer ? focus.pointer : focus.target;
        if (focus.label.empty() || marked.object != &object_) return;
        const PlacedRow* row = card_.row_at(marked.offset);
        const bool is_inside = row != nullptr && row->has_label;
        if (!is_inside && !card_.has_label) return;
        const Rect above = is_inside ? setting_.columns.rect_of(card_, *row).inset(6, 0) : rect_;
        const std::string label = "× " + focus.label;
        const float size = mono_width(label, small_size + 1) > above.width() - 2 * pad ? tag_size : small_size + 1;
        const Rect pill{above.left, above.bottom + 4,
                        std::min(above.left + mono_width(label, size) + 2 * pad, above.right),
                        above.bottom + sizes::label - 2};
        scene_.boxes.push_back({pill, wash_of(setting_.focus_ink), setting_.focus_ink, 6});
        put(pill.centre(), label, setting_.focus_ink, size, Align::centre, pill.width() - 8);
    }

    const Setting& setting_;
    const analysis::Model& model_;
    const Card& card_;
    const Object& object_;
    Scene& scene_;
    Rect rect_;
    bool is_alive_;
    const Touched* touched_ = nullptr;
    const analysis::Finding* unreleased_ = nullptr;
    float offset_width_ = 0;
};

}  // namespace

Shown Setting::value_of(const Object& object, const Row& row) const {
    return analysis::show_row(model, object, row, std::min(time, object.death.time));
}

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

void paint_card(const Setting& setting, const Card& card, const Object& object, Scene& scene) {
    CardPainter(setting, card, object, scene).paint();
}

}  // namespace structlab::viewer
