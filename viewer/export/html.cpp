#include "viewer/export/html.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

#include "analysis/shape.h"
#include "analysis/steps.h"
#include "base/error.h"
#include "base/text.h"
#include "viewer/export/page_arrays.h"
#include "viewer/layout/details.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/svg.h"
#include "viewer/layout/text.h"
#include "viewer/layout/tokens.h"

namespace structlab::viewer {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_rows_drawn = 1'000'000;
constexpr std::size_t most_steps_with_whole_loops = 400;
constexpr trace::StepIndex steps_at_a_loops_end = 8;
constexpr float timeline_width = 1000;
constexpr std::uint64_t most_hex_bytes = 32;
constexpr std::string_view page =
#include "page.inc"
    ;

const std::string& name_of(Ink ink) { return shades_of(ink).name; }
std::string variable_for(Ink ink) { return ink == Ink::none ? "none" : fmt::format("var(--{})", name_of(ink)); }
Json json_of(trace::Line line) { return {line.file, line.line}; }

// Most of one step's drawing is the step before's, so each piece is stored once, and a step lists runs of them.
class Pieces {
public:
    Json runs_of(const std::vector<std::string>& wanted) {
        std::vector<std::size_t> runs;
        for (const std::string& piece : wanted) {
            const auto [entry, is_new] = indices_.try_emplace(piece, all.size());
            if (is_new) all.push_back(piece);
            if (runs.empty() || runs.back() != entry->second) runs.insert(runs.end(), 2, entry->second);
            ++runs.back();
        }
        return runs;
    }

    std::vector<std::string> all;

private:
    std::unordered_map<std::string, std::size_t> indices_;
};

// An invisible shape that the mouse and the keyboard can pick.
std::string element_of(const RunView& view, const Part& part) {
    const analysis::Model& model = view.run->model;
    const Details details = details_of(model, part, view.time());
    std::string bytes;
    for (std::uint64_t index = 0; index < std::min(part.size, most_hex_bytes); ++index)
        bytes += byte_in_hex(model, {part.place.object, part.place.offset + index}, view.time()) + " ";
    const auto key = [](analysis::Place place) {
        return place ? fmt::format("{}+{}", place.object->index, place.offset) : "";
    };
    return fmt::format(
        R"(<rect class="part" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="3" data-place="{}" data-size="{}" data-target="{}" )"
        R"(data-bytes="{}{}" data-declared="{}:{}" data-written="{}:{}"><title>{}</title></rect>)",
        part.rect.left, part.rect.top, part.rect.width(), part.rect.height(), key(part.place), part.size,
        key(details.target), bytes, part.size > most_hex_bytes ? "…" : "", details.declared.file, details.declared.line,
        details.written.file, details.written.line, base::escaped(details.summary));
}

Json step_of(const RunView& view, Pieces& pieces, std::set<const analysis::Object*>& drawn) {
    const Columns columns(view.picture, exported_width);
    const Scene scene = draw(*view.run, view.picture, columns, view.moment());
    std::vector<std::uint32_t> objects;
    for (const DrawnCard& card : scene.cards) {
        objects.push_back(card.object->index);
        drawn.insert(card.object);
    }
    std::vector<std::string> elements = svg_elements(scene, variable_for);
    for (const Flight& flight : scene.flights) {
        elements.push_back(fmt::format(R"(<g class="flight" style="--x:{:.0f}px;--y:{:.0f}px">)",
                                       flight.from.x - flight.to.left, flight.from.y - flight.to.top));
        for (const std::string& element : svg_elements(cargo_of(scene, flight), variable_for))
            elements.back() += element;
        elements.back() += "</g>";
    }
    for (const Part& part : scene.parts) elements.push_back(element_of(view, part));
    std::vector<std::string> lines;
    std::istringstream words(memory_in_words(view));
    for (std::string line; std::getline(words, line);) lines.push_back(line + "\n");
    Moment seen = view.moment();
    seen.visible_bottom = 500;
    return {{"number", view.step},
            {"place", view.timeline.place_of(view.step)},
            {"call", view.step > 0 && view.timeline.next_call(view.step - 1, true) == view.step},
            {"loop", view.timeline.loop_at(view.step) != nullptr},
            {"height", view.picture.height + 4},
            {"objects", objects},
            {"label", analysis::step_label(view.run->model, view.step)},
            {"at", json_of(view.run->model.steps[view.step]->at)},
            {"says", narration_of(view)},
            {"finding", view.shows_finding() ? Json(view.finding_index) : Json()},
            {"news", span_of_interest(*view.run, view.picture, seen).value_or(std::pair(0.0F, 0.0F)).first},
            {"drawing", pieces.runs_of(elements)},
            {"status", pieces.runs_of(svg_elements(draw_status(view.run->model, columns, view.step), variable_for))},
            {"words", pieces.runs_of(lines)}};
}

Json sources_of(const analysis::Analysis& run) {
    Json sources = Json::array();
    for (std::uint32_t file = 0; file < run.trace.sources.size(); ++file) {
        Json lines = Json::array();
        for (const std::string_view line : run.source.lines(file)) {
            Json& tokens = lines.emplace_back(Json::array());
            for (const Token& token : tokens_of(line)) tokens.push_back(Json::array({token.text, name_of(token.ink)}));
        }
        sources.push_back({{"name", std::filesystem::path(run.trace.sources[file].name).filename()}, {"lines", lines}});
    }
    return sources;
}

Json findings_of(const analysis::Analysis& run) {
    Json findings = Json::array();
    for (const analysis::Finding& finding : run.findings) {
        Json beats = Json::array();
        for (const analysis::Beat& beat : finding.story)
            beats.push_back({{"at", json_of(beat.at)}, {"ink", name_of(ink_of(finding, beat))}});
        if (beats.empty()) beats.push_back({{"at", json_of(finding.cause)}, {"ink", name_of(ink_of(finding))}});
        findings.push_back({{"step", finding.step},
                            {"message", finding.message},
                            {"ink", name_of(ink_of(finding))},
                            {"beats", beats}});
    }
    return findings;
}

// In a long run, a loop keeps only the steps at its two ends.
std::vector<trace::StepIndex> steps_for_page(const RunView& view) {
    std::vector<trace::StepIndex> steps;
    for (trace::StepIndex step = 0; step < view.step_count(); ++step) {
        const Timeline::Loop* loop =
            view.step_count() > most_steps_with_whole_loops ? view.timeline.loop_at(step) : nullptr;
        if (loop == nullptr || step < loop->first + steps_at_a_loops_end || step + steps_at_a_loops_end > loop->last ||
            step == view.step || step == view.key_step)
            steps.push_back(step);
    }
    return steps;
}

void refuse_if_too_large(RunView& view, const std::vector<trace::StepIndex>& steps) {
    std::size_t rows = 0;
    for (const trace::StepIndex step : steps) {
        view.go_to(step);
        rows += 20;  // what a step costs by itself
        for (const Card& card : view.picture.cards) rows += 1 + card.rows.size();
        if (rows > most_rows_drawn)
            throw base::Error(
                fmt::format("this run is too large for one page: its {} steps have more than {} rows in all. "
                            "{}xport one step as .svg or .txt.",
                            steps.size(), most_rows_drawn, view.wishes.shows_all ? "Leave out --all, or e" : "E"));
    }
}

// The object that the page opens on, and for an array the place in it.
Json opening_of(const RunView& view) {
    if (!view.selected) return {};
    Json opening{{"object", view.selected->place.object->index}};
    if (!view.array) return opening;
    opening["index"] = view.array->array().index_at(view.selected->place.offset);
    opening["columns"] = view.array->columns();
    return opening;
}

}  // namespace

std::string html_of_run(RunView view, const std::string& title, bool is_light) {
    const std::vector<trace::StepIndex> steps = steps_for_page(view);
    const trace::StepIndex start = view.step;
    const trace::Trace& recorded = view.run->trace;
    Json data{{"title", title},
              {"light", is_light},
              {"start", view.step},
              {"key", view.key_step},
              {"says", narration_of(view)},
              {"sources", sources_of(*view.run)},
              {"findings", findings_of(*view.run)},
              {"output", recorded.standard_output + recorded.standard_error},
              {"compiler", recorded.compiler_output},
              {"width", exported_width},
              {"header", sizes::header},
              {"last", view.step_count() - std::min<std::size_t>(view.step_count(), 1)},
              {"opening", opening_of(view)},
              {"names", Json::array()},
              {"steps", Json::array()}};
    for (const Shades& shades : palette())
        data["inks"][shades.name] = Json::array({theme_paints(false)(shades.ink), theme_paints(true)(shades.ink)});
    Pieces pieces;
    std::set<const analysis::Object*> drawn;
    const std::optional<Array> opened = view.array ? std::optional(view.array->array()) : std::nullopt;
    if (view.selected) drawn.insert(view.selected->place.object);
    view.close_array();
    const std::optional<Part> selected = std::exchange(view.selected, std::nullopt);
    refuse_if_too_large(view, steps);
    view.finding_index = 0;
    float tallest = 0;
    for (const trace::StepIndex step : steps) {
        view.selected = step == start ? selected : std::nullopt;
        view.go_to(step);
        view.selected.reset();
        data["steps"].push_back(step_of(view, pieces, drawn));
        tallest = std::max(tallest, view.picture.height);
    }
    const analysis::Model& model = view.run->model;
    for (const analysis::Object& object : model.objects) {
        if (drawn.contains(&object)) data["names"].push_back(Json::array({analysis::title_of(object), object.index}));
    }
    data["arrays"] = arrays_for_page(model, view.timeline, drawn, steps, start, opened ? &*opened : nullptr);
    data["panels"] =
        svg_elements(draw_panels({}, Columns({}, exported_width), tallest + sizes::header + 4), variable_for);
    if (!steps.empty())
        data["timeline"] =
            svg_elements(view.timeline.draw({0, 0, timeline_width, Timeline::height}, std::nullopt), variable_for);
    data["pieces"] = std::move(pieces.all);
    constexpr std::string_view slot = "RUN_DATA";
    std::string text(page.substr(0, page.find(slot)));
    // With no `<` in it, nothing in the data can end its script element.
    for (const char character : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
        character == '<' ? text.append("\\u003c") : text.append(1, character);
    }
    return text.append(page.substr(page.find(slot) + slot.size()));
}

}  // namespace structlab::viewer
