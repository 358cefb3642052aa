// The parts of the window. Each is a function of the state and the rectangle that it may fill.
#pragma once

#include "viewer/panels/canvas.h"
#include "viewer/state.h"

namespace structlab::viewer {

// One whole frame, up to ImGui's draw data. It needs no back end.
void draw_frame(State& state, bool animates);

void draw_top_bar(State& state, const Rect& rect);
void draw_overlay(State& state, const Rect& rect);

// Lines that `changes` adds are marked.
void draw_source(RunView& view, const Rect& rect, const std::vector<course::DifferenceLine>& changes = {});
void draw_listing(const std::string& text, const Rect& rect);
void draw_difference(const std::vector<course::DifferenceLine>& lines, const Rect& rect);
// The width in which the run's first file can be read without scrolling sideways.
float source_width(const RunView& view);

// `flight` is how far a copy's bytes have come, from 0 to 1.
void draw_memory(RunView& view, const Rect& rect, float flight = 1);
void handle_selection_keys(RunView& view);
// The selected part's description, and its bytes among their neighbours.
void draw_hex_strip(RunView& view, const Rect& rect);
float hex_strip_height(const RunView& view, float width);

void draw_timeline(State& state, RunView& view, const Rect& rect);
void draw_story(State& state, RunView& view, const Rect& rect);
// How tall the story would like to be at this width. It is the same for every step, so nothing jumps.
float story_height(const State& state, const RunView& view, float width);

void draw_run(State& state, RunView& view, const Rect& rect);
// What stands in for a run that is not there yet, or could not be made.
void draw_absence(const Job& job, const Rect& rect);
void draw_prediction(State& state, const Rect& rect);
void draw_comparison(State& state, const Rect& rect);
void draw_exercise(State& state, const Rect& rect);
void draw_course_map(State& state, const Rect& rect);

}  // namespace structlab::viewer
