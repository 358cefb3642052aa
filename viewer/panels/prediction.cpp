// The question that comes before a lesson's run.
#include <algorithm>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float widest_text = 780;

void draw_choice(State& state, std::size_t index, Column& column) {
    const course::Choice& choice = state.lesson()->choices[index];
    const bool is_chosen = state.prediction() == &choice;
    Column text{column.left + 44, column.right - 14, column.y + 9};
    const Rect rect{column.left, column.y, column.right, column.y + 18 + text.height_of(choice.text, body_size + 1)};
    if (is_clicked(rect, choice.text.c_str()) || is_pressed(static_cast<ImGuiKey>(ImGuiKey_1 + index)))
        state.predict(index);
    paint(Box{rect, is_chosen ? Ink::button_lit : Ink::card, ImGui::IsItemHovered() ? Ink::faint : Ink::none, 6});
    paint_badge({rect.left + 22, rect.top + 20}, std::to_string(index + 1), is_chosen ? Ink::text : Ink::muted);
    text.paragraph(choice.text, Ink::text, body_size + 1);
    column.y = rect.bottom + 6;
}

}  // namespace

void draw_prediction(State& state, const Rect& rect) {
    const course::Lesson& lesson = *state.lesson();
    const float split = rect.left + rect.width() * 0.42F;
    draw_listing(state.lesson_source, {rect.left, rect.top, split, rect.bottom});
    const Rect page{split + margin, rect.top, rect.right, rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    Scroller scroller("question", page.inset(0, 4), ImGuiMod_None);
    Column column{scroller.origin.x + 36, scroller.origin.x + std::min(scroller.width - 36, widest_text),
                  scroller.origin.y + 22};
    column.paragraph(lesson.title, Ink::text, heading_size + 7, Face::bold);
    column.paragraph(lesson.situation, Ink::text, body_size + 2);
    column.y += 4;
    column.heading("PREDICT");
    column.paragraph(lesson.question, Ink::text, heading_size, Face::bold);
    column.y += 6;
    for (std::size_t index = 0; index < lesson.choices.size(); ++index) draw_choice(state, index, column);
    column.y += 10;
    const course::Choice* chosen = state.prediction();
    if (chosen != nullptr)
        column.paragraph((chosen->is_right ? "✓  " : "Not quite. ") + chosen->reply,
                         chosen->is_right ? Ink::device : Ink::caution, body_size + 2);
    column.y += 10;
    if (button({column.left, column.y, column.left + 210, column.y + 38},
               chosen != nullptr ? "Watch it run   →" : "Skip the question   →", chosen != nullptr, ImGuiKey_Enter))
        state.show(Tab::broken);
    scroller.height = column.y + 60 - scroller.origin.y;
}

}  // namespace structlab::viewer
