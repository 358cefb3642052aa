// Scenes as SVG.
#pragma once

#include <functional>

#include "viewer/layout/run_view.h"

namespace structlab::viewer {

// The width at which a picture is laid out where there is no window to follow.
constexpr float exported_width = 860;

// Gives the value of a `fill` or `stroke` attribute.
using Paints = std::function<std::string(Ink)>;
Paints theme_paints(bool is_light);

// One string an element, in painting order.
std::vector<std::string> svg_elements(const Scene& scene, const Paints& paints);

// A whole file, on the backdrop. The body is markup; the title and the description are text.
std::string svg_document(const std::string& title, const std::string& description, const std::string& body, Point size,
                         const Paints& paints);
// The current step, under the words that explain it and the timeline, as a whole file.
std::string svg_of_step(RunView& view, bool is_light);
std::string svg_of_scene(const Scene& scene, Point size, const std::string& title, const std::string& description,
                         bool is_light);
// Memory where a finding shows, to go inside a light page. Empty if there is no memory to show.
std::string picture_of_mistake(const analysis::Analysis& run, const analysis::Finding& finding);

}  // namespace structlab::viewer
