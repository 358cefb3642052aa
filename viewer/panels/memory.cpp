// Host and device memory, side by side; or the compiler's words, for a program that never ran.
#include <fmt/format.h>

#include <utility>

#include "analysis/shape.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float header_height = 34;
constexpr float strip_height = 30;
constexpr std::uint64_t most_hex_bytes = 16;

void draw_compiler_output(const RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    paint(Box{{rect.left, rect.top, rect.right, rect.top + 4}, Ink::alarm, Ink::none, 2});
    Scroller scroller("compiler", rect.inset(0, 8));
    Column column{scroller.origin.x + 20, scroller.origin.x + scroller.width - 24, scroller.origin.y + 8};
    column.paragraph("THE COMPILER", Ink::alarm, body_size, Face::bold);
    column.paragraph("This program never ran, so there is no memory to show. These are nvcc's own words.", Ink::muted);
    column.y += 8;
    column.paragraph(view.run->trace.compiler_output.substr(0, 20000), Ink::text, body_size, Face::mono);
    scroller.height = column.y - scroller.origin.y;
}

std::string describe(const analysis::Model& model, const Part& part, analysis::Time time) {
    const analysis::Path path = analysis::path_of(model, part.place, part.size);
    const bool is_whole = part.size == part.place.object->size();
    std::string text =
        fmt::format("{}: {}, {}", path.text,
                    is_whole ? analysis::type_name_of(model, *part.place.object) : model.type(path.type).name,
                    analysis::size_in_words(part.size));
    if (!is_whole || !model.type(path.type).has_fields()) {
        const analysis::Shown shown = analysis::show_scalar(model, part.place, path.type, time, path.field);
        if (shown.state == analysis::Shown::State::unwritten) text += ", never written";
        if (shown.state == analysis::Shown::State::known && !model.type(path.type).has_fields())
            text += " = " + shown.text;
    }
    return text;
}

void draw_hex_strip(const RunView& view, const Part& part, const Rect& rect) {
    const analysis::Model& model = view.run->model;
    const analysis::Time time = model.steps[view.step].end;
    std::string bytes;
    for (std::uint64_t index = 0; index < std::min(part.size, most_hex_bytes); ++index) {
        const analysis::Value value = model.read({part.place.object, part.place.offset + index}, 1, time);
        bytes += value.is_known() ? fmt::format(" {:02x}", value.bits) : " ??";
    }
    paint(Box{rect, Ink::card, Ink::none, 6});
    const std::string hex = fmt::format("{:#x} │{}{}", part.place.object->birth->address + part.place.offset, bytes,
                                        part.size > most_hex_bytes ? " …" : "");
    const float taken =
        paint(Text{{rect.right - 12, rect.centre().y}, hex, Ink::text, body_size - 1, Face::mono, Align::right});
    paint(Text{{rect.left + 12, rect.centre().y},
               fit_mono(analysis::path_of(model, part.place, part.size).text, body_size, rect.width() - taken - 36),
               Ink::text,
               body_size});
}

void pick(RunView& view, const Scene& scene, Point origin) {
    const Part* under = nullptr;
    for (const Part& part : scene.parts) {
        if (is_hovered({part.rect.left + origin.x, part.rect.top + origin.y, part.rect.right + origin.x,
                        part.rect.bottom + origin.y}))
            under = &part;
    }
    if (under != nullptr) {
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {8, 6});
        ImGui::SetTooltip("%s", describe(view.run->model, *under, view.run->model.steps[view.step].end).c_str());
        ImGui::PopStyleVar();
    }
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered()) {
        view.selected = under != nullptr ? std::optional(*under) : std::nullopt;
    }
    if (is_pressed(ImGuiKey_Escape)) view.selected.reset();
}

}  // namespace

void draw_memory(RunView& view, const Rect& rect) {
    if (view.step_count() == 0) return draw_compiler_output(view, rect);
    Rect area = rect;
    if (view.selected) {
        area.bottom -= strip_height + 4;
        draw_hex_strip(view, *view.selected, {rect.left, area.bottom + 4, rect.right, rect.bottom});
    }
    const Columns columns(area.width());
    for (const std::size_t side : {0, 1}) {
        const Rect panel{area.left + columns.panels[side].left, area.top, area.left + columns.panels[side].right,
                         area.bottom};
        const Ink ink = side == 0 ? Ink::host : Ink::device;
        paint(Box{panel, Ink::panel, Ink::none, 6});
        paint(Box{{panel.left, panel.top, panel.right, panel.top + 4}, ink, Ink::none, 2});
        paint(Text{{panel.left + 14, panel.top + 22}, side == 0 ? "HOST" : "DEVICE", ink, body_size, Face::bold});
    }
    if (view.picture.left_out > 0) {
        paint(Text{{area.right - 14, area.top + 22},
                   fmt::format("{} more objects are not drawn", view.picture.left_out),
                   Ink::caution,
                   body_size - 2,
                   Face::sans,
                   Align::right});
    }
    Scroller scroller("memory", {area.left, area.top + header_height, area.right, area.bottom - 4});
    scroller.height = view.picture.height;
    const bool shows_finding = view.shows_finding();
    const Moment moment{view.step, shows_finding ? view.finding() : nullptr,
                        view.selected ? view.selected->place : analysis::Place{}, scroller.visible_top,
                        scroller.visible_bottom};
    if (std::exchange(view.reveal_in_memory, false)) {
        if (const auto span = span_of_interest(*view.run, view.picture, moment))
            scroller.reveal(span->first, span->second);
    }
    const float keyed =
        static_cast<float>(int{is_pressed(ImGuiKey_DownArrow, true)} - int{is_pressed(ImGuiKey_UpArrow, true)});
    if (keyed != 0) ImGui::SetScrollY(scroller.visible_top + 60 * keyed);
    const Scene scene = draw(*view.run, view.picture, columns, moment);
    paint(scene, scroller.origin);
    pick(view, scene, scroller.origin);
}

}  // namespace structlab::viewer
