// The source, with the current line, the finding's story and the selection marked in it.
#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/layout/details.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/tokens.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

using Change = course::DifferenceLine;

constexpr float gutter = 46;
constexpr float top_padding = 7;
constexpr float leading = 2;
constexpr float smallest_size = 15;
constexpr std::size_t longest_drawn_line = 2000;

float width_at(const std::vector<std::string_view>& lines, float size) {
    std::size_t longest = 0;
    for (const std::string_view line : lines) longest = std::max(longest, std::min(line.size(), longest_drawn_line));
    return static_cast<float>(longest) * size * mono_advance + gutter;
}

class Listing {
public:
    Listing(const std::vector<std::string_view>& lines, const Rect& rect)
        : lines_(lines),
          size_(font_size(lines, rect)),
          spacing_(size_ + leading),
          scroller_("source", rect.inset(0, 2), ImGuiMod_Shift, width_at(lines, size_)) {
        scroller_.height = top_padding * 2 + spacing_ * static_cast<float>(lines.size());
    }

    [[nodiscard]] Rect rect_of(std::uint32_t line) const {
        const float top = scroller_.origin.y + top_padding + spacing_ * static_cast<float>(line - 1);
        const float left = ImGui::GetWindowPos().x;
        return {left + 2, top, left + scroller_.width - 2, top + spacing_};
    }

    [[nodiscard]] bool fits(std::uint32_t line, float spare) const {
        return line > lines_.size() || gutter + mono_width(lines_[line - 1], size_) + spare < scroller_.width;
    }

    // The lines from `first` to `last` as well, if there is room for them.
    void reveal(std::uint32_t line, std::uint32_t first, std::uint32_t last) const {
        const auto y_of = [&](std::uint32_t each) { return rect_of(each).top - scroller_.origin.y; };
        const float room = scroller_.visible_bottom - scroller_.visible_top;
        const bool takes_all = y_of(last + 1) - y_of(first) <= room;
        const float top = y_of(takes_all ? first : line);
        const float bottom = y_of((takes_all ? last : line) + 1);
        const float context = std::min(3 * spacing_, (room - (bottom - top)) / 2);
        scroller_.reveal(top - context, bottom + context);
    }

    // Gives the line that was clicked, or 0. `numbers` replaces the lines' own, with 0 for none.
    [[nodiscard]] std::uint32_t paint_lines(const std::vector<std::uint32_t>& numbers = {}) const {
        std::uint32_t clicked = 0;
        const auto first = static_cast<std::uint32_t>(std::max(scroller_.visible_top / spacing_, 1.0F));
        for (std::uint32_t line = first;
             line <= lines_.size() && static_cast<float>(line - 1) * spacing_ < scroller_.visible_bottom; ++line) {
            const float y = rect_of(line).centre().y;
            if (const std::uint32_t number = numbers.empty() ? line : numbers[line - 1]; number != 0)
                paint(Text{{scroller_.origin.x + gutter - 16, y},
                           std::to_string(number),
                           Ink::faint,
                           size_ - 2,
                           Face::mono,
                           Align::right});
            float x = scroller_.origin.x + gutter;
            for (Token& token : tokens_of(lines_[line - 1].substr(0, longest_drawn_line)))
                x += paint(Text{{x, y}, std::move(token.text), token.ink, size_});
            if (is_hovered(rect_of(line)) && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
                clicked = line;
        }
        return clicked;
    }

    void mark_change(std::uint32_t line, Change::Kind kind) const {
        if (kind != Change::Kind::added && kind != Change::Kind::removed) return;
        const bool is_added = kind == Change::Kind::added;
        paint(Box{rect_of(line), is_added ? Ink::good_wash : Ink::alarm_wash});
        paint(Text{{scroller_.origin.x + gutter - 9, rect_of(line).centre().y},
                   is_added ? "+" : "−",
                   is_added ? Ink::device : Ink::alarm,
                   size_,
                   Face::mono,
                   Align::centre});
    }

private:
    // The largest at which the whole text fits, within reason.
    static float font_size(const std::vector<std::string_view>& lines, const Rect& rect) {
        const float by_width = (rect.width() - gutter - 16) / (width_at(lines, 1) - gutter + 1);
        const float by_height =
            (rect.height() - 2 * top_padding - 4) / static_cast<float>(std::max<std::size_t>(lines.size(), 1)) -
            leading;
        return std::floor(std::clamp(std::min(by_width, by_height >= smallest_size - 1 ? by_height : smallest_size),
                                     smallest_size - 1, 20.0F));
    }

    const std::vector<std::string_view>& lines_;
    float size_;
    float spacing_;
    Scroller scroller_;
};

void mark_selection(const RunView& view, const Listing& listing) {
    if (!view.selected) return;
    const Details details = details_of(view.run->model, *view.selected, view.time());
    const auto mark = [&](trace::Line line, const std::string& label) {
        if (!line || line.file != view.file) return;
        const Rect rect = listing.rect_of(line.line);
        paint(Box{rect, Ink::none, Ink::text, 3});
        // On the outline itself where the line is too long to leave room beside it.
        const float width = width_of(label, 12, Face::bold) + 12;
        const float y = listing.fits(line.line, width + 44) ? rect.centre().y : rect.top - 4;
        const Rect tag{rect.right - 38 - width, y - 7, rect.right - 38, y + 7};
        paint(Box{tag, Ink::text, Ink::none, 7});
        paint(Text{tag.centre(), label, Ink::panel, 12, Face::bold, Align::centre});
    };
    if (details.declared == details.written) return mark(details.declared, "declared, written");
    mark(details.declared, "declared");
    mark(details.written, "last written");
}

void mark_story(const RunView& view, const Listing& listing, bool badges) {
    if (!view.shows_finding()) return;
    const analysis::Finding& finding = *view.finding();
    if (finding.story.empty() && finding.cause && finding.cause.file == view.file && !badges)
        paint(Box{listing.rect_of(finding.cause.line), wash_of(ink_of(finding))});
    for (std::size_t index = 0; index < finding.story.size(); ++index) {
        const analysis::Beat& beat = finding.story[index];
        if (!beat.at || beat.at.file != view.file) continue;
        const Rect rect = listing.rect_of(beat.at.line);
        const auto later =
            std::count_if(finding.story.begin() + static_cast<std::ptrdiff_t>(index) + 1, finding.story.end(),
                          [&](const analysis::Beat& other) { return other.at == beat.at; });
        const auto sharing = static_cast<float>(std::ranges::count(finding.story, beat.at, &analysis::Beat::at));
        // A long line would run under a badge on the right, so there it takes the line number's place.
        const float shift = 19 * static_cast<float>(later);
        const float x =
            listing.fits(beat.at.line, 16 + 19 * sharing) ? rect.right - 22 - shift : rect.left + 24 - shift * 0.8F;
        if (badges) paint_badge({x, rect.centre().y}, std::to_string(index + 1), ink_of(finding, beat));
        if (!badges && later == 0) paint(Box{rect, wash_of(ink_of(finding, beat))});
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
    return view.run->trace.sources.empty() ? 0 : width_at(view.run->source.lines(0), smallest_size + 2) + 24;
}

void draw_source(RunView& view, const Rect& rect, const std::vector<Change>& changes) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    const auto& sources = view.run->trace.sources;
    Rect body = rect;
    if (sources.size() > 1) {
        body.top += 32;
        const std::string name = std::filesystem::path(sources[view.file].name).filename().string();
        paint(Text{
            {rect.left + 14, rect.top + 18}, fit_mono(name, body_size, rect.width() - 130), Ink::muted, body_size});
        if (button({rect.right - 98, rect.top + 6, rect.right - 8, rect.top + 30}, "Next file", false, ImGuiKey_Tab))
            view.file = (view.file + 1) % sources.size();
    }
    const Listing listing(view.run->source.lines(view.file), body);
    reveal(view, listing);
    for (const Change& change : changes) {
        if (change.kind == Change::Kind::added && view.file == 0) listing.mark_change(change.number, change.kind);
    }
    const trace::Line current = view.step_count() > 0 ? view.run->model.steps[view.step]->at : trace::Line{};
    mark_story(view, listing, false);
    if (current && current.file == view.file) {
        const Rect line = listing.rect_of(current.line);
        if (!view.shows_finding() || view.finding()->symptom != current) paint(Box{line, Ink::changed_wash});
        paint(Box{{line.left, line.top, line.left + 3, line.bottom}, Ink::text});
    }
    const std::uint32_t clicked = listing.paint_lines();
    mark_selection(view, listing);
    mark_story(view, listing, true);
    if (clicked != 0) view.go_to_line({view.file, clicked});
}

void draw_listing(const std::string& text, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    std::vector<std::string_view> lines;
    for (std::string_view rest = text; !rest.empty();
         rest.remove_prefix(std::min(lines.back().size() + 1, rest.size())))
        lines.push_back(rest.substr(0, rest.find('\n')));
    std::ignore = Listing(lines, rect).paint_lines();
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
