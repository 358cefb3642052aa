// How the picture of a launch's inside is divided, with its top bar, its timeline and its story.
#include <fmt/format.h>

#include <filesystem>

#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {
namespace {

constexpr float sheet_gap = 8;
constexpr float path_height = 44;
constexpr float visit_width = 42;

void draw_path(const InsideView& view, const Rect& rect, Sheet& sheet) {
    sheet.boxes.push_back({rect, Ink::panel});
    const Rect line = rect.inset(8, 7);
    float left = line.left + 6;
    float right = line.right;
    if (sheet.has_controls) {
        sheet.button({line.left, line.top, line.left + 108, line.bottom}, "‹ Whole run",
                     "Back to host and device (Esc)", [](InsideView& shown) { shown.is_left = true; });
        left += 116;
        const auto next = [&](float width) {
            return Rect{(right -= width + 4) + 4, line.top, right + width + 4, line.bottom};
        };
        sheet.go_to = next(64);
        sheet.button(sheet.go_to, "Go to…", "A block, a thread, a launch or an element, by its number (/)",
                     [](InsideView&) {});
        if (view.run->model.launches.size() > 1) {
            sheet.button(next(76), "Launch ›", "The next launch (N)",
                         [](InsideView& shown) { shown.go_to_launch(true); });
            sheet.button(next(28), "‹", "The launch before (Shift N)",
                         [](InsideView& shown) { shown.go_to_launch(false); });
        }
        if (view.finding != nullptr && !view.is_at_finding())
            sheet.button(next(110), "The mistake", "Back to its threads (K)",
                         [](InsideView& shown) { shown.enter(*shown.finding); });
    }
    std::string path = fmt::format("launch {}: {}", view.launch.number, view.launch.spelled());
    if (view.first)
        path += fmt::format("  ›  block {}  ›  thread {}", short_index(view.first->who().block, view.launch->grid),
                            short_index(view.first->who().thread, view.launch->block));
    const std::string file =
        std::filesystem::path(view.run->trace.sources[view.line_in_frame().file].name).filename().string() + " › ";
    if (mono_width(file + path, 17) < right - left)
        left += sheet.write({left, line.centre().y}, file, Ink::muted, 17, Face::mono, right - left);
    sheet.write({left, line.centre().y}, path, Ink::text, 17, Face::mono, right - left - 8);
}

void draw_visits(const InsideView& view, bool is_second, const Rect& rect, Sheet& sheet) {
    const Follower& follower = is_second ? *view.second : *view.first;
    const Ink ink = ink_of_thread(view, is_second);
    const float y = rect.centre().y;
    const float left = rect.left + 112;
    sheet.write({rect.left, y}, "thread " + short_index(follower.who().thread, view.launch->block), ink, 13, Face::sans,
                108);
    if (follower.visits.empty()) return;
    const std::size_t current = follower.visit_index();
    const trace::BlockRecord& record = *follower.block->record;
    const bool goes_on =
        record.end == trace::BlockEnd::goes_on && !follower.block->has_ended(follower.thread, record.steps.size());
    sheet.write({rect.right, y},
                fmt::format("{}{} / {}{}", record.first_step > 0 ? "… " : "", current + 1, follower.visits.size(),
                            goes_on ? " …" : ""),
                Ink::muted, 13, Face::sans, 100, Align::right);
    const std::size_t shown = std::min(
        follower.visits.size(), static_cast<std::size_t>(std::max((rect.right - 90 - left) / visit_width, 1.0F)));
    const std::size_t start = std::min(current - std::min(current, shown / 2), follower.visits.size() - shown);
    sheet.boxes.push_back({{left + 10, y - 1, left + visit_width * static_cast<float>(shown) - 20, y + 1}, Ink::rule});
    for (std::size_t index = start; index < start + shown; ++index) {
        const trace::WarpStep& step = follower.block->step(follower.visits[index].first);
        const float x = left + visit_width * static_cast<float>(index - start);
        const Rect pill{x, y - 9, x + 30, y + 9};
        sheet.boxes.push_back({pill, index == current ? ink : Ink::card, Ink::none, 9});
        sheet.write(pill.centre(), std::to_string(step.at.line), index == current ? Ink::panel : Ink::muted, 13,
                    Face::mono, pill.width(), Align::centre);
        if (step.end == trace::StepEnd::barrier) sheet.boxes.push_back({{x + 35, y - 13, x + 38, y + 13}, Ink::both});
        sheet.targets.push_back(
            {pill.inset(-5, -3),
             [index, is_second](InsideView& chosen, Click) {
                 if (is_second) chosen.swap_threads();
                 chosen.go_to_visit(index);
             },
             [tip = std::string(view.run->source.line(step.at).substr(0, 200))](Point) { return tip; }});
    }
}

void draw_inner_timeline(const InsideView& view, const Rect& rect, Sheet& sheet) {
    sheet.panel(rect);
    sheet.targets.push_back({.rect = rect, .scroll = [](InsideView& shown, int by) { shown.step_by(by); }});
    float x = rect.left + 6;
    const auto next = [&](float width) {
        return Rect{(x += width + 4) - width, rect.centre().y - 15, x, rect.centre().y + 15};
    };
    if (sheet.has_controls) {
        sheet.button(next(34), "←", "One line back (Left)", [](InsideView& shown) { shown.step_by(-1); });
        sheet.button(next(66), "Step →", "One line on (Right)", [](InsideView& shown) { shown.step_by(1); });
        sheet.button(next(66), "Barrier", "On to the next barrier (B), or back with Shift B",
                     [](InsideView& shown) { shown.go_to_barrier(true); });
        sheet.button(next(70), view.second ? "Unpin" : "Pin",
                     "Keep this thread beside whichever you choose next (P); X exchanges the two",
                     [](InsideView& shown) { shown.toggle_second(); });
    }
    const Rect rows{x + 14, rect.top + 2, rect.right - 14, rect.bottom - 2};
    if (view.second) draw_visits(view, true, {rows.left, rows.top, rows.right, rows.centre().y}, sheet);
    draw_visits(view, false, {rows.left, view.second ? rows.centre().y : rows.top, rows.right, rows.bottom}, sheet);
}

void draw_uses(const InsideView& view, Rect room, Sheet& sheet) {
    const Selection& selection = *view.selected;
    sheet.paragraph(room, element_in_words(view, selection.element), Ink::text, 16, Face::mono);
    sheet.paragraph(room, uses_in_words(selection) + (selection.uses.empty() ? "" : ". G goes to each:"), Ink::muted,
                    13);
    constexpr float height = 19;
    const auto rows = static_cast<std::size_t>(std::max(room.height() / height, 1.0F));
    const std::size_t columns = room.width() > 560 ? 2 : 1;
    const std::size_t start = selection.current.value_or(0) / (rows * columns) * (rows * columns);
    for (std::size_t index = start; index < std::min(start + rows * columns, selection.uses.size()); ++index) {
        const float width = room.width() / static_cast<float>(columns);
        const std::size_t column = (index - start) / rows;
        const Rect row =
            Rect{0, 0, width - 4, height - 2}.moved({room.left + width * static_cast<float>(column),
                                                     room.top + height * static_cast<float>((index - start) % rows)});
        const ElementUse& use = selection.uses[index];
        sheet.boxes.push_back({row, index == selection.current ? Ink::button_lit : Ink::card, Ink::none, 4});
        sheet.write({row.left + 6, row.centre().y}, use_in_words(view, use),
                    use.moment.kind == trace::ThreadMoment::Kind::write ? Ink::caution : Ink::text, 13, Face::sans,
                    row.width() - 8);
        sheet.targets.push_back({row, [index](InsideView& shown, Click) { shown.go_to_use(index); }});
    }
}

void draw_finding(const InsideView& view, Rect room, Sheet& sheet) {
    sheet.paragraph(room, view.finding->message, Ink::text, 17, Face::bold);
    for (std::size_t index = 0; index < view.finding->story.size() && room.height() >= 18; ++index) {
        const analysis::Beat& beat = view.finding->story[index];
        if (!view.tells(beat)) continue;
        const bool is_seconds = view.second && beat.moment && beat.moment->by == view.second->who();
        sheet.badge({room.left + 9, room.top + 9}, std::to_string(index + 1),
                    beat.moment ? ink_of_thread(view, is_seconds) : Ink::muted);
        Rect beside{room.left + 26, room.top, room.right, room.bottom};
        sheet.paragraph(beside, beat.text, Ink::text, 14);
        room.top = beside.top + 1;
    }
}

void draw_inner_story(const InsideView& view, const Rect& rect, Sheet& sheet) {
    sheet.panel(rect);
    const Rect inner = rect.inset(18, 7);
    const float split = inner.left + inner.width() * 0.62F;
    Rect left{inner.left, inner.top, split - 12, inner.bottom};
    Rect right{split + 12, inner.top, inner.right, inner.bottom};
    if (view.is_waiting) sheet.paragraph(left, "Running the launch again, up to that block…", Ink::caution, 15);
    if (!view.problem.empty()) sheet.paragraph(left, "Not shown: " + view.problem + ".", Ink::caution, 15);
    if (view.is_at_finding()) {
        sheet.boxes.push_back(
            {{rect.left, rect.top, rect.left + 4, rect.bottom}, ink_of_thread(view, false), Ink::none, 2});
        draw_finding(view, left, sheet);
    } else {
        const std::vector<std::string> paragraphs = narration_of(view);
        for (const std::string& paragraph : paragraphs) {
            const bool is_heading = &paragraph == paragraphs.data();
            sheet.paragraph(left, paragraph, Ink::text, is_heading ? 17 : 15, is_heading ? Face::bold : Face::sans);
        }
    }
    if (view.selected) return draw_uses(view, right, sheet);
    if (view.is_at_finding() && !view.captions.empty()) {
        for (const std::string& caption : captions_now(view)) sheet.paragraph(right, caption, Ink::text, 15);
    } else if (view.is_at_finding()) {
        sheet.fix = {split, rect.top + 5, rect.right - 5, rect.bottom - 5};
        sheet.paragraph(right, "Fix", Ink::device, 14, Face::bold);
        sheet.paragraph(right, view.finding->fix, Ink::text, 14);
    } else if (sheet.has_controls) {
        sheet.paragraph(right,
                        "Click a thread, a block or a line to go there, and an element to see who reads and writes it. "
                        "F1 lists the keys.",
                        Ink::faint, 14);
    }
}

}  // namespace

Sheet draw_inside(const InsideView& view, Point size, bool has_controls) {
    Sheet sheet{{}, has_controls};
    draw_path(view, {0, 0, size.x, path_height}, sheet);
    const Rect body = Rect{0, path_height, size.x, size.y}.inset(sheet_gap, sheet_gap);
    if (!view.first) {
        sheet.panel(body);
        Rect room = body.inset(32, 32);
        sheet.paragraph(room, view.problem.empty() ? "Running the launch again…" : "Not shown: " + view.problem + ".",
                        view.problem.empty() ? Ink::muted : Ink::caution, 18);
        return sheet;
    }
    const float story = body.bottom - std::clamp(body.height() * 0.17F, 110.0F, 130.0F);
    const float timeline = story - sheet_gap - 56;
    const float bottom = timeline - sheet_gap;
    const float source = body.left + std::clamp(wanted_source_width(view), body.width() * 0.33F, body.width() * 0.39F);
    const float threads = source + sheet_gap + std::clamp(body.width() * 0.245F, 250.0F, 420.0F);
    sheet.panel({body.left, body.top, source, bottom});
    draw_kernel_source(view, {body.left, body.top, source, bottom - requests_height}, sheet);
    if (!view.first->visits.empty()) draw_requests(view, {body.left, bottom - requests_height, source, bottom}, sheet);
    const float locals = draw_threads(view, {source + sheet_gap, body.top, threads, bottom}, sheet);
    draw_locals(view, {source + sheet_gap + Sheet::padding, locals, threads - Sheet::padding, bottom}, sheet);
    draw_arrays(view, {threads + sheet_gap, body.top, body.right, bottom}, sheet);
    draw_inner_timeline(view, {body.left, timeline, body.right, story - sheet_gap}, sheet);
    draw_inner_story(view, {body.left, story, body.right, body.bottom}, sheet);
    return sheet;
}

}  // namespace structlab::viewer
