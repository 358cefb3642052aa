// The selected part in words, and its bytes among their neighbours.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/layout/details.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float strip_inset = 12;
constexpr float byte_width = 23;
constexpr float bytes_height = 28;
constexpr float address_width = 132;
constexpr std::size_t longest_summary = 600;

std::string summary_of(const RunView& view) {
    return details_of(view.run->model, view.selected.value_or(Part{}), view.time()).summary.substr(0, longest_summary);
}

}  // namespace

float hex_strip_height(const RunView& view, float width) {
    return Column{strip_inset, width - strip_inset, 0}.height_of(summary_of(view), body_size, Face::mono) +
           bytes_height + 8;
}

void draw_hex_strip(RunView& view, const Rect& rect) {
    if (!view.selected) return;
    const Part part = *view.selected;
    const analysis::Object& object = *part.place.object;
    paint(Box{rect, Ink::panel, Ink::rule, 6});
    Column{rect.left + strip_inset, rect.right - strip_inset, rect.top + 5}.paragraph(summary_of(view), Ink::text,
                                                                                      body_size, Face::mono);
    const auto room =
        static_cast<std::uint64_t>(std::max((rect.width() - 2 * strip_inset - address_width - 14) / byte_width, 4.0F));
    const std::uint64_t before = std::min(part.place.offset, (room - std::min(room, part.size)) / 2 / 4 * 4);
    const std::uint64_t first = part.place.offset - before;
    const float y = rect.bottom - bytes_height / 2 - 2;
    paint(
        Text{{rect.left + strip_inset, y}, fmt::format("{:#x}", object.birth->address + first), Ink::faint, body_size});
    float x = rect.left + strip_inset + address_width;
    for (std::uint64_t offset = first; offset - first < room && offset < object.size(); ++offset) {
        const Rect cell{x, y - 10, x + byte_width, y + 10};
        const bool is_selected = offset - part.place.offset < part.size;
        if (is_selected) paint(Box{cell, Ink::button_lit});
        if (is_selected) paint(Box{{cell.left, cell.bottom - 1, cell.right, cell.bottom + 1}, Ink::text});
        paint(Text{cell.centre(), byte_in_hex(view.run->model, {&object, offset}, view.time()),
                   is_selected ? Ink::text : Ink::faint, body_size, Face::mono, Align::centre});
        if (is_clicked(cell, fmt::format("byte {}", offset).c_str())) view.select({&object, offset});
        x += byte_width;
    }
    if (first + room < object.size()) paint(Text{{x + 4, y}, "…", Ink::faint, body_size});
}

}  // namespace structlab::viewer
