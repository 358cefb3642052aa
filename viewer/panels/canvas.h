// Drawing and input in our own terms, over Dear ImGui: the theme, the fonts, and the few widgets that panels share.
// Coordinates are the window's.
#pragma once

#include <imgui.h>

#include <filesystem>
#include <string>

#include "viewer/layout/scene.h"

namespace structlab::viewer {

constexpr float body_size = 16;
constexpr float heading_size = 20;
constexpr float margin = 10;

void load_fonts(const std::filesystem::path& folder);
// For ImGui's own widgets; ImGui::PopFont ends it.
void push_font(Face face, float size);
void use_theme(bool light);
ImU32 colour_of(Ink ink);

// Where a scene's own coordinates fall in the window.
struct Placing {
    Point origin;
    float scale = 1;

    [[nodiscard]] Point of(Point point) const { return {origin.x + point.x * scale, origin.y + point.y * scale}; }
    [[nodiscard]] Rect of(const Rect& rect) const {
        return Rect{rect.left * scale, rect.top * scale, rect.right * scale, rect.bottom * scale}.moved(origin);
    }
};

void paint(const Box& box, const Placing& placing = {});
// Gives the width.
float paint(const Text& text, const Placing& placing = {});
void paint(const Scene& scene, const Placing& placing);
void paint_disc(Point centre, float radius, Ink ink);
void paint_badge(Point centre, const std::string& label, Ink ink);
float width_of(const std::string& text, float size, Face face);
// Shortened at its end, with an ellipsis, if it is too wide.
std::string fitted(std::string text, float size, Face face, float width);
void show_tooltip(const std::string& text);

bool is_hovered(const Rect& rect);
// An invisible area that can be clicked.
bool is_clicked(const Rect& rect, const char* id);
// `key`, if it is not ImGuiKey_None, presses it too.
bool button(const Rect& rect, const std::string& label, bool is_lit = false, ImGuiKeyChord key = ImGuiKey_None);
// With exactly the modifiers in the chord.
bool is_pressed(ImGuiKeyChord chord, bool repeats = false);
// With Ctrl. It counts while the user is typing, too.
bool is_command(ImGuiKey key);
// While it is off, no key counts as pressed, so that a page does not answer keys that are meant for what covers it.
void listen_to_keys(bool listens, bool is_typing = false);

// Small buttons from right to left, each as wide as its label.
struct ButtonRow {
    float right;
    float top;
    float height = 24;

    bool add(const std::string& label, bool is_lit = false, ImGuiKeyChord key = ImGuiKey_None);
};

// A part of the window that clips and scrolls. Content is drawn from `origin`, and `height` says how much there was.
class Scroller {
public:
    // Page Up and Page Down scroll it while `modifiers` are held.
    Scroller(const char* id, const Rect& rect, ImGuiKeyChord modifiers, float content_width = 0);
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
    bool only_measures = false;

    void paragraph(const std::string& text, Ink ink = Ink::text, float size = body_size, Face face = Face::sans);
    void heading(const std::string& text);
    [[nodiscard]] float height_of(const std::string& text, float size = body_size, Face face = Face::sans) const;
    [[nodiscard]] Column indented(float by) const { return {left + by, right, y, only_measures}; }
};

}  // namespace structlab::viewer
