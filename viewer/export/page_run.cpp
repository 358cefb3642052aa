#include "viewer/export/page_run.h"

#include <fmt/format.h>

#include "analysis/shape.h"
#include "analysis/steps.h"
#include "base/text.h"
#include "viewer/export/page_arrays.h"
#include "viewer/insides.h"
#include "viewer/layout/details.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/stacked.h"
#include "viewer/layout/text.h"

namespace structlab::viewer {
namespace {

using trace::StepIndex;

constexpr float wide_page = 780;
constexpr float narrow_page = 360;
// Of a taller picture, a step has only the part around its news, unless the page opens on it.
constexpr float tallest_part = 2400;
// The heights in which the page looks for all of a step's news, and for the heart of it.
constexpr std::array heights_of_news{420.0F, 170.0F};
constexpr std::array timeline_widths{280.0F, 560.0F, 900.0F};

constexpr std::size_t most_steps_with_whole_loops = 400;
constexpr StepIndex steps_at_a_loops_end = 8;
constexpr std::size_t most_page_steps = 1500;
constexpr std::size_t fewest_page_steps = 60;
constexpr std::size_t most_cards_in_all_steps = 100'000;
constexpr std::size_t most_lines_of_words = 400;
constexpr std::size_t longest_page_output = 100'000;
constexpr std::uint64_t most_hex_bytes = 32;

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
        R"(data-bytes="{}{}" data-declared="{}" data-written="{}"><title>{}</title></rect>)",
        part.rect.left, part.rect.top, part.rect.width(), part.rect.height(), key(part.place), part.size,
        key(details.target), bytes, part.size > most_hex_bytes ? "…" : "", key_of(details.declared),
        key_of(details.written), base::escaped(details.summary));
}

class StepWriter {
public:
    explicit StepWriter(const RunView& view) : view_(view), start_(view.step) {}

    Pieces pieces;
    std::set<const analysis::Object*> drawn;

    // The one that the view is at.
    Json step() {
        const analysis::Model& model = view_.run->model;
        const StepIndex step = view_.step;
        const std::optional<analysis::NumberedLaunch> launch = launch_to_enter(view_);
        objects_.clear();
        Json made{{"number", step},
                  {"place", view_.timeline.place_of(step)},
                  {"call", step > 0 && view_.timeline.next_call(step - 1, true) == step},
                  {"loop", view_.timeline.loop_at(step) != nullptr},
                  {"label", analysis::step_label(model, step)},
                  {"at", key_of(model.steps[step]->at)},
                  {"headline", view_.headline},
                  {"caption", view_.caption_at(step)},
                  {"finding", view_.shows_finding() ? Json(view_.finding_index) : Json()},
                  {"walk", view_.is_at_finding() ? view_.walk_in_words() : ""},
                  {"launch", launch ? launch->number : 0},
                  {"words", pieces.runs_of_lines(words())}};
        const Columns columns(view_.picture, wide_page);
        Json& wide = made["wide"] = drawing_of(view_.picture, columns, [&](float bottom) {
            Scene panels = draw_panels({}, columns, bottom + sizes::header);
            for (Box& box : panels.boxes) box.rect = box.rect.moved({0, -sizes::header});
            return Scene{.boxes = panels.boxes};
        });
        std::vector<std::string> heading = page_elements(draw_panels(view_.picture, columns, 2 * sizes::header));
        std::ranges::move(page_elements(draw_status(model, columns, step)), std::back_inserter(heading));
        wide["heading"] = pieces.runs_of(heading);
        const Stacked stacked(model, view_.picture, view_.moment());
        made["narrow"] = drawing_of(stacked.picture, stacked.columns(narrow_page), [&](float bottom) {
            return stacked.draw_behind(model, step, narrow_page, bottom);
        });
        made["objects"] = objects_;
        return made;
    }

private:
    [[nodiscard]] std::string words() const {
        std::string text = memory_in_words(view_);
        std::size_t lines = 0;
        const auto end = std::ranges::find_if(
            text, [&](char character) { return character == '\n' && ++lines == most_lines_of_words; });
        if (view_.step == start_ || end == text.end()) return text;
        return fmt::format("{}\n… Export with --step {} for the rest.\n", std::string(text.begin(), end), view_.step);
    }

    Json drawing_of(const Picture& picture, const Columns& columns, const std::function<Scene(float)>& draw_behind) {
        Moment moment = view_.moment();
        Json news = Json::array();
        for (const float height : heights_of_news) {
            moment.visible_bottom = height;
            news.push_back(span_of_interest(*view_.run, picture, moment).value_or(std::pair(0.0F, 0.0F)));
        }
        const float whole = picture.height + 4;
        const float height = view_.step == start_ ? whole : std::min(whole, tallest_part);
        const float top = std::clamp(std::floor(news.back()[0].get<float>() - height / 2), 0.0F, whole - height);
        moment.visible_top = top;
        moment.visible_bottom = top + std::max(height, tallest_part);
        const Scene scene = draw(*view_.run, picture, columns, moment);
        for (const DrawnCard& card : scene.cards) {
            objects_.insert(card.object->index);
            drawn.insert(card.object);
        }
        std::vector<std::string> elements = page_elements(draw_behind(moment.visible_bottom));
        std::ranges::move(page_elements(scene), std::back_inserter(elements));
        for (const Flight& flight : scene.flights) {
            elements.push_back(fmt::format(R"(<g class="flight" style="--x:{:.0f}px;--y:{:.0f}px">)",
                                           flight.from.x - flight.to.left, flight.from.y - flight.to.top));
            for (const std::string& element : page_elements(cargo_of(scene, flight))) elements.back() += element;
            elements.back() += "</g>";
        }
        for (const Part& part : scene.parts) elements.push_back(element_of(view_, part));
        return {{"width", columns.panels[1].right}, {"top", top},   {"height", height},
                {"is_cut", height < whole},         {"news", news}, {"drawing", pieces.runs_of(elements)}};
    }

    const RunView& view_;
    StepIndex start_;
    std::set<std::uint32_t> objects_;  // of this step
};

Json sources_of(const analysis::Analysis& run) {
    Json sources = Json::array();
    for (std::uint32_t file = 0; file < run.trace.sources.size(); ++file) {
        Json lines = Json::array();
        for (const std::string_view line : run.source.lines(file)) lines.push_back(coloured(line));
        sources.push_back({{"name", std::filesystem::path(run.trace.sources[file].name).filename()}, {"lines", lines}});
    }
    return sources;
}

// Fewer where the pictures are large, so that the work grows no faster than the run.
std::size_t room_for_steps(RunView view) {
    constexpr std::size_t probes = 8;
    std::size_t cards = 1;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        view.go_to(view.step_count() * probe / probes);
        cards = std::max(cards, view.picture.cards.size());
    }
    return std::clamp(most_cards_in_all_steps / cards, fewest_page_steps, most_page_steps);
}

// In a long run, a loop keeps only the steps at its two ends. If that leaves too many, they are thinned evenly, the
// host's statements more than CUDA's calls.
std::vector<StepIndex> steps_for_page(const RunView& view) {
    const auto count = static_cast<StepIndex>(view.step_count());
    if (count == 0) return {};
    std::vector<StepIndex> calls;
    std::vector<StepIndex> statements;
    for (StepIndex step = 0; step < count; ++step) {
        const Timeline::Loop* loop = count > most_steps_with_whole_loops ? view.timeline.loop_at(step) : nullptr;
        if (loop == nullptr || step < loop->first + steps_at_a_loops_end || step + steps_at_a_loops_end > loop->last)
            (step > 0 && view.timeline.next_call(step - 1, true) == step ? calls : statements).push_back(step);
    }
    std::set<StepIndex> kept{0, view.step, view.key_step, count - 1};
    for (const analysis::Finding& finding : view.run->findings) {
        kept.insert(std::min(finding.step, count - 1));
        for (const analysis::Beat& beat : finding.story) kept.insert(std::min(beat.step, count - 1));
    }
    const auto keep = [&](const std::vector<StepIndex>& steps, std::size_t most) {
        const std::size_t taken = std::min(most, steps.size());
        for (std::size_t index = 0; index < taken; ++index) kept.insert(steps[index * steps.size() / taken]);
        return taken;
    };
    const std::size_t room = count > fewest_page_steps ? room_for_steps(view) : count;
    keep(statements, room - keep(calls, room - std::min(statements.size(), room / 4)));
    return {kept.begin(), kept.end()};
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

std::string output_of(const trace::Trace& recorded) {
    std::string output = recorded.standard_output + recorded.standard_error;
    if (output.size() <= longest_page_output) return output;
    return output.substr(0, longest_page_output) + "\n… `structlab run` prints all of it.";
}

}  // namespace

Json finding_for_page(const analysis::Finding& finding) {
    Json beats = Json::array();
    for (const analysis::Beat& beat : finding.story) {
        beats.push_back({{"at", key_of(beat.at)},
                         {"step", beat.step},
                         {"text", beat.text},
                         {"ink", shades_of(ink_of(finding, beat)).name}});
    }
    return {{"step", finding.time == 0 ? 0 : finding.step},
            {"message", finding.message},
            {"is_mistake", finding.is_mistake()},
            {"ink", shades_of(ink_of(finding)).name},
            {"cause", key_of(finding.cause)},
            {"symptom", key_of(finding.symptom)},
            {"beats", beats},
            {"fix", finding.fix},
            {"on_hardware", finding.on_hardware}};
}

Json run_for_page(RunView view, const ThreadRoom& room, InsideView* opened) {
    const analysis::Analysis& run = *view.run;
    const StepIndex start = view.step;
    Json data{{"start", start},
              {"key", view.key_step},
              {"sources", sources_of(run)},
              {"findings", Json::array()},
              {"output", output_of(run.trace)},
              {"compiler", run.trace.compiler_output},
              {"header", sizes::header},
              {"opening", opening_of(view)},
              {"opens_inside", opened != nullptr},
              {"inside", threads_for_page(view, room, opened)},
              {"kernel_lines", Json::object()},
              {"names", Json::array()},
              {"steps", Json::array()}};
    for (const analysis::Finding& finding : run.findings) data["findings"].push_back(finding_for_page(finding));
    for (const auto& touch : run.model.touches) data["kernel_lines"].emplace(key_of(touch->at), touch.step);
    StepWriter writer(view);
    const std::optional<Array> array = view.array ? std::optional(view.array->array()) : std::nullopt;
    if (view.selected) writer.drawn.insert(view.selected->place.object);
    view.close_array();
    const std::optional<Part> selected = std::exchange(view.selected, std::nullopt);
    const std::vector<StepIndex> steps = steps_for_page(view);
    view.finding_index = 0;
    for (const StepIndex step : steps) {
        view.selected = step == start ? selected : std::nullopt;
        view.go_to(step);
        view.selected.reset();
        data["steps"].push_back(writer.step());
    }
    for (const analysis::Object& object : run.model.objects) {
        if (writer.drawn.contains(&object))
            data["names"].push_back(Json::array({analysis::title_of(object), object.index}));
    }
    data["arrays"] = arrays_for_page(run.model, view.timeline, writer.drawn, steps, start, array ? &*array : nullptr);
    for (const float width : timeline_widths) {
        if (steps.empty()) break;
        const Scene line = view.timeline.draw({0, 0, width, Timeline::height}, std::nullopt);
        data["timelines"].push_back({{"width", width}, {"drawing", writer.pieces.runs_of(page_elements(line))}});
    }
    data["pieces"] = std::move(writer.pieces.all);
    return data;
}

}  // namespace structlab::viewer
