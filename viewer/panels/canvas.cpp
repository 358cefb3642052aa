#include "viewer/panels/canvas.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <filesystem>

#include "toolchain/installation.h"

namespace structlab::viewer {
namespace {

constexpr float line_spacing = 1.3F;
constexpr float stroke = 1.7F;

std::array<ImFont*, 3> fonts{};

ImFont* font_of(Face face) { return fonts[static_cast<std::size_t>(face)]; }
ImVec2 vector_of(Point point, Point origin = {}) { return {point.x + origin.x, point.y + origin.y}; }
ImDrawList& list() { return *ImGui::GetWindowDrawList(); }

ImFont* add_font(const char* name, bool fills_gaps) {
    const std::filesystem::path path = std::filesystem::path(STRUCTLAB_FONT_FOLDER) / name;
    if (!std::filesystem::exists(path)) throw toolchain::Error("the font " + path.string() + " is missing");
    ImFontConfig config;
    config.MergeMode = fills_gaps;
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str(), body_size, &config);
}

void paint_dashes(const std::vector<ImVec2>& points, ImU32 colour) {
    constexpr float dash = 7;
    constexpr float period = 12;
    float travelled = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const ImVec2 from = points[index - 1];
        const ImVec2 to = points[index];
        const float length = std::hypot(to.x - from.x, to.y - from.y);
        const auto at = [&](float distance) {
            const float part = std::clamp(distance / length, 0.0F, 1.0F);
            return ImVec2(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part);
        };
        const float phase = std::fmod(travelled, period);
        for (int count = 0; length > 0 && static_cast<float>(count) * period - phase < length; ++count) {
            const float start = static_cast<float>(count) * period - phase;
            if (start + dash > 0) list().AddLine(at(start), at(start + dash), colour, stroke + 0.6F);
        }
        travelled += length;
    }
}

void paint_arrow(const Arrow& arrow, Point origin) {
    constexpr float head = 9;
    std::vector<ImVec2> points;
    points.reserve(arrow.points.size());
    for (const Point point : arrow.points) points.push_back(vector_of(point, origin));
    const ImVec2 tip = points.back();
    const float back = tip.x + std::copysign(head, points[points.size() - 2].x - tip.x);
    points.back().x = (back + tip.x) / 2;
    const ImU32 colour = colour_of(arrow.ink);
    if (arrow.dashed) {
        paint_dashes(points, colour);
    } else {
        for (const ImVec2 point : points) list().PathLineTo(point);
        list().PathStroke(colour, stroke);
    }
    list().AddCircleFilled(points.front(), 3.8F, colour);
    const float half = std::copysign(head / 2, tip.x - back);
    list().AddTriangleFilled(tip, {back, tip.y + half}, {back, tip.y - half}, colour);
}

// Calls visit(line) for each line of the text, wrapped to the width.
template <class Visit>
void for_each_line(const std::string& text, float size, Face face, float width, Visit visit) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view unbroken = rest.substr(0, rest.find('\n'));
        const char* end = font_of(face)->CalcWordWrapPosition(size, unbroken.begin(), unbroken.end(), width);
        const auto length = static_cast<std::size_t>(end - rest.begin());
        visit(rest.substr(0, length));
        rest.remove_prefix(std::max<std::size_t>(length, rest[0] == '\n' ? 0 : 1));
        if (rest.starts_with('\n') || rest.starts_with(' ')) rest.remove_prefix(1);
    }
}

}  // namespace

void load_fonts() {
    constexpr const char* mono = "SourceCodePro-Regular.ttf";
    fonts[static_cast<std::size_t>(Face::sans)] = add_font("Ubuntu-R.ttf", false);
    add_font(mono, true);  // for arrows and ticks
    fonts[static_cast<std::size_t>(Face::bold)] = add_font("Ubuntu-M.ttf", false);
    add_font(mono, true);
    fonts[static_cast<std::size_t>(Face::mono)] = add_font(mono, false);
}

void paint(const Box& box, Point origin) {
    const ImVec2 low(std::round(box.rect.left + origin.x), std::round(box.rect.top + origin.y));
    const ImVec2 high(std::round(box.rect.right + origin.x), std::round(box.rect.bottom + origin.y));
    if (box.hatched) {
        constexpr float spacing = 8;
        const float height = high.y - low.y;
        list().PushClipRect(low, high, true);
        for (int count = 0; static_cast<float>(count) * spacing < high.x - low.x + height; ++count) {
            const float x = low.x + static_cast<float>(count) * spacing;
            list().AddLine({x, low.y}, {x - height, high.y}, colour_of(box.fill));
        }
        list().PopClipRect();
    } else if (box.fill != Ink::none) {
        list().AddRectFilled(low, high, colour_of(box.fill), box.rounding);
    }
    if (box.outline != Ink::none) list().AddRect(low, high, colour_of(box.outline), box.rounding, 1.5F);
}

float width_of(const std::string& text, float size, Face face) {
    return font_of(face)->CalcTextSizeA(size, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

float paint(const Text& text, Point origin) {
    const float width = width_of(text.text, text.size, text.face);
    const float shift = width * static_cast<float>(text.align) / 2;
    const ImVec2 at(std::round(text.at.x + origin.x - shift), std::round(text.at.y + origin.y - text.size / 2));
    list().AddText(font_of(text.face), text.size, at, colour_of(text.ink), text.text.data(),
                   text.text.data() + text.text.size());
    return width;
}

void paint(const Scene& scene, Point origin) {
    for (const Box& box : scene.boxes) paint(box, origin);
    for (const Arrow& arrow : scene.arrows) paint_arrow(arrow, origin);
    for (const Text& text : scene.texts) paint(text, origin);
}

void paint_disc(Point centre, float radius, Ink ink) {
    list().AddCircleFilled(vector_of(centre), radius, colour_of(ink));
}

void paint_badge(Point centre, const std::string& label, Ink ink) {
    paint_disc(centre, 9, ink);
    paint(Text{centre, label, Ink::panel, 13, Face::bold, Align::centre});
}

bool is_hovered(const Rect& rect) {
    return ImGui::IsWindowHovered() && rect.holds({ImGui::GetMousePos().x, ImGui::GetMousePos().y});
}

bool is_clicked(const Rect& rect, const char* id) {
    ImGui::SetCursorScreenPos({rect.left, rect.top});
    const bool clicked = ImGui::InvisibleButton(id, {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)});
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    return clicked;
}

bool is_pressed(ImGuiKey key, bool repeats) {
    return key != ImGuiKey_None && !ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(key, repeats);
}

bool button(const Rect& rect, const std::string& label, bool is_lit, ImGuiKey key) {
    const bool clicked = is_clicked(rect, label.c_str());
    const bool hovered = ImGui::IsItemHovered();
    paint(Box{rect, is_lit ? Ink::button_lit : Ink::button, hovered ? Ink::faint : Ink::none, 6});
    paint(Text{rect.centre(), label, is_lit || hovered ? Ink::text : Ink::muted, body_size - 1, Face::sans,
               Align::centre});
    return clicked || is_pressed(key);
}

Scroller::Scroller(const char* id, const Rect& rect, float content_width) : content_width_(content_width) {
    ImGui::SetCursorScreenPos({rect.left, rect.top});
    ImGui::BeginChild(id, {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoBackground | (content_width > 0 ? ImGuiWindowFlags_HorizontalScrollbar : 0));
    origin = {ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y};
    width = rect.width();
    visible_top = ImGui::GetScrollY();
    visible_bottom = visible_top + rect.height();
}

Scroller::~Scroller() {
    ImGui::SetCursorScreenPos(vector_of(origin));
    ImGui::Dummy({content_width_, height});
    ImGui::EndChild();
}

void Scroller::reveal(float top, float bottom) const {
    if (top < visible_top) {
        ImGui::SetScrollY(top);
    } else if (bottom > visible_bottom) {
        ImGui::SetScrollY(std::min(top, bottom - (visible_bottom - visible_top)));
    }
}

void Column::paragraph(const std::string& text, Ink ink, float size, Face face) {
    for_each_line(text, size, face, right - left, [&](std::string_view line) {
        paint(Text{{left, y + size * line_spacing / 2}, std::string(line), ink, size, face});
        y += size * line_spacing;
    });
    if (!text.empty()) y += 5;
}

void Column::heading(const std::string& text) {
    y += 10;
    paragraph(text, Ink::muted, body_size - 1, Face::bold);
}

float Column::height_of(const std::string& text, float size, Face face) const {
    float height = 0;
    for_each_line(text, size, face, right - left, [&](std::string_view) { height += size * line_spacing; });
    return height;
}

}  // namespace structlab::viewer
