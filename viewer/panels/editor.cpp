// Edits a file with Dear ImGui's own text box. The box draws only the caret and the selection: it is larger than any
// text, so it never scrolls, and the coloured text is painted under it in a panel that does.
#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "viewer/layout/palette.h"
#include "viewer/layout/tokens.h"
#include "viewer/panels/listing.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float editor_gutter = 58;
constexpr float editor_padding = 6;
constexpr float beyond_any_text = 20000;
constexpr std::size_t longest_coloured_line = 2000;
constexpr std::uint32_t lines_in_a_page = 20;

// As the text box sets a tab.
std::string with_wide_tabs(std::string_view line) {
    std::string text;
    for (const char character : line.substr(0, longest_coloured_line))
        character == '\t' ? text += "    " : text += character;
    return text;
}

std::size_t start_of_line(std::string_view text, std::size_t position) {
    return position == 0 ? 0 : text.rfind('\n', position - 1) + 1;
}

void put_caret_on_line(ImGuiInputTextCallbackData& box, std::uint32_t line) {
    const std::string_view text(box.Buf, box.BufTextLen);
    std::size_t start = 0;
    for (std::size_t end = 0; line > 1 && (end = text.find('\n', start)) != std::string_view::npos; --line)
        start = end + 1;
    box.CursorPos = box.SelectionStart = box.SelectionEnd =
        static_cast<int>(std::min(text.find_first_not_of(" \t", start), text.size()));
}

// A new line starts where the one above does, and Tab gives spaces unless the file has tabs.
void indent_as_typed(ImGuiInputTextCallbackData& box) {
    const std::string_view text(box.Buf, box.BufTextLen);
    const auto at = static_cast<std::size_t>(box.CursorPos);
    if (at == 0 || ImGui::GetIO().KeyCtrl) return;
    if (text[at - 1] == '\n' && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter))) {
        const std::size_t start = start_of_line(text, at - 1);
        box.InsertChars(box.CursorPos,
                        std::string(text.substr(start, text.find_first_not_of(" \t", start) - start)).c_str());
    } else if (text[at - 1] == '\t' && ImGui::IsKeyPressed(ImGuiKey_Tab) && std::ranges::count(text, '\t') == 1) {
        box.DeleteChars(box.CursorPos - 1, 1);
        box.InsertChars(box.CursorPos, "    ");
    }
}

int follow_caret(ImGuiInputTextCallbackData* box) {
    Caret& caret = *static_cast<Caret*>(box->UserData);
    if (box->EventFlag == ImGuiInputTextFlags_CallbackEdit) indent_as_typed(*box);
    if (ImGui::IsKeyPressed(ImGuiKey_PageDown)) caret.wanted_line = caret.line + lines_in_a_page;
    if (ImGui::IsKeyPressed(ImGuiKey_PageUp))
        caret.wanted_line = caret.line - std::min(caret.line - 1, lines_in_a_page);
    if (const std::uint32_t line = std::exchange(caret.wanted_line, 0)) put_caret_on_line(*box, line);
    const auto position = static_cast<std::size_t>(box->CursorPos);
    // New lines are in the panel's height only from the next frame on.
    if (std::exchange(caret.position, position) != position) caret.frames_to_follow = 2;
    caret.line = 1 + static_cast<std::uint32_t>(std::count(box->Buf, box->Buf + position, '\n'));
    return 0;
}

// Marks stay on the lines that have not been touched since the run: those before the first edit, and after the last.
std::vector<StoryMark> marks_on_draft(const State& state, const RunView& view, const std::vector<StoryMark>& story,
                                      const std::vector<std::string_view>& lines) {
    std::vector<StoryMark> marks;
    for (std::uint32_t file = 0; file < view.run->trace.sources.size(); ++file) {
        if (state.path_of_source(file) != state.draft->path()) continue;
        const std::vector<std::string_view> run = lines_in(view.run->trace.sources[file].text);
        const auto before = std::ranges::mismatch(run, lines).in1 - run.begin();
        const auto after = std::mismatch(run.rbegin(), run.rend(), lines.rbegin(), lines.rend()).first - run.rbegin();
        for (StoryMark mark : story) {
            if (!mark.at || mark.at.file != file || (mark.at.line > before && mark.at.line <= std::ssize(run) - after))
                continue;
            if (mark.at.line > before) mark.at.line += lines.size() - run.size();
            marks.push_back(std::move(mark));
        }
    }
    return marks;
}

class Editor {
public:
    Editor(State& state, const RunView* view, const std::vector<StoryMark>& story, const Rect& rect)
        : state_(state),
          caret_(state.caret),
          draft_(*state.draft),
          view_(view),
          story_(story),
          rect_(rect),
          size_(rect.width() < 720 ? 15 : 17) {}

    void draw() {
        std::vector<std::string_view> lines = lines_in(draft_.text);
        std::size_t longest = 0;
        for (const std::string_view line : lines)
            longest = std::max(longest, line.size() + 3 * std::ranges::count(line, '\t'));
        const ImVec2 content{static_cast<float>(longest + 2) * size_ * mono_advance,
                             static_cast<float>(lines.size() + 2) * size_ + editor_padding};
        ImGui::SetNextWindowContentSize(content);
        {
            const Scroller scroller("editor",
                                    {rect_.left + editor_gutter, rect_.top, rect_.right - 2, rect_.bottom - 2},
                                    ImGuiMod_Shift, content.x);
            origin_ = {scroller.origin.x + 2, scroller.origin.y + editor_padding};
            take_input(content);
            lines = lines_in(draft_.text);
            if (view_ != nullptr) marks_ = marks_on_draft(state_, *view_, story_, lines);
            paint_text(lines);
            scroll(scroller);
        }
        paint_gutter(lines.size());
    }

private:
    [[nodiscard]] float y_of(std::size_t line) const { return origin_.y + size_ * (static_cast<float>(line) - 0.5F); }
    [[nodiscard]] std::size_t first_line() const {
        return static_cast<std::size_t>(std::max((rect_.top - origin_.y) / size_, 1.0F));
    }

    void take_input(ImVec2 content) {
        // The box would answer Escape by throwing away all that was typed. One that is not drawn just loses the keys.
        if (state_.is_typing && ImGui::IsKeyDown(ImGuiKey_Escape)) return void(caret_.is_leaving = true);
        if (std::exchange(caret_.is_leaving, false) || state_.overlay != Overlay::none)
            return void(state_.is_typing = false);
        if (std::exchange(caret_.revision, draft_.revision()) != draft_.revision() && state_.is_typing)
            state_.edit(draft_.path(), caret_.line);
        ImGui::SetCursorScreenPos({origin_.x, origin_.y});
        ImGui::PushID(draft_.revision());
        push_font(Face::mono, size_);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
        for (const ImGuiCol part : {ImGuiCol_Text, ImGuiCol_FrameBg, ImGuiCol_NavCursor})
            ImGui::PushStyleColor(part, 0U);
        if (caret_.wants_keys && !ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
        ImGui::InputTextMultiline(
            "##text", &draft_.text, {content.x + beyond_any_text, content.y + beyond_any_text},
            ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackEdit,
            follow_caret, &caret_);
        caret_.wants_keys &= !ImGui::IsItemActive();
        state_.is_typing = ImGui::IsItemActive() || caret_.wants_keys;
        ImGui::PopStyleColor(3);
        ImGui::PopStyleVar();
        ImGui::PopFont();
        ImGui::PopID();
    }

    void paint_text(const std::vector<std::string_view>& lines) const {
        const auto band = [&](std::uint32_t line) {
            return Rect{rect_.left, y_of(line) - size_ / 2, rect_.right, y_of(line) + size_ / 2};
        };
        if (state_.is_typing) paint(Box{band(caret_.line), Ink::neutral_wash});
        for (const StoryMark& mark : marks_) paint(Box{band(mark.at.line), wash_of(mark.ink)});
        for (std::size_t line = first_line(); line <= lines.size() && y_of(line - 1) < rect_.bottom; ++line) {
            float x = origin_.x;
            for (Token& token : tokens_of(with_wide_tabs(lines[line - 1])))
                x += paint(Text{{x, y_of(line)}, std::move(token.text), token.ink, size_});
        }
    }

    void scroll(const Scroller& scroller) {
        const auto reveal_line = [&](std::uint32_t line, float context) {
            const float y = y_of(line) - scroller.origin.y;
            scroller.reveal(y - context * size_, y + (context + 1) * size_);
        };
        if (ImGui::IsWindowAppearing()) return;
        if (!marks_.empty() && std::exchange(caret_.marked_run, view_->run).lock() != view_->run && !state_.is_typing) {
            const auto lit = std::ranges::find_if(marks_, [](const StoryMark& mark) { return mark.ink != Ink::muted; });
            reveal_line((lit != marks_.end() ? *lit : marks_.front()).at.line, 5);
            state_.is_animating = true;
        }
        if (const std::uint32_t line = std::exchange(caret_.line_to_show, 0)) reveal_line(line, 5);
        if (caret_.frames_to_follow == 0) return;
        --caret_.frames_to_follow;
        state_.is_animating = true;
        reveal_line(caret_.line, 1);
        const std::string_view text = draft_.text;
        const std::size_t position = std::min(caret_.position, text.size());
        const std::size_t start = start_of_line(text, position);
        const float x = width_of(with_wide_tabs(text.substr(start, position - start)), size_, Face::mono);
        ImGui::SetScrollX(
            std::clamp(ImGui::GetScrollX(), x + 30 - std::max(scroller.width, 60.0F), std::max(x - 30, 0.0F)));
    }

    void paint_gutter(std::size_t count) const {
        ImGui::PushClipRect({rect_.left, rect_.top}, {rect_.left + editor_gutter, rect_.bottom - 2}, true);
        for (std::size_t line = first_line(); line <= count && y_of(line - 1) < rect_.bottom; ++line) {
            const float y = y_of(line);
            float x = rect_.left + 13;
            std::string tip;
            for (const StoryMark& mark : marks_) {
                if (mark.at.line != line || mark.label.empty()) continue;
                paint_badge({x, y}, mark.label, mark.ink);
                x += 17;
                tip += (tip.empty() ? "" : "\n") + mark.text;
            }
            if (x < rect_.left + 40)
                paint(Text{{rect_.left + editor_gutter - 8, y},
                           std::to_string(line),
                           Ink::faint,
                           size_ - 2,
                           Face::mono,
                           Align::right});
            if (!tip.empty() && is_hovered({rect_.left, y - size_ / 2, rect_.left + editor_gutter, y + size_ / 2}))
                show_tooltip(tip);
        }
        ImGui::PopClipRect();
    }

    State& state_;
    Caret& caret_;
    Draft& draft_;
    const RunView* view_;
    const std::vector<StoryMark>& story_;
    Rect rect_;
    float size_;
    Point origin_;
    std::vector<StoryMark> marks_;
};

void draw_editor_heading(State& state, const Rect& rect) {
    const Draft& draft = *state.draft;
    ButtonRow buttons{rect.right - 8, rect.top + 6};
    if (state.tab == Tab::file && buttons.add("Done")) state.is_editing = false;
    if (buttons.add("Save", draft.is_unsaved()) || is_command(ImGuiKey_S)) state.save();
    if (buttons.add("My editor") || is_command(ImGuiKey_G)) state.open_in_own_editor(draft.path(), state.caret.line);
    if (state.tab == Tab::file && state.lesson() != nullptr && buttons.add("Start again", false, ImGuiKey_X))
        state.restart_what_if();
    if (state.editable_files().size() > 1 && buttons.add("Next file", false, ImGuiKey_Tab)) state.edit_next_file();
    if (is_command(ImGuiKey_E) && state.tab == Tab::file && state.is_typing) {
        state.is_editing = false;
    } else if (is_command(ImGuiKey_E)) {
        state.edit(state.draft->path(), state.caret.line);
    }
    const std::string name = state.draft->path().filename().string() + (state.draft->is_unsaved() ? " · unsaved" : "");
    paint(Text{{rect.left + 14, rect.top + 18},
               fit_mono(name, body_size, buttons.right - rect.left - 20),
               state.draft->is_unsaved() ? Ink::caution : Ink::muted,
               body_size});
}

// Gives its bottom.
float draw_conflict(State& state, const Rect& rect) {
    Draft& draft = *state.draft;
    Column column{rect.left + 14, rect.right - 14, rect.top + 6};
    const std::string text = fmt::format(
        "Another program changed this file while you had unsaved edits. You now see its version. Yours is kept beside "
        "it, "
        "as {}.",
        draft.conflict().filename().string());
    const float bottom = column.y + column.height_of(text, body_size - 1) + 38;
    paint(Box{{rect.left + 4, rect.top, rect.right - 4, bottom}, Ink::caution_wash, Ink::caution, 6});
    column.paragraph(text, Ink::text, body_size - 1);
    ButtonRow buttons{rect.right - 12, column.y};
    if (buttons.add("Keep this one (Ctrl K)") || is_command(ImGuiKey_K)) draft.keep_theirs();
    if (buttons.add("Use mine (Ctrl M)") || is_command(ImGuiKey_M)) state.take_mine_back();
    return bottom + 4;
}

}  // namespace

void draw_editor(State& state, const RunView* view, const std::vector<StoryMark>& story, const Rect& rect) {
    paint(Box{rect, Ink::panel, state.is_typing ? Ink::faint : Ink::none, 6});
    if (state.draft == nullptr) return;
    ImGui::PushID("editor");
    draw_editor_heading(state, rect);
    Rect body{rect.left, rect.top + 36, rect.right, rect.bottom};
    if (!state.draft->conflict().empty()) body.top = draw_conflict(state, body);
    ImGui::PushID(state.draft);
    Editor(state, view, story, body).draw();
    ImGui::PopID();
    ImGui::PopID();
    state.has_drawn_editor = true;
}

}  // namespace structlab::viewer
