// The course's contents, with the learner's progress.
#include <fmt/format.h>

#include "analysis/report_json.h"
#include "cli/commands.h"
#include "course/assigned.h"
#include "toolchain/installation.h"

namespace structlab::cli {
namespace {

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

}  // namespace structlab::cli
