// One step of a run as a scene.
#pragma once

#include <optional>

#include "viewer/layout/picture.h"

namespace structlab::viewer {

struct Moment {
    trace::StepIndex step = 0;
    const analysis::Finding* finding = nullptr;  // marked from the step at which it shows
    std::optional<Part> selected;
    // Cards out of sight are left out, and so are arrows with neither end in sight.
    float visible_top = 0;
    float visible_bottom = 1e9F;
};

Scene draw(const analysis::Analysis& run, const Picture& picture, const Columns& columns, const Moment& moment);
void add_panel(Scene& scene, const Rect& rect, const char* title, Ink ink);
// The two panels that go behind it. The picture starts sizes::header below their top.
Scene draw_panels(const Picture& picture, const Columns& columns, float height);
// What the device is doing, to go over the panels' heading.
Scene draw_status(const analysis::Model& model, const Columns& columns, trace::StepIndex step);
// The heights between which the step's news lies, if it has any.
std::optional<std::pair<float, float>> span_of_interest(const analysis::Analysis& run, const Picture& picture,
                                                        const Moment& moment);
// What a card shows at a moment, or null. A freed allocation stays until another takes its place.
const analysis::Object* shown_on(const Card& card, const analysis::Model& model, const Moment& moment);

// The same colour marks a beat of the story and its line in the source.
Ink ink_of(const analysis::Finding& finding, const analysis::Beat& beat);
Ink ink_of(const analysis::Finding& finding);

}  // namespace structlab::viewer
