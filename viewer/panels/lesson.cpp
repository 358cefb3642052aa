// The pages of a lesson around its two runs: the prediction, the comparison, and the map of the course.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float widest_text = 780;

void draw_choice(State& state, std::size_t index, Column& column) {
    const course::Choice& choice = state.lesson->choices[index];
    const bool is_chosen = state.prediction() == &choice;
    Column text{column.left + 44, column.right - 14, column.y + 12};
    const Rect rect{column.left, column.y, column.right, column.y + 24 + text.height_of(choice.text, body_size + 1)};
    if (is_clicked(rect, choice.text.c_str()) || is_pressed(static_cast<ImGuiKey>(ImGuiKey_1 + index)))
        state.predict(index);
    paint(Box{rect, is_chosen ? Ink::button_lit : Ink::card, ImGui::IsItemHovered() ? Ink::faint : Ink::none, 6});
    paint_badge({rect.left + 22, rect.top + 23}, std::to_string(index + 1), is_chosen ? Ink::text : Ink::muted);
    text.paragraph(choice.text, Ink::text, body_size + 1);
    column.y = rect.bottom + 8;
}

void draw_half(Job& job, const char* title, Ink ink, const Rect& rect) {
    ImGui::PushID(title);
    paint(Text{{rect.left + 4, rect.top + 10}, title, ink, body_size, Face::bold});
    const Rect body{rect.left, rect.top + 26, rect.right, rect.bottom};
    if (RunView* view = job.result.view.get()) {
        const trace::StepIndex own_step = view->step;
        view->step = view->key_step();
        draw_memory(*view, body);
        view->step = own_step;
    } else {
        draw_absence(job, body);
    }
    ImGui::PopID();
}

}  // namespace

void draw_prediction(State& state, const Rect& rect) {
    const course::Lesson& lesson = *state.lesson;
    const float split = rect.left + rect.width() * 0.42F;
    draw_listing(state.lesson_source, {rect.left, rect.top, split, rect.bottom});
    const Rect page{split + margin, rect.top, rect.right, rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    Scroller scroller("question", page.inset(0, 4));
    Column column{scroller.origin.x + 36, scroller.origin.x + std::min(scroller.width - 36, widest_text),
                  scroller.origin.y + 28};
    column.paragraph(lesson.title, Ink::text, heading_size + 7, Face::bold);
    column.paragraph(lesson.situation, Ink::text, body_size + 2);
    column.y += 14;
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

void draw_comparison(State& state, const Rect& rect) {
    const course::Lesson& lesson = *state.lesson;
    const float text_top = rect.bottom - std::clamp(rect.height() * 0.3F, 150.0F, 250.0F);
    const float middle = rect.centre().x;
    draw_half(state.broken, "BROKEN", Ink::alarm, {rect.left, rect.top, middle - 14, text_top - margin});
    draw_half(state.fixed, "FIXED", Ink::device, {middle + 14, rect.top, rect.right, text_top - margin});
    const Rect page{rect.left, text_top, rect.right, rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    Scroller scroller("advice", page.inset(0, 4));
    const float third = (scroller.width - 40) / 3;
    const auto column_at = [&](float index) {
        return Column{scroller.origin.x + 22 + third * index, scroller.origin.x + third * (index + 1),
                      scroller.origin.y};
    };
    std::array columns{column_at(0), column_at(1), column_at(2)};
    columns[0].heading("THE FIX");
    columns[0].paragraph(lesson.fix, Ink::text, body_size - 1);
    columns[1].heading("OTHER WAYS");
    for (const std::string& other : lesson.other_fixes) columns[1].paragraph(other, Ink::text, body_size - 1);
    Column& last = columns[2];
    last.heading("ON A REAL GPU");
    last.paragraph(lesson.on_real_gpu, Ink::text, body_size - 1);
    if (button({last.left, last.y + 4, last.left + 210, last.y + 38}, "Try the exercise   →", true, ImGuiKey_Enter))
        state.show(Tab::exercise);
    scroller.height = std::max({columns[0].y, columns[1].y, last.y + 44}) - scroller.origin.y;
}

void draw_course_map(State& state, const Rect& rect) {
    paint(Box{rect, Ink::panel, Ink::none, 6});
    Scroller scroller("map", rect.inset(0, 4));
    const float left = scroller.origin.x + std::max((scroller.width - widest_text) / 2, 24.0F);
    Column column{left, std::min(left + widest_text, rect.right - 24), scroller.origin.y + 24};
    column.paragraph("How structs travel between host and GPU", Ink::text, heading_size + 7, Face::bold);
    column.paragraph("Take the lessons in any order. To see a program of your own, drop its .cu file on this window.",
                     Ink::muted);
    const course::Lesson* chosen = nullptr;
    std::string chapter;
    int number = 0;
    for (const course::Lesson& lesson : state.course.lessons) {
        if (lesson.chapter != chapter) column.heading(chapter = lesson.chapter);
        const Rect row{column.left, column.y, column.right, column.y + 42};
        ++number;
        if (is_clicked(row, lesson.id.c_str()) ||
            (number <= 9 && is_pressed(static_cast<ImGuiKey>(ImGuiKey_0 + number))))
            chosen = &lesson;
        paint(Box{row, &lesson == state.lesson ? Ink::button_lit : Ink::card,
                  ImGui::IsItemHovered() ? Ink::faint : Ink::none, 6});
        paint(Text{{row.left + 18, row.centre().y},
                   fmt::format("{}    {}", number, lesson.title),
                   Ink::text,
                   body_size + 1,
                   Face::sans});
        const bool passed = state.progress.passed.contains(lesson.id);
        paint(Text{{row.right - 18, row.centre().y},
                   passed ? "passed  ✓" : lesson.id,
                   passed ? Ink::device : Ink::muted,
                   body_size - 1,
                   Face::mono,
                   Align::right});
        column.y = row.bottom + 6;
    }
    column.heading("Keys");
    column.paragraph(
        "← → step     Space play     K key step     N next finding     ↑ ↓ scroll memory     Enter go on\n"
        "P B F C E the five tabs     M this page     T theme     Ctrl + − zoom",
        Ink::muted, body_size - 1);
    scroller.height = column.y + 20 - scroller.origin.y;
    if (chosen != nullptr) state.open_lesson(*chosen);
}

}  // namespace structlab::viewer
