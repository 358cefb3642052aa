// The source, with the current line, the story that is being told and the selection marked in it.
#include <algorithm>
#include <utility>

#include "viewer/layout/details.h"
#include "viewer/layout/palette.h"
#include "viewer/panels/listing.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

using Change = course::DifferenceLine;

void mark_selection(const RunView& view, const Listing& listing) {
    if (!view.selected) return;
    const Details details = details_of(view.run->model, *view.selected, view.time());
    const auto mark = [&](trace::Line line, const std::string& label) {
        if (line && line.file == view.file) listing.tag(line.line, label);
    };
    if (details.declared == details.written) return mark(details.declared, "declared, written");
    mark(details.declared, "declared");
    mark(details.written, "last written");
}

void mark_story(const std::vector<StoryMark>& story, std::uint32_t file, const Listing& listing, bool badges) {
    for (auto mark = story.begin(); mark != story.end(); ++mark) {
        if (!mark->at || mark->at.file != file) continue;
        const auto later = std::ranges::count(mark + 1, story.end(), mark->at, &StoryMark::at);
        if (!badges && later == 0) listing.wash(mark->at.line, wash_of(mark->ink));
        if (badges && !mark->label.empty())
            listing.badge(mark->at.line, mark->label, mark->ink, later,
                          std::ranges::count(story, mark->at, &StoryMark::at));
    }
}

void reveal(RunView& view, const Listing& listing) {
    if (ImGui::IsWindowAppearing()) return;
    const trace::Line line = std::exchange(view.line_to_reveal, {});
    if (!line || line.file != view.file) return;
    std::uint32_t first = line.line;
    std::uint32_t last = line.line;
    for (std::size_t index = 0; view.is_at_finding() && index < view.finding()->story.size(); ++index) {
        const trace::Line at = view.finding()->story[index].at;
        if (at && at.file == view.file)
            std::tie(first, last) = std::pair(std::min(first, at.line), std::max(last, at.line));
    }
    listing.reveal(line.line, first, last);
}

}  // namespace

float source_width(const RunView& view) {
    return view.run->trace.sources.empty() ? 0 : Listing::width_for(view.run->source.lines(0));
}

void draw_source(State& state, RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    const auto& sources = view.run->trace.sources;
    Rect body = rect;
    if (sources.size() > 1 || state.tab == Tab::file) {
        body.top += 32;
        ButtonRow buttons{rect.right - 8, rect.top + 6};
        if (sources.size() > 1 && buttons.add("Next file", false, ImGuiKey_Tab))
            view.file = (view.file + 1) % sources.size();
        if (!state.path_of_source(view.file).empty()) {
            const trace::Line at = view.step_count() > 0 ? view.run->model.steps[view.step]->at : trace::Line{};
            const trace::Line cause = view.is_at_finding() ? view.finding()->cause : at;
            const std::uint32_t line = cause && cause.file == view.file ? cause.line : 1;
            if (buttons.add("My editor") || is_command(ImGuiKey_G))
                state.open_in_own_editor(state.path_of_source(view.file), line);
            if (state.can_edit() && (buttons.add("Edit") || is_command(ImGuiKey_E)))
                state.edit(state.path_of_source(view.file), line);
        }
        const std::string name = std::filesystem::path(sources[view.file].name).filename().string();
        paint(Text{{rect.left + 14, rect.top + 18},
                   fit_mono(name, body_size, buttons.right - rect.left - 20),
                   Ink::muted,
                   body_size});
    }
    const Listing listing(view.run->source.lines(view.file), body);
    reveal(view, listing);
    for (const Change& change : state.fix) {
        if (state.tab == Tab::fixed && change.kind == Change::Kind::added && view.file == 0)
            listing.mark_change(change.number, change.kind);
    }
    const trace::Line current = view.step_count() > 0 ? view.run->model.steps[view.step]->at : trace::Line{};
    const std::vector<StoryMark> story = view.story_marks();
    mark_story(story, view.file, listing, false);
    if (current && current.file == view.file) {
        if (std::ranges::count(story, current, &StoryMark::at) == 0) listing.wash(current.line, Ink::changed_wash);
        listing.mark_current(current.line);
    }
    const std::uint32_t clicked = listing.paint_lines();
    mark_selection(view, listing);
    mark_story(story, view.file, listing, true);
    if (clicked != 0) view.go_to_line({view.file, clicked});
}

void draw_listing(const std::string& text, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    std::ignore = Listing(lines_in(text), rect).paint_lines();
}

void draw_difference(const std::vector<Change>& lines, const Rect& rect) {
    std::vector<std::string_view> texts;
    std::vector<std::uint32_t> numbers;
    for (const Change& line : lines) {
        texts.push_back(line.kind == Change::Kind::gap ? std::string_view("…") : line.text);
        numbers.push_back(line.number);
    }
    const Listing listing(texts, rect);
    for (std::uint32_t index = 0; index < lines.size(); ++index) listing.mark_change(index + 1, lines[index].kind);
    std::ignore = listing.paint_lines(numbers);
}

}  // namespace structlab::viewer
