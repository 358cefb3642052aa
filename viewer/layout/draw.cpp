#include "viewer/layout/draw.h"

#include <fmt/format.h>

#include <algorithm>

#include "viewer/layout/arrows.h"
#include "viewer/layout/card_painter.h"
#include "viewer/layout/palette.h"

namespace structlab::viewer {
namespace {

using analysis::Object;
using analysis::Place;
using analysis::Shown;

constexpr float heading_size = 14;
constexpr std::size_t most_arrows_unfaded = 6;

bool is_marked(const Moment& moment) { return moment.finding != nullptr && moment.step >= moment.finding->step; }

Setting setting_for(const analysis::Analysis& run, const Picture& picture, const Columns& columns,
                    const Moment& moment) {
    Setting setting{
        run.model, picture, columns, moment, run.model.steps[moment.step].end, activity_at(run, moment.step)};
    if (is_marked(moment)) {
        setting.focus = moment.finding->focus;
        setting.focus_ink = ink_of(*moment.finding);
        if (moment.step == moment.finding->step) setting.walk = walk_of(run.model, *moment.finding);
    }
    if (const std::optional<Part>& part = moment.selected; part && !part->is_whole) {
        const Card* card = picture.card_of(part->place.object);
        const PlacedRow* placed = card != nullptr ? card->row_at(part->place.offset) : nullptr;
        if (placed != nullptr && placed->row.pointer && placed->row.size == part->size)
            setting.selected_target = setting.value_of(*part->place.object, placed->row).target;
    }
    return setting;
}

class Painter {
public:
    explicit Painter(Setting setting)
        : setting_(std::move(setting)), picture_(setting_.picture), moment_(setting_.moment) {}

    Scene paint() {
        if (picture_.band_top > 0) paint_band();
        for (const Group& group : picture_.groups) paint_group(group);
        for (const Copy& copy : setting_.activity.copies) paint_copy(copy);
        // Among many arrows, those of the walk or the selection must stand out.
        const auto is_strong = [](const Arrow& arrow) {
            return arrow.stroke == Stroke::bold || arrow.stroke == Stroke::illegal;
        };
        if (scene_.arrows.size() > most_arrows_unfaded && std::ranges::any_of(scene_.arrows, is_strong)) {
            for (Arrow& arrow : scene_.arrows)
                arrow.stroke = arrow.stroke == Stroke::plain ? Stroke::faded : arrow.stroke;
        }
        constexpr std::array from_the_back{Stroke::copy,  Stroke::faded, Stroke::dangling,
                                           Stroke::plain, Stroke::bold,  Stroke::illegal};
        std::ranges::stable_sort(scene_.arrows, {},
                                 [&](const Arrow& arrow) { return std::ranges::find(from_the_back, arrow.stroke); });
        return std::move(scene_);
    }

private:
    [[nodiscard]] bool is_in_sight(float top, float bottom) const {
        return bottom > moment_.visible_top && top < moment_.visible_bottom;
    }
    [[nodiscard]] bool is_in_sight(const Card& card) const {
        return is_in_sight(card.top, card.top + card.height + sizes::label);
    }
    [[nodiscard]] const Card* card_showing(const Object* object) const {
        const Card* card = picture_.card_of(object);
        return card != nullptr && shown_on(*card, setting_.model, moment_) == object ? card : nullptr;
    }

    void paint_band() {
        const float bottom =
            moment_.visible_bottom < 1e8F ? std::max(moment_.visible_bottom, picture_.height) : picture_.height;
        const float right = setting_.columns.panels[1].right;
        scene_.boxes.push_back({{-1, picture_.band_top - 8, right + 1, bottom + 4}, Ink::backdrop});
        add_panel(scene_, {0, picture_.band_top, right, bottom + 4}, "BOTH SIDES REACH THIS", Ink::both);
    }

    void paint_group(const Group& group) {
        bool is_present = false;
        for (const std::size_t index : group.cards) {
            const Card& card = picture_.cards[index];
            const Object* object = shown_on(card, setting_.model, moment_);
            is_present |= object != nullptr || card.fold;
            if (card.fold && is_in_sight(card)) paint_fold(setting_.columns.rect_of(card), *card.fold);
            if (object == nullptr) continue;
            if (is_in_sight(card)) paint_card(setting_, card, *object, scene_);
            const auto is_seen = [&](std::size_t target) { return is_in_sight(picture_.cards[target]); };
            if (is_in_sight(card) || card.lingers || std::ranges::any_of(card.targets, is_seen)) connect(card, *object);
        }
        if (!is_present || !is_in_sight(group.top, group.top + sizes::group_heading)) return;
        const Rect& column = setting_.columns.cards[group.column];
        const std::string title = fit_mono(group.title, heading_size * 1.05F, column.width());
        scene_.texts.push_back({{column.left, group.top + 10},
                                title,
                                Ink::muted,
                                heading_size,
                                Face::sans,
                                Align::left,
                                title == group.title ? "" : group.title});
    }

    void paint_fold(const Rect& rect, const Fold& fold) {
        const std::string whole = "+ " + fold.text;
        const float room = rect.width() - 2 * sizes::pad;
        std::string text = whole;
        for (std::size_t comma = 0; mono_width(text, heading_size + 1) > room &&
                                    (comma = whole.rfind(", ", text.size() - sizeof ", …")) != std::string::npos;)
            text = whole.substr(0, comma) + ", …";
        text = fit_mono(text, heading_size + 1, room);
        scene_.boxes.push_back({rect, Ink::neutral_wash, Ink::none, sizes::title / 2});
        scene_.texts.push_back({{rect.left + sizes::pad, rect.centre().y},
                                text,
                                Ink::muted,
                                heading_size + 1,
                                Face::mono,
                                Align::left,
                                text == whole ? "" : whole});
    }

    void connect(const Card& card, const Object& object) {
        for (const PlacedRow& placed : card.rows) {
            if (!placed.row.pointer) continue;
            const Place from{&object, *placed.row.pointer};
            const bool is_focus = from == setting_.focus.pointer;
            const bool is_walked = std::ranges::count(setting_.walk, from) > 0;
            const Shown shown = setting_.value_of(object, placed.row);
            // The pointers of something that has gone matter only where they were the last to what has leaked.
            const bool is_gone = !object.is_alive(setting_.time) && !is_focus;
            if (is_gone && !setting_.activity.unreleased.contains(shown.target.object)) continue;
            const Card* target = card_showing(shown.target.object);
            if (target == nullptr || (!is_in_sight(card) && !is_in_sight(*target) && !is_focus)) continue;
            Stroke stroke = shown.dangles || is_gone ? Stroke::dangling : Stroke::plain;
            const bool is_selected = moment_.selected && !moment_.selected->is_whole &&
                                     moment_.selected->place == Place{&object, placed.row.offset};
            if ((is_walked || is_selected) && !shown.dangles) stroke = Stroke::bold;
            scene_.arrows.push_back(
                {route_pointer(picture_, setting_.columns, card, placed, *target, shown.target.offset),
                 is_focus ? setting_.focus_ink : (is_gone ? Ink::muted : ink_of(shown)),
                 is_focus ? Stroke::illegal : stroke, from, shown.target});
        }
    }

    // The rows and cells that hold some of these bytes.
    [[nodiscard]] Rect rect_of_bytes(const Card& card, std::uint64_t offset, std::uint64_t size) const {
        std::optional<Rect> hull;
        const auto include = [&](const Rect& rect, std::uint64_t start, std::uint64_t length) {
            if (start >= offset + size || offset >= start + length) return;
            hull = hull.value_or(rect).with(rect);
        };
        for (const PlacedRow& placed : card.rows) {
            const analysis::Row& row = placed.row;
            const std::vector<Rect> cells = setting_.columns.cells_of(card, placed);
            for (std::size_t index = 0; index < cells.size(); ++index)
                include(cells[index], row.offset + row.cells[index] * placed.stride, placed.stride);
            if (cells.empty() && row.kind != analysis::Row::Kind::heading)
                include(setting_.columns.rect_of(card, placed), row.offset, row.size);
        }
        return hull.value_or(setting_.columns.rect_of(card));
    }

    void paint_copy(const Copy& copy) {
        const Card* from = card_showing(copy.from.object);
        const Card* to = card_showing(copy.to.object);
        if (from == nullptr || to == nullptr) return;
        const Rect source = rect_of_bytes(*from, copy.from.offset, copy.size);
        const Rect target = rect_of_bytes(*to, copy.to.offset, copy.size);
        if (source == target) return;
        for (const Rect& rect : {source, target})
            scene_.boxes.push_back({rect.inset(-1, 0), Ink::none, Ink::caution, 4});
        scene_.arrows.push_back({route_copy(setting_.columns, *from, source.centre().y, *to, target.centre().y),
                                 Ink::caution, Stroke::copy, copy.from, copy.to});
        scene_.flights.push_back({{source.left, source.top}, target});
    }

    Setting setting_;
    const Picture& picture_;
    const Moment& moment_;
    Scene scene_;
};

}  // namespace

const Object* shown_on(const Card& card, const analysis::Model& model, const Moment& moment) {
    const analysis::Time time = model.steps[moment.step].end;
    const Object* object = card.fold ? nullptr : card.object_at(time);
    if (object == nullptr || !object->is_variable() || object->is_alive(time)) return object;
    const bool is_focus = is_marked(moment) && (object == moment.finding->focus.pointer.object ||
                                                object == moment.finding->focus.target.object);
    return is_focus ? object : nullptr;
}

Scene draw(const analysis::Analysis& run, const Picture& picture, const Columns& columns, const Moment& moment) {
    return run.model.steps.empty() ? Scene{} : Painter(setting_for(run, picture, columns, moment)).paint();
}

void add_panel(Scene& scene, const Rect& rect, const char* title, Ink ink) {
    scene.boxes.push_back({rect, Ink::panel, Ink::none, 6});
    scene.boxes.push_back({{rect.left, rect.top, rect.right, rect.top + 4}, ink, Ink::none, 2});
    scene.texts.push_back({{rect.left + 14, rect.top + 19}, title, ink, 16, Face::bold});
}

Scene draw_panels(const Picture& picture, const Columns& columns, float height) {
    Scene scene;
    add_panel(scene, {columns.panels[0].left, 0, columns.panels[0].right, height}, "HOST", Ink::host);
    add_panel(scene, {columns.panels[1].left, 0, columns.panels[1].right, height}, "DEVICE", Ink::device);
    if (picture.left_out > 0) {
        scene.texts.push_back({{columns.panels[1].left + 84, 19},
                               fmt::format("{} more are not drawn", picture.left_out),
                               Ink::caution,
                               heading_size,
                               Face::sans});
    }
    return scene;
}

Scene draw_status(const analysis::Model& model, const Columns& columns, trace::StepIndex step) {
    const DeviceStatus status = device_status(model, step);
    if (status.text.empty()) return {};
    const Ink ink = status.is_trouble ? Ink::alarm : Ink::device;
    const std::string text = fit_mono(status.text, heading_size, columns.panels[1].width() - 120);
    const Rect pill{columns.panels[1].right - 30 - mono_width(text, heading_size), 9, columns.panels[1].right - 14, 28};
    return {.boxes = {{pill, wash_of(ink), Ink::none, 9}},
            .texts = {{pill.centre(), text, ink, heading_size, Face::mono, Align::centre,
                       text == status.text ? "" : status.text}}};
}

std::optional<std::pair<float, float>> span_of_interest(const analysis::Analysis& run, const Picture& picture,
                                                        const Moment& moment) {
    // What is named first stays in view if all of it cannot.
    const float tallest = moment.visible_bottom - moment.visible_top;
    std::optional<std::pair<float, float>> span;
    const auto include = [&](const Object* object, std::optional<std::uint64_t> offset) {
        const Card* card = picture.card_of(object);
        if (card == nullptr) return;
        const PlacedRow* row = offset && card->height > tallest * 0.7F ? card->row_at(*offset) : nullptr;
        std::pair wanted(card->top - sizes::group_heading,
                         card->top + std::min(card->height, tallest - 60) + (card->has_label ? sizes::label : 0) + 4);
        if (row != nullptr)
            wanted = {card->top + row->top - 2 * sizes::title, card->top + row->top + row->height + 2 * sizes::label};
        if (span) wanted = {std::min(wanted.first, span->first), std::max(wanted.second, span->second)};
        if (!span || wanted.second - wanted.first < tallest) span = wanted;
    };
    if (run.model.steps.empty()) return span;
    if (moment.finding != nullptr && moment.finding->step == moment.step) {
        for (const Place place : {moment.finding->focus.pointer, moment.finding->focus.target})
            include(place.object, place.offset);
        for (const Place place : walk_of(run.model, *moment.finding)) include(place.object, place.offset);
    }
    for (const Touching& place : places_touched(run.model, moment.step))
        include(place.object, place.is_all ? std::nullopt : std::optional(place.offset));
    if (span) return span;
    // With no news, it is enough that something is in sight.
    const Object* any = nullptr;
    for (const Card& card : picture.cards) {
        const Object* object = shown_on(card, run.model, moment);
        if (object != nullptr && card.top > moment.visible_top && card.top < moment.visible_bottom - sizes::title)
            return span;
        if (any == nullptr) any = object;
    }
    include(any, {});
    return span;
}

Ink ink_of(const analysis::Finding& finding) {
    if (finding.severity == analysis::Severity::note) return Ink::muted;
    return finding.severity == analysis::Severity::error ? Ink::alarm : Ink::caution;
}

Ink ink_of(const analysis::Finding& finding, const analysis::Beat& beat) {
    if (beat.at == finding.symptom) return ink_of(finding);
    return beat.at == finding.cause ? Ink::caution : Ink::muted;
}

}  // namespace structlab::viewer
