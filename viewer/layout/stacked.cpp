#include "viewer/layout/stacked.h"

#include <array>
#include <utility>

#include "viewer/layout/stages.h"

namespace structlab::viewer {
namespace {

constexpr float gap_in_stack = 5;
constexpr float gap_between_sides = 10;
constexpr float stack_margin = 8;

}  // namespace

Stacked::Stacked(const analysis::Model& model, Picture side_by_side, const Moment& moment)
    : picture(std::move(side_by_side)) {
    std::array<std::vector<Group>, 3> sides;
    for (Group& group : std::exchange(picture.groups, {})) {
        std::erase_if(group.cards, [&](std::size_t index) {
            const Card& card = picture.cards[index];
            if (card.fold || shown_on(card, model, moment) != nullptr) return false;
            for (const analysis::Object* object : card.objects) picture.card_by_object[object->index] = -1;
            return true;
        });
        std::vector<Group>& side = sides[group.is_in_band ? 2 : group.column];
        if (group.is_in_band && !side.empty() && side.back().title == group.title) {
            side.back().cards.insert(side.back().cards.end(), group.cards.begin(), group.cards.end());
        } else if (!group.cards.empty()) {
            side.push_back(std::move(group));
        }
    }
    for (Card& card : picture.cards) {
        card.column = 0;
        card.targets.clear();
    }
    device_top_ = place(sides[0], sizes::header) + gap_between_sides;
    picture.height = place(sides[1], device_top_ + sizes::header);
    picture.band_top = sides[2].empty() ? 0 : picture.height + gap_between_sides + 4;
    if (!sides[2].empty()) picture.height = place(sides[2], picture.band_top + sizes::header);
    picture.lanes.clear();
    plan_arrows(model, {.step = moment.step}, picture);
}

float Stacked::place(const std::vector<Group>& groups, float y) {
    for (const Group& group : groups) {
        picture.groups.push_back({group.title, 0, group.is_in_band, y, group.cards});
        y += sizes::group_heading;
        for (const std::size_t index : group.cards) {
            Card& card = picture.cards[index];
            card.top = y;
            y += card.height + gap_in_stack + (card.has_label ? sizes::label : 0);
        }
    }
    return y;
}

Columns Stacked::columns(float width) const {
    Columns made(picture, width);
    const float lanes = sizes::first_lane + sizes::lane_spacing * static_cast<float>(picture.lane_counts[0]);
    made.panels.fill({0, 0, width, 0});
    made.cards.fill({stack_margin, 0, width - lanes, 0});
    return made;
}

Scene Stacked::draw_behind(const analysis::Model& model, trace::StepIndex step, float width, float bottom) const {
    Columns beside_lanes = columns(width);
    beside_lanes.panels[1].right = beside_lanes.cards[1].right + 14;
    Scene scene = draw_status(model, beside_lanes, step);
    for (Box& box : scene.boxes) box.rect = box.rect.moved({0, device_top_});
    for (Text& text : scene.texts) text.at.y += device_top_;
    const std::vector<Box> status = std::exchange(scene.boxes, {});
    add_panel(scene, {0, 0, width, device_top_ - 6}, "HOST", Ink::host);
    add_panel(scene, {0, device_top_, width, bottom}, "DEVICE", Ink::device);
    scene.boxes.insert(scene.boxes.end(), status.begin(), status.end());
    return scene;
}

}  // namespace structlab::viewer
