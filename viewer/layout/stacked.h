// One step's picture in a single column, for a page that is too narrow for two: the host, then the device, then what
// both reach. The cards are the same, and every arrow runs through the margin.
#pragma once

#include "viewer/layout/draw.h"

namespace structlab::viewer {

class Stacked {
public:
    Stacked(const analysis::Model& model, Picture side_by_side, const Moment& moment);

    Picture picture;

    [[nodiscard]] Columns columns(float width) const;
    // What goes behind the picture, with the panels' headings and what the device is doing.
    [[nodiscard]] Scene draw_behind(const analysis::Model& model, trace::StepIndex step, float width,
                                    float bottom) const;

private:
    // Gives the bottom of the last.
    float place(const std::vector<Group>& groups, float y);

    float device_top_ = 0;
};

}  // namespace structlab::viewer
