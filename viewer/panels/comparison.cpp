// The two runs of a lesson side by side, what the fix changes, and the advice that goes with it.
#include <algorithm>

#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float text_size = body_size - 1;
constexpr float run_button_width = 54;

void draw_half(Job& job, const char* title, Ink ink, const Rect& rect) {
    ImGui::PushID(title);
    const float x = rect.left + 16 + paint(Text{{rect.left + 4, rect.top + 9}, title, ink, body_size, Face::bold});
    const Rect body{rect.left, rect.top + 22, rect.right, rect.bottom};
    if (RunView* view = job.result.view.get()) {
        if (view->step != view->key_step) view->go_to(view->key_step);
        const std::string& output = view->run->trace.standard_output;
        std::string line = output.substr(0, output.find_last_not_of('\n') + 1);
        std::ranges::replace(line, '\n', ' ');
        if (!line.empty())
            paint(
                Text{{x, rect.top + 9}, fit_mono("prints: " + line, text_size, rect.right - x), Ink::muted, text_size});
        draw_memory(*view, body);
    } else {
        draw_absence(job, body);
    }
    ImGui::PopID();
}

// The fix on the left and the other ways on the right, with the real GPU under whichever is shorter.
float write_advice(State& state, const Rect& rect, bool only_measures) {
    const course::Lesson& lesson = *state.lesson();
    Column left{rect.left + 18, rect.centre().x - 10, rect.top - 2, only_measures};
    Column right{rect.centre().x + 10, rect.right - 18, rect.top - 2, only_measures};
    left.heading("THE FIX");
    left.paragraph(lesson.fix, Ink::text, text_size);
    right.heading("OTHER WAYS");
    for (std::size_t index = 0; index < lesson.other_fixes.size(); ++index) {
        const course::OtherFix& other = lesson.other_fixes[index];
        Column text = right.indented(other.program.empty() ? 0 : run_button_width + 8);
        text.paragraph(other.text, Ink::text, text_size);
        const Rect run{right.left, right.y, right.left + run_button_width, right.y + 21};
        const auto key = static_cast<ImGuiKey>(ImGuiKey_1 + index);
        if (!only_measures && !other.program.empty() && button(run, "Run " + std::to_string(index + 1), false, key))
            state.what_if(lesson.request(other));
        right.y = text.y;
    }
    Column& shorter = left.y <= right.y ? left : right;
    shorter.y -= 6;
    shorter.heading("ON A REAL GPU");
    shorter.paragraph(lesson.on_real_gpu, Ink::text, text_size);
    return std::max(left.y, right.y) - rect.top;
}

}  // namespace

void draw_comparison(State& state, const Rect& rect) {
    const float split = rect.left + std::clamp(rect.width() * 0.37F, 300.0F, 540.0F);
    const float wanted = write_advice(state, {split + 8, 0, rect.right, 0}, true) + 6;
    const float text_top = rect.bottom - std::clamp(wanted, rect.height() * 0.3F, rect.height() * 0.42F);
    const float middle = rect.centre().x;
    draw_half(state.broken, "BROKEN", Ink::alarm, {rect.left, rect.top, middle - 12, text_top - 8});
    draw_half(state.fixed, "FIXED", Ink::device, {middle + 12, rect.top, rect.right, text_top - 8});

    const Rect changes{rect.left, text_top, split, rect.bottom};
    paint(Box{changes, Ink::panel, Ink::none, 6});
    paint(Text{{changes.left + 16, changes.top + 20}, "WHAT CHANGES", Ink::muted, text_size, Face::bold});
    draw_difference(state.fix, {changes.left, changes.top + 34, changes.right, changes.bottom});
    if (state.has_tab(Tab::exercise) &&
        button({changes.right - 178, changes.top + 6, changes.right - 8, changes.top + 33}, "Try the exercise   →",
               true, ImGuiKey_Enter))
        state.show(Tab::exercise);

    const Rect page{split + 8, text_top, rect.right, rect.bottom};
    paint(Box{page, Ink::panel, Ink::none, 6});
    Scroller scroller("advice", page.inset(0, 2), ImGuiMod_Ctrl);
    scroller.height = write_advice(state, {page.left, scroller.origin.y, page.right, 0}, false);
}

}  // namespace structlab::viewer
