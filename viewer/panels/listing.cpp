#include "viewer/panels/listing.h"

#include <algorithm>
#include <cmath>

#include "viewer/layout/tokens.h"

namespace structlab::viewer {
namespace {

constexpr float gutter = 46;
constexpr float right_edge = 16;
constexpr float top_padding = 7;
constexpr float leading = 2;
constexpr float smallest_size = 15;
constexpr std::size_t longest_drawn_line = 2000;

float characters_in_longest(const std::vector<std::string_view>& lines) {
    std::size_t longest = 1;
    for (const std::string_view line : lines) longest = std::max(longest, std::min(line.size(), longest_drawn_line));
    return static_cast<float>(longest);
}

// The largest at which the whole text fits, within reason. One that scrolls and breaks in any case stays readable.
float font_size(const std::vector<std::string_view>& lines, const Rect& rect) {
    const float by_width = (rect.width() - gutter - right_edge - 1) / (characters_in_longest(lines) * mono_advance);
    const float by_height =
        (rect.height() - 2 * top_padding - 4) / static_cast<float>(std::max<std::size_t>(lines.size(), 1)) - leading;
    const auto within_reason = [](float size) { return size >= smallest_size - 1 ? size : smallest_size; };
    return std::floor(std::min({within_reason(by_width), within_reason(by_height), 20.0F}));
}

}  // namespace

Listing::Listing(const std::vector<std::string_view>& lines, const Rect& rect)
    : lines_(lines),
      size_(font_size(lines, rect)),
      spacing_(size_ + leading),
      characters_(
          static_cast<std::size_t>(std::max((rect.width() - gutter - right_edge) / (size_ * mono_advance), 16.0F))),
      rows_above_{0},
      scroller_("source", rect.inset(0, 2), ImGuiMod_Shift) {
    for (const std::string_view line : lines) {
        const bool is_short = line.size() <= characters_ && line.find('\t') == std::string_view::npos;
        const std::size_t rows =
            is_short ? 1 : broken(with_spaces(line.substr(0, longest_drawn_line)), characters_).size();
        rows_above_.push_back(rows_above_.back() + static_cast<std::uint32_t>(rows));
    }
    scroller_.height = top_padding * 2 + spacing_ * static_cast<float>(rows_above_.back());
}

float Listing::width_for(const std::vector<std::string_view>& lines) {
    return characters_in_longest(lines) * (smallest_size + 2) * mono_advance + gutter + 24;
}

Rect Listing::rect_of(std::uint32_t line) const {
    const auto y_of = [&](std::size_t index) {
        const std::size_t known = std::min(index, lines_.size());
        return scroller_.origin.y + top_padding + spacing_ * static_cast<float>(rows_above_[known] + index - known);
    };
    return {scroller_.origin.x + 2, y_of(line - 1), scroller_.origin.x + scroller_.width - 2, y_of(line)};
}

bool Listing::fits(std::uint32_t line, float spare) const {
    if (line > lines_.size()) return true;
    const LinePiece last = broken(with_spaces(lines_[line - 1].substr(0, longest_drawn_line)), characters_).back();
    return gutter + static_cast<float>(last.indent + last.end - last.begin) * size_ * mono_advance + spare <
           scroller_.width;
}

void Listing::reveal(std::uint32_t line, std::uint32_t first, std::uint32_t last) const {
    const float room = scroller_.visible_bottom - scroller_.visible_top;
    const Rect all = rect_of(first).with(rect_of(last));
    const Rect wanted = (all.height() <= room ? all : rect_of(line)).moved({0, -scroller_.origin.y});
    const float context = std::min(3 * spacing_, (room - wanted.height()) / 2);
    // What is far off comes to the middle, with what follows it in sight.
    const bool is_far =
        wanted.top > scroller_.visible_bottom + context || wanted.bottom < scroller_.visible_top - context;
    const float spare = is_far ? (room - wanted.height()) / 2 : context;
    scroller_.reveal(wanted.top - spare, wanted.bottom + spare);
}

void Listing::wash(std::uint32_t line, Ink ink) const { paint(Box{rect_of(line), ink}); }

void Listing::mark_current(std::uint32_t line) const {
    const Rect rect = rect_of(line);
    paint(Box{{rect.left, rect.top, rect.left + 3, rect.bottom}, Ink::text});
}

void Listing::mark_change(std::uint32_t line, course::DifferenceLine::Kind kind) const {
    using Kind = course::DifferenceLine::Kind;
    if (kind != Kind::added && kind != Kind::removed) return;
    const bool is_added = kind == Kind::added;
    wash(line, is_added ? Ink::good_wash : Ink::alarm_wash);
    paint(Text{{scroller_.origin.x + gutter - 9, rect_of(line).top + spacing_ / 2},
               is_added ? "+" : "−",
               is_added ? Ink::device : Ink::alarm,
               size_,
               Face::mono,
               Align::centre});
}

std::uint32_t Listing::paint_lines(const std::vector<std::uint32_t>& numbers) const {
    std::uint32_t clicked = 0;
    const auto top_row = static_cast<std::uint32_t>(std::max(scroller_.visible_top / spacing_ - 1, 0.0F));
    for (auto line = static_cast<std::uint32_t>(std::ranges::upper_bound(rows_above_, top_row) - rows_above_.begin());
         line <= lines_.size() && rect_of(line).top - scroller_.origin.y < scroller_.visible_bottom; ++line) {
        float y = rect_of(line).top + spacing_ / 2;
        if (const std::uint32_t number = numbers.empty() ? line : numbers[line - 1]; number != 0)
            paint(Text{{scroller_.origin.x + gutter - 16, y},
                       std::to_string(number),
                       Ink::faint,
                       size_ - 2,
                       Face::mono,
                       Align::right});
        const std::string text = with_spaces(lines_[line - 1].substr(0, longest_drawn_line));
        const std::vector<Token> tokens = tokens_of(text);
        for (const LinePiece& piece : broken(text, characters_)) {
            float x = scroller_.origin.x + gutter + static_cast<float>(piece.indent) * size_ * mono_advance;
            std::size_t start = 0;
            for (const Token& token : tokens) {
                const std::size_t from = std::max(start, piece.begin);
                const std::size_t to = std::min(start += token.text.size(), piece.end);
                if (from < to) x += paint(Text{{x, y}, text.substr(from, to - from), token.ink, size_});
            }
            y += spacing_;
        }
        if (is_hovered(rect_of(line)) && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered())
            clicked = line;
    }
    return clicked;
}

void Listing::badge(std::uint32_t line, const std::string& label, Ink ink, std::size_t later, std::size_t count) const {
    const Rect rect = rect_of(line);
    const float shift = 19 * static_cast<float>(later);
    // A long line would run under a badge on the right, so there it takes the line number's place.
    paint_badge(fits(line, 16 + 19 * static_cast<float>(count))
                    ? Point{rect.right - 22 - shift, rect.bottom - spacing_ / 2}
                    : Point{rect.left + 24 - shift * 0.8F, rect.top + spacing_ / 2},
                label, ink);
}

void Listing::tag(std::uint32_t line, const std::string& label, Ink ink) const {
    const Rect rect = rect_of(line);
    paint(Box{rect, Ink::none, ink, 3});
    // On the outline itself where the line is too long to leave room beside it.
    const float width = width_of(label, 12, Face::bold) + 12;
    const float y = fits(line, width + 44) ? rect.bottom - spacing_ / 2 : rect.top - 4;
    const Rect pill{rect.right - 38 - width, y - 7, rect.right - 38, y + 7};
    paint(Box{pill, ink, Ink::none, 7});
    paint(Text{pill.centre(), label, Ink::panel, 12, Face::bold, Align::centre});
}

std::vector<std::string_view> lines_in(std::string_view text) {
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(std::min(lines.back().size() + 1, text.size())))
        lines.push_back(text.substr(0, text.find('\n')));
    return lines;
}

}  // namespace structlab::viewer
