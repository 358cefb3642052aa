// The stages of lay_out, in order.
#pragma once

#include "viewer/layout/picture.h"

namespace structlab::viewer {

// Which objects are drawn, in which groups, and with which rows. With a finding, only those of its moment.
Picture make_cards(const analysis::Analysis& run, bool unfolds, const analysis::Finding* only = nullptr);
// The height of each card and group.
void place_cards(const analysis::Model& model, const analysis::Focus& focus, Picture& picture);
// Which cards point to which, and the lanes of their arrows.
void plan_arrows(const analysis::Model& model, Picture& picture);

}  // namespace structlab::viewer
