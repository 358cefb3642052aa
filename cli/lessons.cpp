// The lessons in a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "base/files.h"
#include "cli/commands.h"
#include "course/difference.h"
#include "course/inside_captions.h"
#include "viewer/layout/text.h"
#include "viewer/runs.h"

namespace structlab::cli {
namespace {

void print_program(const std::filesystem::path& file) {
    std::istringstream lines(base::read_source(file));
    fmt::print("{}:\n", file.filename().string());
    int number = 0;
    for (std::string line; std::getline(lines, line);) fmt::print("  {:>3} | {}\n", ++number, line);
    fmt::print("\n");
}

void print_changes(const std::filesystem::path& before, const std::filesystem::path& after) {
    fmt::print("\nFrom {} to {} (- is taken out, + is put in):\n", before.filename().string(),
               after.filename().string());
    print_difference(course::difference(base::read_source(before), base::read_source(after), 2));
    fmt::print("\n");
}

bool has_reader() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

// A part at a time, so that none scrolls away unread.
void start_part(const char* title) {
    if (has_reader()) {
        fmt::print("\nPress Enter to go on. ");
        read_line();
    }
    fmt::print("\n{}", title);
}

// Nothing if the learner skips the question, or there is no one to ask.
std::optional<std::size_t> ask(const course::Lesson& lesson) {
    print_paragraphs(lesson.question);
    for (std::size_t index = 0; index < lesson.choices.size(); ++index)
        fmt::print("{}", analysis::wrapped(lesson.choices[index].text, width_of(stdout),
                                           fmt::format("  {}. ", index + 1), "     "));
    while (true) {
        fmt::print("Your prediction (1 to {}, or Enter to skip): ", lesson.choices.size());
        const std::string line = read_line().value_or("");
        if (line.empty()) return std::nullopt;
        const std::size_t number = std::strtoul(line.c_str(), nullptr, 10);
        if (number >= 1 && number <= lesson.choices.size()) return number - 1;
    }
}

using InsideCaptions = std::vector<course::InsideCaption>;

void print_inside(const analysis::Analysis& run, const InsideCaptions& inside, std::size_t step) {
    for (const course::InsideCaption& caption : inside) {
        if (caption.kernel != step) continue;
        std::vector<std::string> locals;
        for (const auto& [name, value] : caption.locals) {
            if (run.source.uses(caption.line.at, name)) locals.push_back(name + " = " + value);
        }
        print_paragraphs(fmt::format("{}, in thread {}{}: {}", run.source.label(caption.line.at), caption.thread,
                                     locals.empty() ? "" : fmt::format(" ({})", fmt::join(locals, ", ")), caption.text),
                         "    ");
    }
}

void print_step(const viewer::RunView& view, const InsideCaptions& inside) {
    const analysis::Analysis& run = *view.run;
    fmt::print("\nStep {} of {}\n", view.step + 1, view.step_count());
    if (const trace::Line at = run.model.steps[view.step]->at)
        fmt::print("{}", fitted(base::printable(fmt::format("  {:>3} | {}", at.line, run.source.line(at)))));
    fmt::print("\n{}\n", fitted(viewer::memory_in_words(view)));
    for (const std::string& paragraph : viewer::narration_of(view)) print_paragraphs(paragraph, "  ");
    print_inside(run, inside, view.step);
}

void step_through(viewer::RunView view, const InsideCaptions& inside) {
    for (std::size_t step = 0; step < view.step_count();) {
        view.go_to(step);
        print_step(view, inside);
        fmt::print("\nEnter steps on. Or type b for back, a step's number, or q to stop stepping: ");
        const std::string line = read_line().value_or("q");
        if (line == "q") return;
        const std::size_t number = std::strtoul(line.c_str(), nullptr, 10);
        if (line.empty()) ++step;
        if (line == "b" && step > 0) --step;
        if (number > 0) step = std::min(number, view.step_count()) - 1;
    }
}

void print_captions(const viewer::RunView& view, const InsideCaptions& inside) {
    for (std::size_t step = 0; step < view.captions.size(); ++step) {
        const trace::Line at = view.run->model.steps[step]->at;
        if (!view.captions[step].empty())
            print_paragraphs((at ? view.run->source.label(at) : "At the start") + ": " + view.captions[step], "  ");
        print_inside(*view.run, inside, step);
    }
}

void print_run(const viewer::RunView& view, const InsideCaptions& inside, bool steps) {
    const analysis::Analysis& run = *view.run;
    if (!steps && has_reader() && view.step_count() > 0) {
        fmt::print("Press Enter for the outcome, or type s and Enter to step through the run. ");
        steps = read_line() == "s";
        fmt::print("\n");
    }
    if (view.step_count() == 0) fmt::print("It does not compile, so nothing runs.\n");
    if (steps) {
        step_through(view, inside);
        fmt::print("\n");
    } else {
        print_captions(view, inside);
    }
    if (!steps && run.findings.empty())
        fmt::print("\nMemory at line {}:\n\n{}", run.model.steps[view.step]->at.line,
                   fitted(viewer::memory_in_words(view)));
    if (!run.trace.standard_output.empty()) fmt::print("\nIt prints: {}", run.trace.standard_output);
    analysis::ReportStyle style = style_for(stdout);
    style.has_lesson = {};
    if (!run.findings.empty()) fmt::print("\n{}", fitted(report_text(run, style)));
}

void print_run(const course::Lesson& lesson, bool fixed, bool steps) {
    const viewer::RunView view = viewer::run_lesson(lesson, fixed, false);
    print_run(view, captions_inside(lesson, *view.run, fixed), steps);
}

// Counted from 1. Empty if it can be run.
std::string problem_with_other_fix(const course::Lesson& lesson, std::size_t number) {
    if (number < 1 || number > lesson.other_fixes.size())
        return fmt::format("{} has no other fix {}: it has {}", lesson.id, number, lesson.other_fixes.size());
    if (!lesson.other_fixes[number - 1].program.empty()) return "";
    return fmt::format("other fix {} of {} has no program to run", number, lesson.id);
}

void run_other_fix(const course::Lesson& lesson, const course::OtherFix& other, bool steps) {
    fmt::print("\n");
    print_paragraphs(other.text);
    print_changes(lesson.program(false), other.program);
    viewer::RunView view(course::analysed_with_lessons(toolchain::record(lesson.request(other))));
    view.captions.resize(view.step_count());
    print_run(view, {}, steps);
}

void offer_other_fixes(const course::Lesson& lesson) {
    for (std::size_t index = 0; index < lesson.other_fixes.size(); ++index)
        fmt::print("\n{}", analysis::wrapped(lesson.other_fixes[index].text, width_of(stdout),
                                             fmt::format("  {}. ", index + 1), "     "));
    if (std::ranges::all_of(lesson.other_fixes, [](const course::OtherFix& other) { return other.program.empty(); }))
        return;
    if (!has_reader()) return fmt::print("\nTo run one: structlab learn {} --other NUMBER\n", shell_word(lesson.id));
    while (true) {
        fmt::print("\nType a number to run that one, or press Enter to go on. ");
        const std::string line = read_line().value_or("");
        if (line.empty()) return;
        const std::size_t number = std::strtoul(line.c_str(), nullptr, 10);
        const std::string problem = problem_with_other_fix(lesson, number);
        if (problem.empty()) run_other_fix(lesson, lesson.other_fixes[number - 1], false);
        if (!problem.empty()) fmt::print("{}.\n", problem);
    }
}

}  // namespace

void teach(const course::Lesson& lesson, const course::Workspace& workspace, bool steps) {
    fmt::print("{} / {}\n\n", lesson.chapter, lesson.title);
    print_paragraphs(lesson.situation);
    start_part("");
    print_program(lesson.program(false));
    const std::optional<std::size_t> choice = ask(lesson);
    fmt::print("\n");
    if (choice) {
        workspace.update([&](course::Progress& progress) { progress.predictions[lesson.id] = *choice; });
        print_paragraphs((lesson.choices[*choice].is_right ? "" : "Not quite. ") + lesson.choices[*choice].reply);
    }
    fmt::print("\nWhat happens\n\n");
    print_run(lesson, false, steps);
    start_part("The fix\n\n");
    print_paragraphs(lesson.fix);
    print_changes(lesson.program(false), lesson.program(true));
    print_run(lesson, true, steps);
    start_part("Other ways\n");
    offer_other_fixes(lesson);
    fmt::print("\nOn a real GPU\n\n");
    print_paragraphs(lesson.on_real_gpu);
    start_part("");
}

int learn(const Arguments& arguments) {
    const course::Course& course = the_course();
    std::string id = id_for(arguments.name);
    if (!id.empty() && course.find_exercise(id) == nullptr) std::ignore = course.lesson(id);
    const course::Workspace workspace = filled_workspace(arguments);
    if (id.empty()) {
        const course::Exercise* next = workspace.next_exercise(course);
        id = next != nullptr ? next->id : course.stops().front().id;
    }
    if (arguments.other_fix != 0) {
        const course::Lesson& lesson = course.lesson(id);
        if (const std::string problem = problem_with_other_fix(lesson, arguments.other_fix); !problem.empty())
            throw base::Error(problem);
        run_other_fix(lesson, lesson.other_fixes[arguments.other_fix - 1], arguments.steps);
        return 0;
    }
    workspace.update([&](course::Progress& progress) { progress.lesson = id; });
    if (const course::Lesson* lesson = course.find_lesson(id)) teach(*lesson, workspace, arguments.steps);
    if (const course::Exercise* exercise = course.find_exercise(id)) {
        print_task(*exercise, workspace);
        print_paragraphs("Then run `structlab check`, or leave `structlab watch` running. `structlab hint` helps.");
    }
    return 0;
}

}  // namespace structlab::cli
