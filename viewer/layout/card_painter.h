// Draws one card: its title, its rows and cells, and the marks that say what state they are in.
#pragma once

#include "viewer/layout/activity.h"
#include "viewer/layout/draw.h"

namespace structlab::viewer {

// All that is the same for every card of a scene.
struct Setting {
    const analysis::Model& model;
    const Picture& picture;
    const Columns& columns;
    const Moment& moment;
    analysis::Time time = 0;
    Activity activity;
    analysis::Focus focus;
    Ink focus_ink = Ink::alarm;
    std::vector<analysis::Place> walk;
    analysis::Place selected_target;

    // An object that has ended keeps its last values.
    [[nodiscard]] analysis::Shown value_of(const analysis::Object& object, const analysis::Row& row) const;
};

void paint_card(const Setting& setting, const Card& card, const analysis::Object& object, Scene& scene);
Ink ink_of(const analysis::Shown& shown);

}  // namespace structlab::viewer
