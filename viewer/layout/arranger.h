// Gives the picture for each step. Cards keep their places over the whole run for as long as all that exists is in
// sight. At any other step the picture is packed for that step alone, and folded if it is still too tall.
#pragma once

#include "viewer/layout/draw.h"

namespace structlab::viewer {

class Arranger {
public:
    explicit Arranger(const analysis::Analysis& run);

    // `room` is the height that is in sight.
    [[nodiscard]] Picture picture_at(const Moment& moment, const Wishes& wishes, float room);
    // How much to enlarge or shrink the run's pictures to fill this much of a window, within what stays readable.
    [[nodiscard]] float fitting_scale(float width, float height) const;
    [[nodiscard]] const Chooser& chooser() const { return chooser_; }

private:
    void lay_out_whole_run();
    [[nodiscard]] float lowest_card(const Moment& moment) const;

    const analysis::Analysis* run_;
    Chooser chooser_;
    bool unfolds_types_ = false;
    std::optional<Picture> whole_;  // nothing if it would have too many cards
};

// For the finding's own step alone, where no reader can ask for more. The run must have that step.
Picture lay_out_still(const analysis::Analysis& run, const analysis::Finding& finding, float room);

}  // namespace structlab::viewer
