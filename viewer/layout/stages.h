// The stages in which a choice of objects becomes a picture, in order.
#pragma once

#include "viewer/layout/picture.h"

namespace structlab::viewer {

// The cards, in their groups and with their rows. Past `most_cards`, objects are left out unless a finding needs them.
Picture make_cards(const analysis::Model& model, const Choice& choice, const Wishes& wishes, std::size_t most_cards);
// The height of each card and group. A packed picture leaves gaps only within the room.
void place_cards(const analysis::Model& model, const analysis::Focus& focus, float room, Picture& picture);
// Which cards point to which, and the lanes of their arrows.
void plan_arrows(const analysis::Model& model, const Choice& choice, Picture& picture);

}  // namespace structlab::viewer
