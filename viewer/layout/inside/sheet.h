// The picture of a launch's inside while it is drawn: shapes, and what a click or the wheel does where.
#pragma once

#include "viewer/layout/inside/inside_view.h"

namespace structlab::viewer {

struct Click {
    Point at;
    bool is_second = false;  // with the other button, or Shift
};

// Where two overlap, the later one counts.
struct Target {
    Rect rect;
    std::function<void(InsideView&, Click)> click{};
    std::function<std::string(Point)> tip{};
    std::function<void(InsideView&, int)> scroll{};
    bool has_page_keys = false;  // Page Up and Page Down scroll it too
};

// A pointer among the locals, whose arrow is drawn once its target has a place.
struct PointerEnd {
    Point from;
    analysis::Place to;
};

struct Sheet : Scene {
    static constexpr float padding = 10;

    bool has_controls = true;
    std::vector<Target> targets{};
    std::vector<PointerEnd> pointers{};
    Rect go_to{};        // the button that opens a box to type in
    Rect thread_grid{};  // the block's threads, row by row
    std::uint32_t thread_columns = 1;
    Rect fix{};  // where a finding's fix is told, if it is

    void panel(const Rect& rect, const std::string& title = {}, Ink ink = Ink::none);
    // Shortened to the width. Gives the width that it takes, roughly.
    float write(Point at, const std::string& text, Ink ink, float size, Face face, float width,
                Align align = Align::left);
    // Wrapped into the rectangle, whose top it moves down. The last line that fits is shortened.
    void paragraph(Rect& room, const std::string& text, Ink ink, float size, Face face = Face::sans);
    void badge(Point centre, const std::string& label, Ink ink);
    void button(const Rect& rect, const std::string& label, const std::string& tip,
                std::function<void(InsideView&)> press);
};

// The colours of the chosen thread and the one beside it.
Ink ink_of_thread(const InsideView& view, bool is_second);

// The panels. `draw_arrays` comes after `draw_threads`, whose pointers it joins to their targets.
float wanted_source_width(const InsideView& view);
void draw_kernel_source(const InsideView& view, const Rect& rect, Sheet& sheet);
constexpr float requests_height = 122;
void draw_requests(const InsideView& view, const Rect& rect, Sheet& sheet);
// Gives the top of what is left for the locals.
float draw_threads(const InsideView& view, const Rect& rect, Sheet& sheet);
void draw_locals(const InsideView& view, const Rect& rect, Sheet& sheet);
void draw_arrays(const InsideView& view, const Rect& rect, Sheet& sheet);

// All of them, with the path to the thread above and the timeline and the story below.
Sheet draw_inside(const InsideView& view, Point size, bool has_controls);

}  // namespace structlab::viewer
