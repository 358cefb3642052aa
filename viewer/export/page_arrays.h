// The values of a run's arrays, for an exported page to draw.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>

#include "viewer/layout/array.h"
#include "viewer/layout/timeline.h"

namespace structlab::viewer {

// By object. Each array has a version for every one of the page's `steps` at which it changes. There is room for only
// so many values: those at the step `first` go in first, then what CUDA's calls and kernels left, and those in loops
// last.
nlohmann::json arrays_for_page(const analysis::Model& model, const Timeline& timeline,
                               const std::set<const analysis::Object*>& objects,
                               const std::vector<trace::StepIndex>& steps, trace::StepIndex first, const Array* opened);

}  // namespace structlab::viewer
