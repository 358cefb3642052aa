// The kernel's source, with each warp's place in it.
#include <cmath>

#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/tokens.h"

namespace structlab::viewer {
namespace {

constexpr float numbers_width = 44;
constexpr std::size_t longest_kernel_line = 400;
constexpr std::uint32_t lines_that_set_the_width = 40;

// Of the lines from the kernel's first on.
std::size_t longest_line_of(const InsideView& view) {
    const trace::Line start = view.launch->declared ? view.launch->declared : view.line_in_frame();
    const auto& lines = view.run->source.lines(start.file);
    std::size_t longest = 30;
    for (std::size_t line = start.line;
         line < std::min<std::size_t>(start.line + lines_that_set_the_width, lines.size()); ++line) {
        if (view.run->source.function_at({start.file, static_cast<std::uint32_t>(line + 1)}) ==
            view.run->source.function_at(start))
            longest = std::max(longest, std::min<std::size_t>(lines[line].size(), 100));
    }
    return longest;
}

class KernelListing {
public:
    KernelListing(const InsideView& view, const Rect& rect, Sheet& sheet)
        : view_(view),
          rect_(rect),
          sheet_(sheet),
          centre_(view.cursor ? view.cursor : view.line_in_frame()),
          lines_(view.run->source.lines(centre_.file)),
          size_(std::floor(std::clamp(
              (rect.width() - numbers_width - 12) / (static_cast<float>(longest_line_of(view)) * mono_advance), 14.0F,
              18.0F))),
          characters_(
              static_cast<std::size_t>(std::max((rect.width() - numbers_width - 8) / (size_ * mono_advance), 12.0F))),
          groups_(warp_groups(view)) {}

    void draw() {
        sheet_.targets.push_back(
            {.rect = rect_, .scroll = [count = static_cast<int>(lines_.size())](InsideView& view, int by) {
                 view.scrolled_lines =
                     std::clamp(view.scrolled_lines + 3 * by, -static_cast<int>(view.line_in_frame().line),
                                count - static_cast<int>(view.line_in_frame().line));
             }});
        float y = rect_.top + 6;
        for (std::uint32_t line = first_line(); line <= lines_.size() && y + height_of(line) <= rect_.bottom; ++line) {
            draw_line({centre_.file, line}, {rect_.left + 2, y, rect_.right - 2, y + height_of(line)});
            y += height_of(line);
        }
    }

private:
    [[nodiscard]] std::string text_of(std::uint32_t line) const {
        return with_spaces(lines_[line - 1].substr(0, longest_kernel_line));
    }
    [[nodiscard]] float height_of(std::uint32_t line) const {
        return (size_ + 3) * static_cast<float>(broken(text_of(line), characters_).size());
    }

    // A function that fits stands still while its lines are stepped through.
    [[nodiscard]] std::uint32_t first_line() const {
        const auto count = static_cast<std::uint32_t>(lines_.size());
        if (!centre_ || centre_.line > count) return 1;
        const float room = rect_.height() - 8;
        const analysis::Statement* function = view_.run->source.function_at(centre_);
        if (function == nullptr)  // at its closing brace
            function = view_.run->source.function_at({centre_.file, centre_.line - 1});
        const std::uint32_t start =
            function != nullptr ? std::min(function->whole.line().line, centre_.line) : centre_.line;
        std::uint32_t top = centre_.line;
        float used = height_of(top);
        for (; top > std::max(start, 2U) - 1 && used + height_of(top - 1) + 2 * size_ <= room; --top)
            used += height_of(top - 1);
        if (top > start) top = std::min(centre_.line, top + (centre_.line - top) / 3);
        used = 0;
        for (std::uint32_t line = top; line <= count && used < room; ++line) used += height_of(line);
        for (; top > 1 && used + height_of(top - 1) <= room; --top) used += height_of(top - 1);
        return std::clamp<std::int64_t>(std::int64_t{top} + view_.scrolled_lines, 1, count);
    }

    void draw_line(trace::Line at, const Rect& rect) {
        const bool is_first = at == view_.line_in_frame();
        const bool is_second = view_.second && view_.second->line() == at;
        const Ink ink = ink_of_thread(view_, !is_first);
        if (is_first || is_second) {
            sheet_.boxes.push_back({rect, ink == Ink::host ? Ink::changed_wash : wash_of(ink)});
            sheet_.boxes.push_back({{rect.left, rect.top, rect.left + 3, rect.bottom}, ink});
        }
        if (at == view_.cursor) sheet_.boxes.push_back({rect, Ink::none, Ink::text, 3, Pattern::solid, true});
        sheet_.targets.push_back({rect, [at](InsideView& view, Click) { view.go_to_line(at); }});
        const std::string text = text_of(at.line);
        const std::vector<Token> tokens = tokens_of(text);
        Point start{rect.left + numbers_width - 2, rect.top + (size_ + 3) / 2};
        sheet_.texts.push_back(
            {{start.x - 14, start.y}, std::to_string(at.line), Ink::faint, size_ - 2, Face::mono, Align::right});
        float end = start.x;
        for (const LinePiece& piece : broken(text, characters_)) {
            end = start.x + static_cast<float>(piece.indent) * size_ * mono_advance;
            std::size_t offset = 0;
            for (const Token& token : tokens) {
                const std::size_t from = std::max(offset, piece.begin);
                const std::size_t to = std::min(offset += token.text.size(), piece.end);
                if (from >= to) continue;
                sheet_.texts.push_back({{end, start.y}, text.substr(from, to - from), token.ink, size_});
                end += mono_width(sheet_.texts.back().text, size_);
            }
            start.y += size_ + 3;
        }
        draw_marks(at, rect, end, is_first || is_second ? ink : Ink::muted);
    }

    // At the line's end if there is room, and otherwise more briefly, or in place of its number.
    void draw_marks(trace::Line at, const Rect& rect, float text_end, Ink ink) {
        const float y = rect.bottom - (size_ + 3) / 2;
        float right = rect.right - 4;
        for (std::size_t index = view_.is_at_finding() ? view_.finding->story.size() : 0; index > 0; --index) {
            const analysis::Beat& beat = view_.finding->story[index - 1];
            if (beat.at != at || !view_.tells(beat)) continue;
            const bool is_seconds = view_.second && beat.moment && beat.moment->by == view_.second->who();
            const bool fits = right - 20 > text_end;
            if (!fits)
                sheet_.boxes.push_back(
                    {{rect.left + 4, rect.top, rect.left + numbers_width - 8, rect.top + size_ + 3}, Ink::panel});
            if (!fits)
                std::erase_if(sheet_.texts,
                              [&](const Text& text) { return text.align == Align::right && rect.holds(text.at); });
            sheet_.badge(fits ? Point{right - 10, y}
                              : Point{rect.left + (index % 2 == 0 ? 30.0F : 14.0F), rect.top + (size_ + 3) / 2},
                         std::to_string(index), beat.moment ? ink_of_thread(view_, is_seconds) : Ink::muted);
            if (fits) right -= 22;
        }
        std::vector<std::uint32_t> warps;
        for (const WarpGroup& group : groups_) {
            if (group.at == at && group.end != trace::StepEnd::exit)
                warps.insert(warps.end(), group.warps.begin(), group.warps.end());
        }
        if (warps.empty()) return;
        std::ranges::sort(warps);
        const std::string whole = "← " + warps_in_words(warps);
        const std::string brief = "w" + whole.substr(whole.find(' ', std::string_view("← ").size()) + 1);
        const std::string& label = mono_width(whole, 13) + 6 < right - text_end ? whole : brief;
        if (mono_width(label, 13) < right - text_end)
            sheet_.texts.push_back({{right - 2, y}, label, ink, 13, Face::sans, Align::right, whole});
    }

    const InsideView& view_;
    Rect rect_;
    Sheet& sheet_;
    trace::Line centre_;
    const std::vector<std::string_view>& lines_;
    float size_;
    std::size_t characters_;
    std::vector<WarpGroup> groups_;
};

}  // namespace

float wanted_source_width(const InsideView& view) {
    return static_cast<float>(longest_line_of(view)) * 16 * mono_advance + numbers_width + 80;
}

void draw_kernel_source(const InsideView& view, const Rect& rect, Sheet& sheet) {
    KernelListing(view, rect, sheet).draw();
}

}  // namespace structlab::viewer
