// The lessons in a terminal: list and learn.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "analysis/report_json.h"
#include "base/files.h"
#include "cli/commands.h"
#include "course/assigned.h"
#include "course/difference.h"
#include "toolchain/installation.h"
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

void print_changes(const course::Lesson& lesson) {
    fmt::print("\nFrom broken.cu to fixed.cu (- is taken out, + is put in):\n");
    print_difference(
        course::difference(base::read_source(lesson.program(false)), base::read_source(lesson.program(true)), 2));
    fmt::print("\n");
}

// A part at a time, so that none scrolls away unread.
void start_part(const char* title) {
    if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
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

void print_run(const course::Lesson& lesson, bool fixed) {
    const viewer::RunView view = viewer::run_lesson(lesson, fixed, false);
    const analysis::Analysis& run = *view.run;
    const std::vector<std::string>& captions = view.captions;
    for (std::size_t step = 0; step < captions.size(); ++step) {
        const trace::Line at = run.model.steps[step]->at;
        if (!captions[step].empty())
            print_paragraphs((at ? run.source.label(at) : "At the start") + ": " + captions[step], "  ");
    }
    if (view.step_count() == 0) fmt::print("It does not compile, so nothing runs.\n");
    if (run.findings.empty())
        fmt::print("\nMemory at line {}:\n\n{}", run.model.steps[view.step]->at.line, viewer::memory_in_words(view));
    if (!run.trace.standard_output.empty()) fmt::print("\nIt prints: {}", run.trace.standard_output);
    analysis::ReportStyle style = style_for(stdout);
    style.has_lesson = {};
    if (!run.findings.empty()) fmt::print("\n{}", report_text(run, style));
}

void print_assigned(const course::Assigned& assigned, const course::Progress& progress) {
    fmt::print("\nAssigned\n");
    print_paragraphs(assigned.summary(), "  ");
    for (const course::AssignedExercise& exercise : assigned.exercises) {
        fmt::print("      {:<25} {:<14} {}\n", exercise.id, exercise.worth(),
                   progress.passed.contains(exercise.id) ? "passed" : "to do");
        if (!exercise.terms.empty()) print_paragraphs(exercise.terms, "        ");
    }
}

}  // namespace

int list(const Arguments& arguments) {
    const course::Course& course = the_course();
    const course::Workspace workspace(arguments.workspace);
    const course::Progress progress = workspace.progress();
    const course::Assigned assigned = course::read_assigned(toolchain::course_folder());
    if (arguments.json) {
        nlohmann::ordered_json json{
            {"version", 1}, {"lessons", nlohmann::json::array()}, {"exercises", nlohmann::json::array()}};
        for (const course::Lesson& lesson : course.lessons) {
            json["lessons"].push_back({{"id", lesson.id},
                                       {"title", lesson.title},
                                       {"broken", lesson.program(false)},
                                       {"fixed", lesson.program(true)},
                                       {"finding", lesson.finding}});
        }
        for (const course::Exercise& exercise : course.exercises) {
            json["exercises"].push_back({{"id", exercise.id},
                                         {"title", exercise.title},
                                         {"starter", exercise.starter},
                                         {"solution", exercise.solution},
                                         {"passed", progress.passed.contains(exercise.id)}});
            if (const course::AssignedExercise* work = assigned.find(exercise.id))
                json["exercises"].back()["assigned_points"] = work->scale.points;
        }
        if (!assigned.exercises.empty())
            json["assignment"] = {{"title", assigned.title}, {"due", assigned.due}, {"terms", assigned.terms}};
        fmt::print("{}", analysis::dump(json));
        return 0;
    }
    const course::Exercise* current = workspace.next_exercise(course);
    std::string chapter;
    for (const course::Stop& stop : course.stops()) {
        if (stop.chapter != chapter) fmt::print("{}\n", chapter = stop.chapter);
        std::string status = progress.skipped.contains(stop.id) ? "skipped" : "";
        if (current != nullptr && stop.exercise == current) status = "next";
        if (progress.passed.contains(stop.id)) status = "passed";
        if (assigned.find(stop.id) != nullptr) status = status.empty() ? "assigned" : "assigned, " + status;
        const std::string line =
            fmt::format("  {:>2}  {:<25} {:<42} {}", stop.lesson != nullptr ? std::to_string(stop.lesson->number) : "",
                        stop.id, stop.title, status);
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
    if (!assigned.exercises.empty()) print_assigned(assigned, progress);
    fmt::print(
        "\n{} of {} exercises passed. Start with `structlab view ID`, or `structlab learn ID` in the terminal.\n",
        progress.passed_in(course), course.exercises.size());
    return 0;
}

void teach(const course::Lesson& lesson, const course::Workspace& workspace) {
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
    print_run(lesson, false);
    start_part("The fix\n\n");
    print_paragraphs(lesson.fix);
    print_changes(lesson);
    print_run(lesson, true);
    start_part("Other ways\n");
    for (const course::OtherFix& other : lesson.other_fixes) {
        fmt::print("\n");
        print_paragraphs(other.text, "  ");
    }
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
    workspace.update([&](course::Progress& progress) { progress.lesson = id; });
    if (const course::Lesson* lesson = course.find_lesson(id)) teach(*lesson, workspace);
    if (const course::Exercise* exercise = course.find_exercise(id)) {
        print_task(*exercise, workspace);
        print_paragraphs("Then run `structlab check`, or leave `structlab watch` running. `structlab hint` helps.");
    }
    return 0;
}

}  // namespace structlab::cli
