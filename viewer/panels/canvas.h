// Drawing and input in our own terms, over Dear ImGui: the theme, the fonts, and the few widgets that panels share.
// Coordinates are the window's.
#pragma once

#include <imgui.h>

#include <string>

#include "viewer/layout/scene.h"

namespace structlab::viewer {

constexpr float body_size = 16;
constexpr float heading_size = 20;
constexpr float margin = 10;

void load_fonts();
void use_theme(bool light);
ImU32 colour_of(Ink ink);

void paint(const Box& box, Point origin = {});
// Gives the width.
float paint(const Text& text, Point origin = {});
void paint(const Scene& scene, Point origin);
void paint_disc(Point centre, float radius, Ink ink);
void paint_badge(Point centre, const std::string& label, Ink ink);
float width_of(const std::string& text, float size, Face face);

bool is_hovered(const Rect& rect);
// An invisible area that can be clicked.
bool is_clicked(const Rect& rect, const char* id);
// `key`, if it is not ImGuiKey_None, presses it too.
bool button(const Rect& rect, const std::string& label, bool is_lit = false, ImGuiKey key = ImGuiKey_None);
bool is_pressed(ImGuiKey key, bool repeats = false);

// A part of the window that clips and scrolls. Content is drawn from `origin`, and `height` says how much there was.
class Scroller {
public:
    Scroller(const char* id, const Rect& rect, float content_width = 0);
    ~Scroller();
    Scroller(const Scroller&) = delete;
    Scroller& operator=(const Scroller&) = delete;

    // Scrolls as little as brings these heights into view.
    void reveal(float top, float bottom) const;

    Point origin;
    float width = 0;
    float visible_top = 0;
    float visible_bottom = 0;
    float height = 0;

private:
    float content_width_;
};

// Sets wrapped text from the top down.
struct Column {
    float left;
    float right;
    float y;

    void paragraph(const std::string& text, Ink ink = Ink::text, float size = body_size, Face face = Face::sans);
    void heading(const std::string& text);
    [[nodiscard]] float height_of(const std::string& text, float size = body_size, Face face = Face::sans) const;
    [[nodiscard]] Column indented(float by) const { return {left + by, right, y}; }
};

}  // namespace structlab::viewer
