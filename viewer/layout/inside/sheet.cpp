#include "viewer/layout/inside/sheet.h"

#include <sstream>

#include "analysis/report.h"

namespace structlab::viewer {
namespace {

// Of ordinary sentences, over that of as many monospaced characters, with something to spare.
float share_of_mono(Face face) { return face == Face::mono ? 1 : face == Face::bold ? 0.94F : 0.88F; }

}  // namespace

void Sheet::panel(const Rect& rect, const std::string& title, Ink ink) {
    boxes.push_back({rect, Ink::panel, Ink::none, 6});
    if (title.empty()) return;
    boxes.push_back({{rect.left, rect.top, rect.right, rect.top + 4}, ink, Ink::none, 2});
    texts.push_back({{rect.left + padding + 2, rect.top + 20}, title, ink, 16, Face::bold});
}

float Sheet::write(Point at, const std::string& text, Ink ink, float size, Face face, float width, Align align) {
    const std::string shown = fit_mono(text, size * share_of_mono(face), width);
    if (!shown.empty()) texts.push_back({at, shown, ink, size, face, align, shown == text ? "" : text});
    return mono_width(shown, size * share_of_mono(face));
}

void Sheet::paragraph(Rect& room, const std::string& text, Ink ink, float size, Face face) {
    const float height = size + 3;
    const auto characters =
        static_cast<std::size_t>(std::max(room.width() / (size * mono_advance * share_of_mono(face)), 8.0F));
    std::istringstream lines(analysis::wrapped(text, characters, "", ""));
    for (std::string line; room.height() >= height && std::getline(lines, line);) {
        const bool is_cut = room.height() < 2 * height && lines.peek() != EOF;
        texts.push_back({{room.left, room.top + height / 2},
                         is_cut ? line + " …" : line,
                         ink,
                         size,
                         face,
                         Align::left,
                         is_cut ? text : ""});
        room.top += height;
    }
    room.top += 2;
}

void Sheet::badge(Point centre, const std::string& label, Ink ink) {
    boxes.push_back({{centre.x - 9, centre.y - 9, centre.x + 9, centre.y + 9}, ink, Ink::none, 9});
    texts.push_back({centre, label, Ink::panel, 13, Face::bold, Align::centre});
}

void Sheet::button(const Rect& rect, const std::string& label, const std::string& tip,
                   std::function<void(InsideView&)> press) {
    if (!has_controls) return;
    boxes.push_back({rect, Ink::button, Ink::none, 5});
    texts.push_back({rect.centre(), label, Ink::text, 15, Face::sans, Align::centre});
    targets.push_back(
        {rect, [action = std::move(press)](InsideView& view, Click) { action(view); }, [tip](Point) { return tip; }});
}

Ink ink_of_thread(const InsideView& view, bool is_second) {
    if (is_second) return Ink::caution;
    return view.is_at_finding() && view.finding->is_mistake() ? Ink::alarm : Ink::host;
}

}  // namespace structlab::viewer
