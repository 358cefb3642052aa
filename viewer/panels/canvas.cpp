#include "viewer/panels/canvas.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <filesystem>

#include "base/error.h"

namespace structlab::viewer {
namespace {

constexpr float line_spacing = 1.3F;

std::array<ImFont*, 3> fonts{};
bool hears_keys = true;
bool hears_commands = true;

ImFont* font_of(Face face) { return fonts[static_cast<std::size_t>(face)]; }
ImVec2 vector_of(Point point) { return {point.x, point.y}; }
ImDrawList& list() { return *ImGui::GetWindowDrawList(); }

ImFont* add_font(const std::filesystem::path& path, bool fills_gaps) {
    if (!std::filesystem::exists(path)) throw base::Error("the font " + path.string() + " is missing");
    ImFontConfig config;
    config.MergeMode = fills_gaps;
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str(), body_size, &config);
}

void paint_dashes(const std::vector<ImVec2>& points, ImU32 colour, float width, float dash, float gap) {
    const float period = dash + gap;
    const float top = list().GetClipRectMin().y;
    const float bottom = list().GetClipRectMax().y;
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
            if (start + dash > 0 && at(start).y > top - dash && at(start).y < bottom + dash)
                list().AddLine(at(start), at(start + dash), colour, width);
        }
        travelled += length;
    }
}

void paint_arrow(const Arrow& arrow, const Placing& placing) {
    const ArrowShape shape = shape_of(arrow);
    std::vector<ImVec2> points;
    points.reserve(shape.line.size());
    for (const Point point : shape.line) {
        const ImVec2 next = vector_of(placing.of(point));
        // A stroke goes astray at a segment with no length.
        if (points.empty() || std::hypot(next.x - points.back().x, next.y - points.back().y) > 0.2F)
            points.push_back(next);
    }
    const ImU32 colour = ImGui::GetColorU32(colour_of(arrow.ink), shape.opacity);
    if (shape.dash > 0) {
        paint_dashes(points, colour, shape.width * placing.scale, shape.dash, shape.gap);
    } else {
        for (const ImVec2 point : points) list().PathLineTo(point);
        list().PathStroke(colour, shape.width * placing.scale);
    }
    list().AddCircleFilled(points.front(), shape.dot * placing.scale, colour);
    if (shape.is_dot_hollow)
        list().AddCircleFilled(points.front(), shape.dot * placing.scale - 1.3F, colour_of(Ink::card));
    list().AddTriangleFilled(vector_of(placing.of(shape.head[0])), vector_of(placing.of(shape.head[1])),
                             vector_of(placing.of(shape.head[2])), colour);
}

// Calls visit(line) for each line of the text, wrapped to the width.
template <class Visit>
void for_each_line(const std::string& text, float size, Face face, float width, Visit visit) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view unbroken = rest.substr(0, rest.find('\n'));
        const char* end = font_of(face)->CalcWordWrapPosition(size, unbroken.begin(), unbroken.end(), width);
        auto length = static_cast<std::size_t>(end - rest.begin());
        // Dear ImGui also breaks after the dot of `a.b`.
        if (const std::size_t space = unbroken.rfind(' ', length);
            end != unbroken.end() && space != std::string_view::npos && space > length / 2)
            length = space;
        visit(rest.substr(0, length));
        rest.remove_prefix(std::max<std::size_t>(length, rest[0] == '\n' ? 0 : 1));
        if (rest.starts_with('\n') || rest.starts_with(' ')) rest.remove_prefix(1);
    }
}

}  // namespace

void load_fonts(const std::filesystem::path& folder) {
    const std::filesystem::path mono = folder / "SourceCodePro-Regular.ttf";
    fonts[static_cast<std::size_t>(Face::sans)] = add_font(folder / "Ubuntu-R.ttf", false);
    add_font(mono, true);  // for arrows and ticks
    fonts[static_cast<std::size_t>(Face::bold)] = add_font(folder / "Ubuntu-M.ttf", false);
    add_font(mono, true);
    fonts[static_cast<std::size_t>(Face::mono)] = add_font(mono, false);
}

void push_font(Face face, float size) { ImGui::PushFont(font_of(face), size); }

void paint(const Box& box, const Placing& placing) {
    const Rect rect = placing.of(box.rect);
    const ImVec2 low(std::round(rect.left), std::round(rect.top));
    const ImVec2 high(std::max(std::round(rect.right), low.x + 1), std::max(std::round(rect.bottom), low.y + 1));
    if (high.y < list().GetClipRectMin().y || low.y > list().GetClipRectMax().y) return;
    if (box.pattern != Pattern::solid) {
        for (const auto& [from, to] : pattern_of(box))
            list().AddLine(vector_of(placing.of(from)), vector_of(placing.of(to)), colour_of(box.fill), 1.5F);
    } else if (box.fill != Ink::none) {
        list().AddRectFilled(low, high, colour_of(box.fill), box.rounding);
    }
    if (box.outline == Ink::none) return;
    if (box.is_dashed) {
        paint_dashes({low, {high.x - 1, low.y}, {high.x - 1, high.y - 1}, {low.x, high.y - 1}, low},
                     colour_of(box.outline), 1.5F, 5, 4);
    } else {
        list().AddRect(low, high, colour_of(box.outline), box.rounding, 1.5F);
    }
}

float width_of(const std::string& text, float size, Face face) {
    return font_of(face)->CalcTextSizeA(size, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

std::string fitted(std::string text, float size, Face face, float width) {
    if (width_of(text, size, face) <= width) return text;
    const char* end = nullptr;
    font_of(face)->CalcTextSizeA(size, std::max(width - size, 0.0F), 0, text.data(), text.data() + text.size(), &end);
    text.resize(static_cast<std::size_t>(end - text.data()));
    return text + "…";
}

float paint(const Text& text, const Placing& placing) {
    const float size = text.size * placing.scale;
    const float width = width_of(text.text, size, text.face);
    const Point anchor = placing.of(text.at);
    const ImVec2 at(std::round(anchor.x - width * static_cast<float>(text.align) / 2), std::round(anchor.y - size / 2));
    list().AddText(font_of(text.face), size, at, colour_of(text.ink), text.text.data(),
                   text.text.data() + text.text.size());
    return width;
}

void paint(const Scene& scene, const Placing& placing) {
    for (const Box& box : scene.boxes) paint(box, placing);
    for (const Arrow& arrow : scene.arrows) paint_arrow(arrow, placing);
    for (const Text& text : scene.texts) paint(text, placing);
}

void show_tooltip(const std::string& text) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {8, 6});
    if (ImGui::BeginTooltip()) {
        ImGui::PushTextWrapPos(620);
        ImGui::TextUnformatted(text.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    ImGui::PopStyleVar();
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

bool is_pressed(ImGuiKeyChord chord, bool repeats) {
    const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
    // Some keyboards need Shift for their digits.
    const ImGuiKeyChord ignored = key >= ImGuiKey_0 && key <= ImGuiKey_9 ? ImGuiMod_Shift : ImGuiMod_None;
    if (!hears_keys || key == ImGuiKey_None || (ImGui::GetIO().KeyMods & ~ignored) != (chord & ImGuiMod_Mask_))
        return false;
    return ImGui::IsKeyPressed(key, repeats) ||
           (key == ImGuiKey_Enter && ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, repeats));
}

bool is_command(ImGuiKey key) {
    return hears_commands && ImGui::GetIO().KeyMods == ImGuiMod_Ctrl && ImGui::IsKeyPressed(key, false);
}

void listen_to_keys(bool listens, bool is_typing) {
    hears_keys = listens && !is_typing;
    hears_commands = listens;
}

bool ButtonRow::add(const std::string& label, bool is_lit, ImGuiKeyChord key) {
    const Rect rect{right - width_of(label, body_size - 1, Face::sans) - 18, top, right, top + height};
    right = rect.left - 4;
    return button(rect, label, is_lit, key);
}

bool button(const Rect& rect, const std::string& label, bool is_lit, ImGuiKeyChord key) {
    const bool clicked = is_clicked(rect, label.c_str());
    const bool hovered = ImGui::IsItemHovered();
    paint(Box{rect, is_lit ? Ink::button_lit : Ink::button, hovered ? Ink::faint : Ink::none, 6});
    paint(Text{rect.centre(), label, is_lit || hovered ? Ink::text : Ink::muted, body_size - 1, Face::sans,
               Align::centre});
    return clicked || is_pressed(key);
}

Scroller::Scroller(const char* id, const Rect& rect, ImGuiKeyChord modifiers, float content_width)
    : content_width_(content_width) {
    ImGui::SetCursorScreenPos({rect.left, rect.top});
    ImGui::BeginChild(id, {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav |
                          (content_width > 0 ? ImGuiWindowFlags_HorizontalScrollbar : 0));
    origin = {ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y};
    width = rect.width();
    visible_top = ImGui::GetScrollY();
    visible_bottom = visible_top + rect.height();
    const auto travel = [&](ImGuiKeyChord back, ImGuiKeyChord on) {
        return static_cast<float>(int{is_pressed(on, true)} - int{is_pressed(back, true)});
    };
    if (const float down = travel(modifiers | ImGuiKey_PageUp, modifiers | ImGuiKey_PageDown); down != 0)
        ImGui::SetScrollY(std::max(visible_top + down * rect.height() * 0.6F, 0.0F));
}

Scroller::~Scroller() {
    ImGui::SetCursorScreenPos(vector_of(origin));
    ImGui::Dummy({content_width_, height});
    ImGui::EndChild();
}

void Scroller::reveal(float top, float bottom) const {
    if (top < visible_top) {
        ImGui::SetScrollY(std::max(top, 0.0F));
    } else if (bottom > visible_bottom) {
        ImGui::SetScrollY(std::min(top, bottom - (visible_bottom - visible_top)));
    }
}

void Column::paragraph(const std::string& text, Ink ink, float size, Face face) {
    for_each_line(text, size, face, right - left, [&](std::string_view line) {
        if (!only_measures) paint(Text{{left, y + size * line_spacing / 2}, std::string(line), ink, size, face});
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
