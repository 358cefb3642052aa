// The exercises in a terminal: check, watch, hint, reset and solution.
#include <fmt/format.h>

#include <thread>

#include "cli/commands.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace structlab::cli {
namespace {

using course::Outcome;

constexpr std::chrono::milliseconds watch_interval{250};

const course::Exercise& chosen_exercise(const Arguments& arguments, const course::Workspace& workspace) {
    if (!arguments.name.empty()) return the_course().exercise(arguments.name);
    const course::Exercise* next = workspace.next_exercise(the_course());
    if (next == nullptr) throw toolchain::Error("every exercise has been passed; name one to go back to it");
    return *next;
}

void print_verdict(const course::Exercise& exercise, const course::Verdict& verdict) {
    fmt::print("{} ({})\n\n", exercise.title, exercise.id);
    for (const course::Criterion& criterion : verdict.criteria) {
        fmt::print("  {}  {}/{}  {}\n", criterion.passed ? "pass" : "FAIL", criterion.passed ? criterion.points : 0,
                   criterion.points, criterion.name);
        if (verdict.outcome == Outcome::wrong) print_paragraphs(criterion.detail, std::string(13, ' '));
    }
    if (verdict.outcome == Outcome::grader_fault) fmt::print("The answer could not be judged: {}\n", verdict.problem);
    if (verdict.outcome == Outcome::pass)
        fmt::print("\nPassed. `structlab solution {}` shows the reference answer and why it works.\n", exercise.id);
    if (verdict.run && verdict.outcome != Outcome::pass && !verdict.run->findings.empty())
        fmt::print("\n{}", report_text(*verdict.run, style_for(stdout)));
}

// Only the workspace's own file counts towards progress, or leaves anything in the workspace.
Outcome check_once(const Arguments& arguments, const course::Exercise& exercise, const course::Workspace& workspace) {
    const bool is_own = arguments.answer.empty();
    const course::Verdict verdict = course::check(
        exercise,
        {.file = is_own ? workspace.file_of(exercise) : arguments.answer, .real_gpu = arguments.request.real_gpu});
    if (arguments.json) fmt::print("{}", report_json(exercise, verdict));
    if (!arguments.json) print_verdict(exercise, verdict);
    if (is_own && verdict.outcome == Outcome::pass)
        workspace.update([&](course::Progress& progress) { progress.passed.insert(exercise.id); });
    std::filesystem::path kept = arguments.save;
    if (kept.empty() && is_own && verdict.outcome != Outcome::pass) kept = workspace.trace_of(exercise);
    if (verdict.run && !kept.empty()) {
        trace::save(verdict.run->trace, kept);
        if (!arguments.json) fmt::print("\nSee this run: structlab view {}\n", shell_word(kept));
    }
    std::fflush(stdout);
    return verdict.outcome;
}

// Reading the file sees every save, also where no file events are delivered.
void wait_for_change(const std::filesystem::path& file, const std::string& checked) {
    while (true) {
        std::this_thread::sleep_for(watch_interval);
        if (std::filesystem::exists(file) && toolchain::read_file(file) != checked) return;
    }
}

}  // namespace

void print_task(const course::Exercise& exercise, const course::Workspace& workspace) {
    fmt::print("Exercise: {}\n\n", exercise.title);
    print_paragraphs(exercise.task);
    fmt::print("\nEdit {}\n", workspace.file_of(exercise).string());
}

int check(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    switch (check_once(arguments, chosen_exercise(arguments, workspace), workspace)) {
        case Outcome::pass: return 0;
        case Outcome::unsupported:
        case Outcome::grader_fault: return could_not_judge;
        default: return 1;
    }
}

int watch(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    for (const course::Exercise* exercise = &chosen_exercise(arguments, workspace); exercise != nullptr;
         exercise = workspace.next_exercise(the_course())) {
        print_task(*exercise, workspace);
        const std::filesystem::path file = workspace.file_of(*exercise);
        while (true) {
            const std::string checked = toolchain::read_file(file);
            fmt::print("\n");
            try {
                if (check_once(arguments, *exercise, workspace) == Outcome::pass) break;
            } catch (const toolchain::Error& error) {
                fmt::print("{}\n", error.what());
            }
            fmt::print("\nWaiting for you to save {} (Ctrl-C stops)\n", file.string());
            std::fflush(stdout);
            wait_for_change(file, checked);
        }
        fmt::print("\n");
    }
    fmt::print("Every exercise has been passed.\n");
    return 0;
}

int hint(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    std::size_t shown = 0;
    workspace.update([&](course::Progress& progress) {
        shown = progress.hints_shown[exercise.id] =
            std::min(progress.hints_shown[exercise.id] + 1, exercise.hints.size());
    });
    for (std::size_t index = 0; index < shown; ++index)
        print_paragraphs(fmt::format("Hint {} of {}: {}", index + 1, exercise.hints.size(), exercise.hints[index]));
    return 0;
}

int reset(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    const std::filesystem::path backup = workspace.reset(exercise);
    fmt::print("{} is the starter again. Your version is kept as {}\n", workspace.file_of(exercise).string(),
               backup.string());
    return 0;
}

int solution(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    fmt::print("{}\n", toolchain::read_source(exercise.solution));
    print_paragraphs("Why it works: " + exercise.why_it_works, "// ");
    return 0;
}

}  // namespace structlab::cli
