// Finds a run's objects by name.
#pragma once

#include "viewer/layout/choice.h"

namespace structlab::viewer {

struct Match {
    const analysis::Object* object = nullptr;
    std::string index;  // the rest of what was typed, if that was its name and then a bracket
};

// The best first: the whole name before its start and that before any other part, and then what exists at the time, or
// is nearest to it. Letter case counts only to break a tie. Of one variable's many lives, only one is given.
std::vector<Match> search(const analysis::Model& model, const Chooser& chooser, std::string_view typed,
                          analysis::Time time, std::size_t most);

}  // namespace structlab::viewer
