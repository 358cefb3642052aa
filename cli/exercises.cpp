// The exercises in a terminal: check, hint, skip, reset, solution and submit.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "cli/commands.h"
#include "course/answer.h"
#include "course/hints.h"
#include "course/insides.h"
#include "grading/hand_in.h"

namespace structlab::cli {
namespace {

using course::Outcome;

void print_solution(const course::Exercise& exercise) {
    fmt::print("{}\n", exercise.solution_text());
    for (const auto& [path, text] : files_of_answer(exercise, exercise.solution)) {
        if (path != exercise.files.front()) fmt::print("// {}\n{}\n", path.string(), text);
    }
    if (!exercise.why_it_works.empty()) print_paragraphs("Why it works: " + exercise.why_it_works, "// ");
}

void print_what_is_next(const course::Workspace& workspace) {
    const course::Exercise* next = workspace.next_exercise(the_course());
    if (next == nullptr)
        return fmt::print("Every exercise has been passed. `structlab submit` packs them to hand in.\n");
    const course::Lesson* lesson = the_course().find_lesson(next->id);
    fmt::print("Next: {}. Start it with `structlab learn`, or with `structlab view {}`.\n",
               lesson != nullptr ? lesson->title : next->title, next->id);
}

}  // namespace

course::Workspace filled_workspace(const Arguments& arguments) {
    course::Workspace workspace(arguments.workspace);
    workspace.fill(the_course());
    return workspace;
}

const course::Exercise& chosen_exercise(const Arguments& arguments, const course::Workspace& workspace) {
    const course::Exercise* chosen =
        arguments.name.empty() ? workspace.next_exercise(the_course()) : &the_course().exercise(id_for(arguments.name));
    if (chosen == nullptr) throw base::Error("every exercise has been passed; name one to go back to it");
    workspace.update([&](course::Progress& progress) { progress.lesson = chosen->id; });
    return *chosen;
}

Outcome check_once(const Arguments& arguments, const course::Exercise& exercise, const course::Workspace& workspace,
                   std::size_t most_rows) {
    const bool is_own = arguments.answer.empty();
    course::Attempt attempt = arguments.attempt;
    attempt.file = is_own ? workspace.file_of(exercise) : arguments.answer;
    if (std::filesystem::is_directory(attempt.file)) attempt.file /= exercise.files.front();
    attempt.real_gpu = arguments.request.real_gpu;
    attempt.keeping = trace::Keeping::all;
    const course::Verdict verdict = course::check(exercise, attempt);
    if (arguments.json) fmt::print("{}", report_json(exercise, verdict));
    if (!arguments.json) fmt::print("{}", verdict_text(arguments, exercise, verdict, most_rows));
    if (is_own && verdict.outcome == Outcome::pass) {
        workspace.update([&](course::Progress& progress) { progress.pass(exercise.id); });
        if (!arguments.json && exercise.has_solution()) {
            fmt::print("\nThe reference answer, to compare with yours:\n\n");
            print_solution(exercise);
            fmt::print("\n{} is passed: {} of {}.\n", exercise.title, workspace.progress().passed_in(the_course()),
                       the_course().exercises.size());
        }
    }
    std::filesystem::path kept = arguments.save;
    if (kept.empty() && is_own && verdict.outcome != Outcome::pass) kept = workspace.trace_of(exercise);
    if (verdict.run && !kept.empty()) {
        course::save_with_blocks(*verdict.run, kept);
        if (!arguments.json) fmt::print("\nSee this run: structlab view {}\n", shell_word(kept));
        if (!arguments.json && !has_display())
            fmt::print("With no display, add --export run.txt, or --export run.html for a page to step through.\n");
    } else if (verdict.run && verdict.outcome != Outcome::pass && !arguments.json) {
        fmt::print("\nTo see this run, add --save run.trace, and then: structlab view run.trace\n");
    }
    std::fflush(stdout);
    return verdict.outcome;
}

void print_task(const course::Exercise& exercise, const course::Workspace& workspace) {
    fmt::print("{}: {}\n\n", exercise.is_capstone ? "Capstone" : "Exercise", exercise.title);
    print_paragraphs(exercise.task);
    fmt::print("\nEdit {}\n", workspace.file_of(exercise).string());
    for (const std::filesystem::path& file : exercise.files | std::views::drop(1))
        fmt::print(" and {}\n", (workspace.path_of(exercise).parent_path() / file).string());
}

int check(const Arguments& arguments) {
    const bool is_own = arguments.answer.empty();
    const course::Workspace workspace = is_own ? filled_workspace(arguments) : course::Workspace(arguments.workspace);
    const course::Exercise& exercise =
        is_own ? chosen_exercise(arguments, workspace) : the_course().exercise(id_for(arguments.name));
    const Outcome outcome = check_once(arguments, exercise, workspace);
    if (is_own && !arguments.json && outcome == Outcome::pass) print_what_is_next(workspace);
    if (outcome == Outcome::unsupported || outcome == Outcome::grader_fault || outcome == Outcome::undecided)
        return could_not_judge;
    return outcome == Outcome::pass ? 0 : 1;
}

int hint(const Arguments& arguments) {
    const course::Workspace workspace = filled_workspace(arguments);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    std::size_t shown = 0;
    workspace.update([&](course::Progress& progress) {
        shown = progress.hints_shown[exercise.id] =
            std::min(progress.hints_shown[exercise.id] + 1, exercise.hints.size());
    });
    fmt::print("{} ({})\n", exercise.title, exercise.id);
    if (exercise.hints.empty()) fmt::print("This exercise has no hints.\n");
    std::optional<course::Verdict> verdict;
    const std::filesystem::path file = workspace.file_of(exercise);
    if (shown > 0 && !is_unchanged(exercise, files_of_answer(exercise, file)))
        verdict = course::check(exercise, {.file = file});
    const std::vector<std::string> hints = hints_for(exercise, verdict ? &*verdict : nullptr);
    for (std::size_t index = 0; index < shown; ++index)
        print_paragraphs(fmt::format("Hint {} of {}: {}", index + 1, hints.size(), hints[index]));
    return 0;
}

int skip(const Arguments& arguments) {
    const course::Workspace workspace = filled_workspace(arguments);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    workspace.update([&](course::Progress& progress) { progress.skip(the_course(), exercise); });
    fmt::print("{} is left for later. `structlab watch {}` goes back to it.\n", exercise.title, exercise.id);
    print_what_is_next(workspace);
    return 0;
}

int reset(const Arguments& arguments) {
    const course::Workspace workspace = filled_workspace(arguments);
    const course::Exercise& exercise = chosen_exercise(arguments, workspace);
    const std::filesystem::path backup = workspace.reset(exercise);
    fmt::print("{} is the starter again. Your version is kept as {}\n", workspace.file_of(exercise).string(),
               backup.string());
    return 0;
}

int solution(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    print_solution(arguments.name.empty() ? chosen_exercise(arguments, workspace)
                                          : the_course().exercise(id_for(arguments.name)));
    return 0;
}

int submit(const Arguments& arguments) {
    const course::Workspace workspace(arguments.workspace);
    const std::filesystem::path zip = arguments.save.empty() ? workspace.folder() / "hand-in.zip" : arguments.save;
    const std::vector<const course::Exercise*> answered = grading::pack_hand_in(the_course(), workspace, zip);
    for (const course::Exercise* exercise : answered) {
        const Outcome outcome = course::check(*exercise, {.file = workspace.file_of(*exercise)}).outcome;
        fmt::print("  {:<28}{}\n", exercise->id,
                   outcome == Outcome::pass ? "passes" : fmt::format("DOES NOT PASS ({})", name_of(outcome)));
        std::fflush(stdout);
    }
    fmt::print(
        "\nHand in {}\nIt holds the {} of {} exercises that you have changed. They will be judged again, on other "
        "inputs.\n",
        zip.string(), answered.size(), the_course().exercises.size());
    return 0;
}

}  // namespace structlab::cli
