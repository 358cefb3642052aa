// What covers the page for a moment: the help, or a question.
#include <algorithm>
#include <span>

#include "viewer/layout/palette.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

constexpr float line_height = 24;

using KeyRow = std::array<const char*, 2>;

void draw_key_rows(Column& column, const char* heading, std::span<const KeyRow> keys) {
    column.heading(heading);
    for (const auto& [key, meaning] : keys) {
        paint(Text{{column.left, column.y + line_height / 2}, key, Ink::text, body_size});
        paint(Text{{column.left + 160, column.y + line_height / 2}, meaning, Ink::muted, body_size - 1, Face::sans});
        column.y += line_height;
    }
}

void draw_keys_inside(Column& column) {
    constexpr auto keys = std::to_array<KeyRow>({
        {"← →  Home  End", "step the thread"},
        {"B   Shift B", "the next barrier; the one before"},
        {"↑ ↓   Enter", "choose a line; go there"},
        {"W A S D", "another thread (Shift: another block)"},
        {"P   X", "pin this thread beside the next; exchange"},
        {"U   PgUp  PgDn", "the caller's variables; scroll them"},
        {"Tab", "select an element of the next array"},
        {"  Shift ← ↑ ↓ →", "move in it"},
        {"  Z", "enlarge it"},
        {"  G", "go to the next thread that uses it"},
        {"R", "the line's other requests to memory"},
        {"/", "type a block, thread, launch, index or width"},
        {"N   Shift N", "the next launch; the one before"},
        {"K", "back to the mistake"},
        {"Esc   I", "back to the whole run"},
    });
    draw_key_rows(column, "INSIDE A KERNEL", keys);
}

void draw_keys(Column& column) {
    constexpr auto keys = std::to_array<KeyRow>({
        {"← →  Home  End", "step through the run"},
        {"Space", "play or pause"},
        {"K   N", "the key step; the next finding"},
        {"D   L", "next CUDA call; past a loop (Shift: back)"},
        {"I", "step inside the launch"},
        {"[  ]", "the step of the line above or below"},
        {"↑ ↓   Esc", "select a field; select nothing"},
        {"G", "go where the selected pointer leads"},
        {"/", "find an object by its name"},
        {"V   U", "show all; unfold std::vector and the like"},
        {"A", "open the whole array, or close it"},
        {"  J   Shift J", "go to an index; set the width"},
        {"  Shift ← ↑ ↓ →", "move in it"},
        {"Z", "give memory the whole window"},
        {"PgUp  PgDn", "scroll memory, or the page"},
        {"  with Shift", "the source"},
        {"  with Ctrl, Alt", "the story; the output"},
        {"Tab", "the next source file"},
        {"P B F C W E   M", "the six tabs; the course"},
        {"1 to 9   Enter", "predict; go on"},
        {"H S R X N", "hint, solution, run, reset, skip"},
        {"Ctrl E   Ctrl S", "edit (Esc leaves the text); save"},
        {"Ctrl G   Ctrl Enter", "my own editor; apply the fix"},
        {"O   T", "open a file; the theme"},
        {"Ctrl + − 0   Ctrl Q", "zoom; quit"},
    });
    draw_key_rows(column, "KEYS", keys);
}

void draw_legend(Column& column) {
    const auto add = [&](const Scene& sample, const char* meaning) {
        paint(sample, {{column.left, column.y + 3}});
        paint(Text{{column.left + 68, column.y + line_height / 2}, meaning, Ink::muted, body_size - 1, Face::sans});
        column.y += line_height;
    };
    const auto arrow = [](Ink ink, Stroke stroke) { return Scene{.arrows = {{{{4, 10}, {54, 10}}, ink, stroke}}}; };
    const Rect swatch{0, 0, 54, 19};
    const auto boxed = [&](const Box& box) { return Scene{.boxes = {{swatch, Ink::card, Ink::none, 3}, box}}; };
    column.heading("THE PICTURE");
    add(arrow(Ink::host, Stroke::plain), "a pointer to host memory");
    add(arrow(Ink::device, Stroke::plain), "a pointer to device memory");
    add(arrow(Ink::both, Stroke::plain), "a pointer to memory that both sides reach");
    add(arrow(Ink::device, Stroke::bold), "selected, or followed by the faulting thread");
    add(arrow(Ink::alarm, Stroke::illegal), "a pointer that was used illegally");
    add(arrow(Ink::muted, Stroke::dangling), "a pointer to something that is gone");
    add({.texts = {{{27, 10}, "ø ? †", Ink::text, 18, Face::mono, Align::centre}}}, "null; never set; dangling");
    add(arrow(Ink::caution, Stroke::copy), "a copy");
    add({.boxes = {{swatch, Ink::neutral_wash, Ink::none, 9}}, .texts = {{{10, 10}, "+ 9", Ink::muted, 15}}},
        "objects that are folded away");
    add(boxed({swatch, Ink::changed_wash, Ink::none, 3}), "changed in this step");
    add(boxed({{9, 15, 26, 17}, Ink::device}), "within the span that the kernel read or wrote");
    add(boxed({swatch, Ink::faint, Ink::none, 0, Pattern::dotted}), "padding");
    add(boxed({swatch, Ink::rule, Ink::none, 0, Pattern::hatched}), "never written");
    add(boxed({swatch, Ink::caution_wash, Ink::none, 0, Pattern::crossed}), "a short copy did not reach this");
    add(boxed({swatch, Ink::alarm_wash, Ink::alarm, 3, Pattern::hatched, true}), "outside the allocation");
    add({.boxes = {{swatch, Ink::none, Ink::rule, 3}}}, "freed");
    add(boxed({swatch, Ink::none, Ink::caution, 3, Pattern::solid, true}), "leaked");
    column.heading("A WHOLE ARRAY");
    const auto shaded = [&](bool is_changed) {
        Scene scene;
        for (int step = 0; step < 6; ++step)
            scene.boxes.push_back(
                {Rect{0, 0, 9, 19}.moved({9.0F * static_cast<float>(step), 0}), heat_of(step / 5.0, is_changed)});
        return scene;
    };
    add(shaded(false), "from the least value to the greatest");
    add(shaded(true), "changed in this step: a bar, or a dashed frame");
    add({.boxes = {{swatch, Ink::alarm, Ink::none, 3}}}, "NaN or infinite: the word, or a ring");
}

void draw_help(const Rect& rect, bool is_inside) {
    Scroller scroller("help", rect, ImGuiMod_None);
    Column keys{scroller.origin.x + 28, rect.centre().x, scroller.origin.y + 8};
    Column legend{rect.centre().x + 30, rect.right, keys.y};
    is_inside ? draw_keys_inside(keys) : draw_keys(keys);
    draw_legend(legend);
    scroller.height = std::max(keys.y, legend.y) - scroller.origin.y;
}

}  // namespace

void draw_overlay(State& state, const Rect& rect) {
    const bool is_help = state.overlay == Overlay::help;
    const Rect panel = rect.inset(std::max((rect.width() - 900) / 2, 8.0F),
                                  std::max((rect.height() - (is_help ? 680.0F : prompt_height(state))) / 2, 8.0F));
    paint(Box{panel, Ink::panel, Ink::rule, 8});
    is_help ? draw_help({panel.left, panel.top + 4, panel.right, panel.bottom - 48}, state.inside.view != nullptr)
            : draw_prompt(state, panel);
    if (button({panel.right - 118, panel.bottom - 44, panel.right - 28, panel.bottom - 14}, "Close", false,
               ImGuiKey_Escape) ||
        is_pressed(ImGuiKey_F1))
        state.overlay = Overlay::none;
}

}  // namespace structlab::viewer
