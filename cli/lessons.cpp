// The lessons in a terminal: list and learn.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "analysis/report_json.h"
#include "cli/commands.h"
#include "toolchain/files.h"

namespace structlab::cli {
namespace {

void print_program(const std::filesystem::path& file) {
    std::istringstream lines(toolchain::read_source(file));
    fmt::print("\n{}:\n", file.filename().string());
    int number = 0;
    for (std::string line; std::getline(lines, line);) fmt::print("  {:>3} | {}\n", ++number, line);
    fmt::print("\n");
}

// Nothing if the learner skips the question, or there is no one to ask.
std::optional<std::size_t> ask(const course::Lesson& lesson) {
    print_paragraphs(lesson.question);
    for (std::size_t index = 0; index < lesson.choices.size(); ++index)
        fmt::print("  {}. {}\n", index + 1, lesson.choices[index].text);
    while (true) {
        fmt::print("Your prediction (1 to {}, or Enter to skip): ", lesson.choices.size());
        std::fflush(stdout);
        std::string line;
        if (!std::getline(std::cin, line) || line.find_first_not_of(" \r") == std::string::npos) return std::nullopt;
        const std::size_t number = std::strtoul(line.c_str(), nullptr, 10);
        if (number >= 1 && number <= lesson.choices.size()) return number - 1;
    }
}

void print_run(const course::Lesson& lesson, bool fixed) {
    const analysis::Analysis run(toolchain::record(lesson.request(fixed)));
    const std::vector<std::string> captions = lesson.captions_for(run, fixed);
    for (std::size_t step = 0; step < captions.size(); ++step) {
        const trace::Line at = run.model.steps[step]->at;
        if (!captions[step].empty())
            print_paragraphs((at ? run.source.label(at) : "At the start") + ": " + captions[step], "  ");
    }
    if (!run.trace.standard_output.empty()) fmt::print("\nIt prints: {}", run.trace.standard_output);
    analysis::ReportStyle style = style_for(stdout);
    style.has_lesson = {};
    if (!run.findings.empty()) fmt::print("\n{}", report_text(run, style));
}

}  // namespace

int list(const Arguments& arguments) {
    const course::Course& course = the_course();
    const course::Progress progress = course::Workspace(arguments.workspace).progress();
    if (arguments.json) {
        nlohmann::ordered_json json{{"version", 1}};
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
        }
        fmt::print("{}", analysis::dump(json));
        return 0;
    }
    std::string chapter;
    int number = 0;
    for (const course::Lesson& lesson : course.lessons) {
        if (lesson.chapter != chapter) fmt::print("{}\n", chapter = lesson.chapter);
        fmt::print("  {:>2}  {:<22} {:<42} {}\n", ++number, lesson.id, lesson.title,
                   progress.passed.contains(lesson.id) ? "passed" : "");
    }
    const auto passed = std::ranges::count_if(
        course.exercises, [&](const course::Exercise& exercise) { return progress.passed.contains(exercise.id); });
    fmt::print(
        "\n{} of {} exercises passed. Start a lesson with `structlab view ID`, or `structlab learn ID` in the "
        "terminal.\n",
        passed, course.exercises.size());
    return 0;
}

int learn(const Arguments& arguments) {
    const course::Course& course = the_course();
    const course::Workspace workspace(arguments.workspace);
    const course::Exercise* next = workspace.next_exercise(course);
    const course::Lesson& lesson = course.lesson(
        !arguments.name.empty() ? arguments.name : (next != nullptr ? next->id : course.lessons.front().id));
    fmt::print("{} / {}\n\n", lesson.chapter, lesson.title);
    print_paragraphs(lesson.situation);
    print_program(lesson.program(false));
    const std::optional<std::size_t> choice = ask(lesson);
    workspace.update([&](course::Progress& progress) {
        progress.lesson = lesson.id;
        if (choice) progress.predictions[lesson.id] = *choice;
    });
    fmt::print("\n");
    if (choice)
        print_paragraphs((lesson.choices[*choice].is_right ? "" : "Not quite. ") + lesson.choices[*choice].reply);
    fmt::print("\nWhat happens\n\n");
    print_run(lesson, false);
    fmt::print("\nThe fix\n\n");
    print_paragraphs(lesson.fix);
    print_program(lesson.program(true));
    print_run(lesson, true);
    fmt::print("\nOther ways\n");
    for (const std::string& other : lesson.other_fixes) {
        fmt::print("\n");
        print_paragraphs(other, "  ");
    }
    fmt::print("\nOn a real GPU\n\n");
    print_paragraphs(lesson.on_real_gpu);
    fmt::print("\n");
    if (const course::Exercise* exercise = course.find_exercise(lesson.id)) {
        print_task(*exercise, workspace);
        fmt::print("Then run `structlab check`, or leave `structlab watch` running. `structlab hint` helps.\n");
    }
    return 0;
}

}  // namespace structlab::cli
