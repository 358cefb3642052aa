// The source, with the current line and the finding's story marked in it.
#include <algorithm>
#include <set>
#include <utility>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float gutter = 46;
constexpr float top_padding = 10;
constexpr std::size_t longest_drawn_line = 400;

bool is_word(char character) { return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_'; }

Ink ink_of_token(std::string_view token) {
    static const std::set<std::string_view> keywords{
        "auto",  "bool",     "break",     "case",    "char",     "class",    "const",   "constexpr", "delete",
        "do",    "double",   "else",      "enum",    "explicit", "extern",   "float",   "for",       "if",
        "int",   "long",     "namespace", "new",     "nullptr",  "override", "private", "public",    "return",
        "short", "sizeof",   "static",    "struct",  "switch",   "template", "this",    "typedef",   "typename",
        "union", "unsigned", "using",     "virtual", "void",     "while"};
    if (token.starts_with("//") || token.starts_with('#')) return Ink::faint;
    if (token.starts_with('"') || std::isdigit(static_cast<unsigned char>(token[0])) != 0) return Ink::literal;
    if (token.starts_with("cuda") || (token.starts_with("__") && token.ends_with("__"))) return Ink::device;
    return keywords.contains(token) ? Ink::keyword : Ink::text;
}

std::size_t token_length(std::string_view rest) {
    if (rest.starts_with("//") || rest.starts_with("#include")) return rest.size();
    if (rest.starts_with('"')) return std::min(rest.find('"', 1), rest.size() - 1) + 1;
    const bool word = is_word(rest[0]);
    std::size_t length = 1;
    while (length < rest.size() && is_word(rest[length]) == word && rest[length] != '"' && rest[length] != '/')
        ++length;
    return length;
}

std::string with_spaces(std::string_view line) {
    std::string text;
    for (const char character : line.substr(0, longest_drawn_line))
        text += character == '\t' ? std::string(4 - text.size() % 4, ' ') : std::string(1, character);
    return text;
}

class Listing {
public:
    Listing(const std::vector<std::string_view>& lines, const Rect& rect)
        : lines_(lines),
          size_(font_size(lines, rect)),
          spacing_(size_ + 4),
          scroller_("source", rect.inset(0, 2), width_at(lines, size_) + gutter) {
        scroller_.height = top_padding * 2 + spacing_ * static_cast<float>(lines.size());
    }

    [[nodiscard]] Rect rect_of(std::uint32_t line) const {
        const float top = scroller_.origin.y + top_padding + spacing_ * static_cast<float>(line - 1);
        const float left = ImGui::GetWindowPos().x;
        return {left + 2, top, left + scroller_.width - 2, top + spacing_};
    }

    [[nodiscard]] bool fits(std::uint32_t line, float spare) const {
        return line > lines_.size() ||
               gutter + mono_width(with_spaces(lines_[line - 1]), size_) + spare < scroller_.width;
    }

    void reveal(std::uint32_t line) const {
        const float top = rect_of(line).top - scroller_.origin.y;
        scroller_.reveal(top - 3 * spacing_, top + 4 * spacing_);
    }

    // Gives the line that was clicked, or 0.
    [[nodiscard]] std::uint32_t paint_lines() const {
        std::uint32_t clicked = 0;
        const auto first = static_cast<std::uint32_t>(std::max(scroller_.visible_top / spacing_, 1.0F));
        for (std::uint32_t line = first;
             line <= lines_.size() && static_cast<float>(line - 1) * spacing_ < scroller_.visible_bottom; ++line) {
            const float y = rect_of(line).centre().y;
            paint(Text{{scroller_.origin.x + gutter - 14, y},
                       std::to_string(line),
                       Ink::faint,
                       size_ - 2,
                       Face::mono,
                       Align::right});
            float x = scroller_.origin.x + gutter;
            const std::string text = with_spaces(lines_[line - 1]);
            for (std::string_view rest = text; !rest.empty();) {
                const std::string_view token = rest.substr(0, token_length(rest));
                x += paint(Text{{x, y}, std::string(token), ink_of_token(token), size_});
                rest.remove_prefix(token.size());
            }
            if (is_hovered(rect_of(line)) && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
                clicked = line;
        }
        return clicked;
    }

private:
    static float width_at(const std::vector<std::string_view>& lines, float size) {
        std::size_t longest = 0;
        for (const std::string_view line : lines)
            longest = std::max(longest, std::min(line.size(), longest_drawn_line));
        return static_cast<float>(longest) * size * mono_advance;
    }

    // The largest at which the lines fit across, within reason.
    static float font_size(const std::vector<std::string_view>& lines, const Rect& rect) {
        int size = 19;
        while (size > 15 && width_at(lines, static_cast<float>(size)) + gutter + 32 > rect.width()) --size;
        return static_cast<float>(size);
    }

    const std::vector<std::string_view>& lines_;
    float size_;
    float spacing_;
    Scroller scroller_;
};

Ink wash_of(Ink ink) {
    if (ink == Ink::alarm) return Ink::alarm_wash;
    return ink == Ink::caution ? Ink::caution_wash : Ink::neutral_wash;
}

void mark_selection(const RunView& view, const Listing& listing) {
    if (!view.selected) return;
    const analysis::Model& model = view.run->model;
    const analysis::Write* write = model.last_write(view.selected->place, model.steps[view.step].end);
    const trace::Line written =
        write != nullptr ? ((*write)->at ? (*write)->at : model.steps[write->step]->at) : trace::Line{};
    for (const trace::Line line : {view.selected->declared, written}) {
        if (line && line.file == view.file) paint(Box{listing.rect_of(line.line), Ink::none, Ink::muted, 3});
    }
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
        // A long line would run under a badge on the right, so there it takes the line number's place.
        const float shift = 21 * static_cast<float>(later);
        const float x = listing.fits(beat.at.line, 36 + shift) ? rect.right - 22 - shift : rect.left + 28 - shift;
        if (badges) paint_badge({x, rect.centre().y}, std::to_string(index + 1), ink_of(finding, beat));
        if (!badges && later == 0) paint(Box{rect, wash_of(ink_of(finding, beat))});
    }
}

}  // namespace

void draw_source(RunView& view, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    const auto& sources = view.run->trace.sources;
    Rect body = rect;
    if (sources.size() > 1) {
        body.top += 34;
        const std::string name = std::filesystem::path(sources[view.file].name).filename().string();
        paint(Text{
            {rect.left + 14, rect.top + 19}, fit_mono(name, body_size, rect.width() - 150), Ink::muted, body_size});
        if (button({rect.right - 118, rect.top + 6, rect.right - 8, rect.top + 31}, "Next file", false, ImGuiKey_Tab))
            view.file = (view.file + 1) % sources.size();
    }
    const Listing listing(view.run->source.lines(view.file), body);
    if (const trace::Line line = std::exchange(view.line_to_reveal, {}); line && line.file == view.file)
        listing.reveal(line.line);
    const trace::Line current = view.step_count() > 0 ? view.run->model.steps[view.step]->at : trace::Line{};
    mark_story(view, listing, false);
    if (current && current.file == view.file) {
        const Rect line = listing.rect_of(current.line);
        if (!view.shows_finding() || view.finding()->symptom != current) paint(Box{line, Ink::changed_wash});
        paint(Box{{line.left, line.top, line.left + 3, line.bottom}, Ink::text});
    }
    mark_selection(view, listing);
    const std::uint32_t clicked = listing.paint_lines();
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

}  // namespace structlab::viewer
