#include "viewer/layout/svg.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "analysis/report.h"
#include "base/text.h"
#include "base/words.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/text.h"

namespace structlab::viewer {
namespace {

using base::escaped;

constexpr float border = 12;
constexpr float tallest_excerpt = 900;
constexpr float array_height = 480;

std::string points_of(const auto& points) {
    std::string text;
    for (const Point point : points) text += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    return text;
}

std::string element_of(const Box& box, const Paints& paints) {
    std::string text;
    if (box.pattern != Pattern::solid) {
        std::string path;
        for (const auto& stroke : pattern_of(box)) path += "M" + points_of(stroke);
        text = fmt::format(R"(<path d="{}" stroke="{}" stroke-width="1.5"/>)", path, paints(box.fill));
        if (box.outline == Ink::none) return text;
    }
    text += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{}" fill="{}")",
                        box.rect.left, box.rect.top, box.rect.width(), box.rect.height(), box.rounding,
                        paints(box.pattern == Pattern::solid ? box.fill : Ink::none));
    if (box.outline != Ink::none)
        text += fmt::format(R"( stroke="{}" stroke-width="1.5"{})", paints(box.outline),
                            box.is_dashed ? R"( stroke-dasharray="5 4")" : "");
    return text + "/>";
}

// The patches of one shade of a heat map.
std::string element_of(std::span<const Box> patches, const Paints& paints) {
    std::string path;
    for (const Box& patch : patches) {
        const Rect& rect = patch.rect;
        path += fmt::format("M{:.0f} {:.0f}H{:.0f}V{:.0f}H{:.0f}z", rect.left, rect.top, rect.right, rect.bottom,
                            rect.left);
    }
    return fmt::format(R"(<path d="{}" fill="{}" shape-rendering="crispEdges"/>)", path, paints(patches[0].fill));
}

std::string element_of(const Arrow& arrow, const Paints& paints) {
    const ArrowShape shape = shape_of(arrow);
    const std::string paint = paints(arrow.ink);
    return fmt::format(
        R"(<g fill="{0}" opacity="{1}"><polyline points="{2}" fill="none" stroke="{0}" stroke-width="{3}" )"
        R"(stroke-dasharray="{4} {5}" stroke-linejoin="round"/><polygon points="{6}"/>)"
        R"(<circle cx="{7:.1f}" cy="{8:.1f}" r="{9}" fill="{10}" stroke="{0}"/></g>)",
        paint, shape.opacity, points_of(shape.line), shape.width, shape.dash, shape.gap, points_of(shape.head),
        shape.line[0].x, shape.line[0].y, shape.dot, shape.is_dot_hollow ? paints(Ink::card) : paint);
}

std::string element_of(const Text& text, const Paints& paints) {
    // Our sizes are those of a whole line. Common monospaced faces are all 0.6 em wide, so any of them fits.
    constexpr base::Words<Align, 3> anchors{{{Align::left, "start"}, {Align::centre, "middle"}, {Align::right, "end"}}};
    const bool is_mono = text.face == Face::mono;
    const float em = text.size * (is_mono ? mono_advance / 0.6F : 0.86F);
    return fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" font-size="{:.1f}" fill="{}" text-anchor="{}" font-family="{}"{}>{}{}</text>)",
        text.at.x, text.at.y + em * 0.34F, em, paints(text.ink), base::word_for(anchors, text.align),
        is_mono ? "Source Code Pro,monospace" : "Ubuntu,Arial,sans-serif",
        text.face == Face::bold ? R"( font-weight="600")" : "", escaped(text.text),
        text.whole.empty() ? "" : "<title>" + escaped(text.whole) + "</title>");
}

std::string drawn(const Scene& scene, const Paints& paints) {
    return fmt::format("{}\n", fmt::join(svg_elements(scene, paints), "\n"));
}

// The part of the picture between the moment's visible heights, with the panels' top at `y`.
std::string memory_at(const analysis::Analysis& run, const Picture& picture, const Moment& moment, const Paints& paints,
                      float y) {
    const Columns columns(picture, exported_width);
    const float height = moment.visible_bottom - moment.visible_top;
    return fmt::format(
        R"svg(<g transform="translate({0} {1})">{2}<svg y="{3}" width="{4}" height="{5}" viewBox="0 {6} {4} {5}">{7}</svg></g>)svg",
        border, y,
        drawn(draw_panels(picture, columns, height + sizes::header), paints) +
            drawn(draw_status(run.model, columns, moment.step), paints),
        sizes::header, exported_width, height, moment.visible_top, drawn(draw(run, picture, columns, moment), paints));
}

}  // namespace

Paints theme_paints(bool is_light) {
    return [is_light](Ink ink) {
        const std::uint32_t value = value_of(ink, is_light);
        if (ink == Ink::none) return std::string("none");
        if ((value & 0xFF) == 0xFF) return fmt::format("#{:06x}", value >> 8);
        return fmt::format("rgba({},{},{},{:.2f})", value >> 24, value >> 16 & 0xFF, value >> 8 & 0xFF,
                           (value & 0xFF) / 255.0);
    };
}

std::vector<std::string> svg_elements(const Scene& scene, const Paints& paints) {
    std::vector<std::string> elements;
    elements.reserve(scene.boxes.size() + scene.arrows.size() + scene.texts.size());
    for (auto box = scene.boxes.begin(); box != scene.boxes.end();) {
        const auto end = std::find_if(box, scene.boxes.end(), [&](const Box& other) {
            return other.fill != box->fill || other.fill < Ink::heat || other.rounding != 0;
        });
        elements.push_back(end == box ? element_of(*box, paints) : element_of(std::span(box, end), paints));
        box = std::max(end, box + 1);
    }
    for (const Arrow& arrow : scene.arrows) elements.push_back(element_of(arrow, paints));
    for (const Text& text : scene.texts) elements.push_back(element_of(text, paints));
    return elements;
}

std::string svg_document(const std::string& title, const std::string& description, const std::string& body, Point size,
                         const Paints& paints) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}">)"
        "\n<title>{2}</title>\n<desc>{3}</desc>\n"
        "<style>text[font-family^=Ubuntu] {{ font-size-adjust: ch-width .56; }}</style>"  // for a wider face than ours
        R"(<rect width="100%" height="100%" fill="{4}"/>)"
        "\n{5}</svg>\n",
        size.x, size.y, escaped(title), escaped(description), paints(Ink::backdrop), body);
}

std::string svg_of_step(RunView& view, bool is_light) {
    constexpr float size = 17;
    constexpr auto characters = static_cast<std::size_t>(exported_width / (size * mono_advance));
    const Paints paints = theme_paints(is_light);
    const std::vector<std::string> paragraphs = narration_of(view);
    Scene words;
    float y = border;
    for (const std::string& paragraph : paragraphs) {
        std::istringstream lines(analysis::wrapped(paragraph, characters, "", ""));
        for (std::string line; std::getline(lines, line); y += size + 5)
            words.texts.push_back({{border + 2, y + 10},
                                   line,
                                   Ink::text,
                                   size,
                                   &paragraph == paragraphs.data() ? Face::bold : Face::sans});
    }
    std::string body = drawn(words, paints);
    if (view.step_count() > 0) {
        body += drawn(view.timeline.draw({border + 40, y + 6, border + exported_width - 40, 0}, view.step), paints);
        y += Timeline::height + 6;
    }
    if (view.array) {
        body += fmt::format(R"svg(<g transform="translate({} {})">{}</g>)svg", border, y + 8,
                            drawn(view.array->scene({exported_width, array_height}), paints));
        y += array_height + 8;
    } else if (view.step_count() > 0) {
        Moment moment = view.moment();
        moment.visible_bottom = view.picture.height + 8;
        body += memory_at(*view.run, view.picture, moment, paints, y + 8);
        y += moment.visible_bottom + sizes::header + 8;
    }
    return svg_document(paragraphs.front(), view.array ? view.array->summary() : memory_in_words(view), body,
                        {exported_width + 2 * border, y + border}, paints);
}

std::string svg_of_scene(const Scene& scene, Point size, const std::string& title, const std::string& description,
                         bool is_light) {
    const Paints paints = theme_paints(is_light);
    return svg_document(title, description, drawn(scene, paints), size, paints);
}

std::string picture_of_mistake(const analysis::Analysis& run, const analysis::Finding& finding) {
    if (finding.step >= run.model.steps.size()) return {};
    const Picture picture = lay_out_still(run, finding, tallest_excerpt);
    if (picture.cards.empty()) return {};
    Moment moment{
        .step = finding.step, .finding = &finding, .visible_bottom = std::min(picture.height + 8, tallest_excerpt)};
    const auto span = span_of_interest(run, picture, moment);
    moment.visible_top = span ? std::max(span->second - moment.visible_bottom, 0.0F) : 0;
    moment.visible_bottom += moment.visible_top;
    const Paints paints = theme_paints(true);
    return svg_document(
        finding.message, analysis::text_picture(run, finding), memory_at(run, picture, moment, paints, border),
        {exported_width + 2 * border, moment.visible_bottom - moment.visible_top + sizes::header + 2 * border}, paints);
}

}  // namespace structlab::viewer
