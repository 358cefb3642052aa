// The parts of the window. Each is a function of the state and the rectangle that it may fill.
#pragma once

#include "viewer/panels/canvas.h"
#include "viewer/state.h"

namespace structlab::viewer {

// The whole window, and the keys that work everywhere.
void draw_window(State& state, const Rect& rect);

void draw_top_bar(State& state, const Rect& rect);
void draw_source(RunView& view, const Rect& rect);
void draw_listing(const std::string& text, const Rect& rect);
void draw_memory(RunView& view, const Rect& rect);
void draw_timeline(State& state, RunView& view, const Rect& rect);
void draw_story(State& state, RunView& view, const Rect& rect);
// How tall the story would like to be at this width. It is the same for every step, so nothing jumps.
float story_height(const RunView& view, float width);

void draw_run(State& state, RunView& view, const Rect& rect);
// What stands in for a run that is not there yet, or could not be made.
void draw_absence(const Job& job, const Rect& rect);
void draw_prediction(State& state, const Rect& rect);
void draw_comparison(State& state, const Rect& rect);
void draw_exercise(State& state, const Rect& rect);
void draw_course_map(State& state, const Rect& rect);

// The same colour marks a beat of the story and its line in the source.
Ink ink_of(const analysis::Finding& finding, const analysis::Beat& beat);
Ink ink_of(const analysis::Finding& finding);

}  // namespace structlab::viewer
