// The parts of the window. Each is a function of the state and the rectangle that it may fill.
#pragma once

#include "viewer/panels/canvas.h"
#include "viewer/state.h"

namespace structlab::viewer {

// One whole frame, up to ImGui's draw data. It needs no back end.
void draw_frame(State& state, bool animates);

void draw_top_bar(State& state, const Rect& rect);
void draw_overlay(State& state, const Rect& rect);
void draw_prompt(State& state, const Rect& rect);
float prompt_height(const State& state);

void draw_source(State& state, RunView& view, const Rect& rect);
// The state's draft. The marks are by the lines of the view's run, if there is one.
void draw_editor(State& state, const RunView* view, const std::vector<StoryMark>& story, const Rect& rect);
void draw_listing(const std::string& text, const Rect& rect);
void draw_difference(const std::vector<course::DifferenceLine>& lines, const Rect& rect);
// The width in which the run's first file can be read with no line broken.
float source_width(const RunView& view);

void draw_memory(RunView& view, const Rect& rect);
// The same with its keys and buttons, or the array that is open. `flight` is how far a copy's bytes have come, from 0
// to 1.
void draw_memory(State& state, RunView& view, const Rect& rect, float flight);
void draw_array(State& state, RunView& view, const Rect& rect);
// The selected part's description, and its bytes among their neighbours.
void draw_hex_strip(RunView& view, const Rect& rect);
float hex_strip_height(const RunView& view, float width);

void draw_timeline(State& state, RunView& view, const Rect& rect);
// Numbered as their badges are. Gives the one that was clicked.
const analysis::Beat* tell_beats(const std::vector<analysis::Beat>& beats, const analysis::Finding* finding,
                                 Column& column);
// There must be one.
void draw_tried_fix(State& state, const Rect& rect);
void draw_story(State& state, RunView& view, const Rect& rect);
// How tall the story would like to be at this width. It is the same for every step, so nothing jumps.
float story_height(const State& state, const RunView& view, float width);

// In place of all else, while state.inside has a view.
void draw_launch(State& state, const Rect& rect);
void draw_run(State& state, RunView& view, const Rect& rect);
// What stands in for a run that is not there yet, or could not be made.
void draw_absence(const Job& job, const Rect& rect);
void draw_prediction(State& state, const Rect& rect);
void draw_comparison(State& state, const Rect& rect);
void draw_exercise(State& state, const Rect& rect);
void draw_course_map(State& state, const Rect& rect);

}  // namespace structlab::viewer
