// The one-line questions: a file's path, an object's name, an array's index or width.
#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "analysis/shape.h"
#include "base/error.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr std::size_t most_matches = 10;
constexpr float match_height = 27;

// Gives whether Enter was pressed.
bool ask_for_line(Prompt& prompt, const std::string& question, const std::string& advice, Column& column) {
    column.paragraph(question, Ink::text, heading_size, Face::bold);
    column.paragraph(prompt.problem.empty() ? advice : prompt.problem,
                     prompt.problem.empty() ? Ink::muted : Ink::caution);
    ImGui::SetCursorScreenPos({column.left, column.y + 4});
    ImGui::SetNextItemWidth(column.right - column.left);
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {10, 8});
    const bool is_entered = ImGui::InputText("##answer", &prompt.typed,
                                             ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    column.y += 46;
    return is_entered;
}

void ask_for_path(State& state, Column& column) {
    if (!ask_for_line(state.prompt, "Open a .cu file or a saved trace",
                      "Type or paste its path, and press Enter. You can also drop a file on the window.", column) ||
        state.prompt.typed.empty())
        return;
    std::string path = state.prompt.typed;
    if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/")) path.replace(0, 1, home);
    state.open_file(path);
    state.overlay = Overlay::none;
}

void ask_for_name(State& state, RunView& view, Column& column) {
    Prompt& prompt = state.prompt;
    bool is_chosen =
        ask_for_line(prompt, "Find an object",
                     "Type a part of its name; ↑ ↓ and Enter choose. An index opens an array: cells[3][17]", column);
    if (prompt.searched_for != prompt.typed || prompt.searched_in != view.run) {
        prompt = {.typed = prompt.typed,
                  .searched_for = prompt.typed,
                  .searched_in = view.run,
                  .matches = view.search(prompt.typed, most_matches)};
    }
    if (prompt.matches.empty()) return column.paragraph("Nothing in this run has that in its name.", Ink::muted);
    if (is_pressed(ImGuiKey_DownArrow, true)) prompt.chosen = std::min(prompt.chosen + 1, prompt.matches.size() - 1);
    if (is_pressed(ImGuiKey_UpArrow, true)) prompt.chosen -= std::min<std::size_t>(prompt.chosen, 1);
    for (std::size_t index = 0; index < prompt.matches.size(); ++index, column.y += match_height) {
        const analysis::Object& object = *prompt.matches[index].object;
        const Rect row{column.left, column.y, column.right, column.y + match_height};
        if (is_clicked(row, std::to_string(index).c_str())) std::tie(prompt.chosen, is_chosen) = std::pair(index, true);
        if (index == prompt.chosen) paint(Box{row, Ink::button_lit, Ink::faint, 4});
        const char* when = object.born >= view.time() ? " · later" : " · gone";
        const std::string detail = fmt::format("{} · {}{}", analysis::type_name_of(view.run->model, object),
                                               analysis::region_of(object), object.is_alive(view.time()) ? "" : when);
        paint(Text{{row.left + 10, row.centre().y},
                   fit_mono(analysis::title_of(object), body_size + 1, row.width() * 0.45F),
                   Ink::text,
                   body_size + 1});
        paint(Text{{row.right - 10, row.centre().y},
                   fit_mono(detail, body_size - 1, row.width() * 0.5F),
                   Ink::muted,
                   body_size - 1,
                   Face::mono,
                   Align::right});
    }
    if (!is_chosen) return;
    view.show(prompt.matches[prompt.chosen]);
    state.overlay = Overlay::none;
}

void ask_about_array(State& state, ArrayView& array, Column& column) {
    const std::string& name = array.array().name;
    if (state.overlay == Overlay::index) {
        if (!ask_for_line(
                state.prompt, "Go to an element of " + name,
                fmt::format("Its index, below {}; or its row and its column, as in 3, 17.", array.array().count),
                column))
            return;
        array.go_to(state.prompt.typed);
    } else {
        if (!ask_for_line(state.prompt, "How many elements are in a row of " + name + "?",
                          fmt::format("It has {} in all, and {} in a row now.", array.array().count, array.columns()),
                          column))
            return;
        array.set_columns(state.prompt.typed);
    }
    state.overlay = Overlay::none;
}

}  // namespace

float prompt_height(const State& state) {
    return state.overlay == Overlay::find ? 180 + match_height * most_matches : 180;
}

void draw_prompt(State& state, const Rect& rect) {
    Column column{rect.left + 28, rect.right - 28, rect.top + 20};
    RunView* view = state.current_view();
    try {
        if (state.overlay == Overlay::open) return ask_for_path(state, column);
        if (state.overlay == Overlay::find && view != nullptr) return ask_for_name(state, *view, column);
        if (view != nullptr && view->array) return ask_about_array(state, *view->array, column);
        state.overlay = Overlay::none;  // the program was saved, and has run again
    } catch (const base::Error& error) {
        state.prompt.problem = std::string(error.what()) + ".";
    }
}

}  // namespace structlab::viewer
