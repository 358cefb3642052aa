#include "course/exercise_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "course/placeholders.h"

namespace structlab::course {
namespace {

namespace fs = std::filesystem;

constexpr int most_points_of_a_criterion = 1000;
constexpr int most_seconds_of_a_trial = 60;
constexpr int number_after_the_course = 1000;

bool stays_inside(const fs::path& path) {
    return !path.empty() && path.is_relative() && *path.lexically_normal().begin() != "..";
}

bool is_file_in(const fs::path& folder, const fs::path& path) {
    std::error_code ignored;
    return stays_inside(path) && fs::is_regular_file(folder / path, ignored);
}

fs::path file_named(const Table& table, std::string_view key, const std::string& name, const fs::path& folder) {
    if (!is_file_in(folder, name))
        table.fail(key, fmt::format("names {}, which is no file in {}", name, folder.string()));
    return fs::path(name).lexically_normal();
}

std::vector<fs::path> files_named(const Table& table, std::string_view key, const fs::path& folder) {
    std::vector<fs::path> files;
    for (const std::string& name : table.strings(key)) files.push_back(file_named(table, key, name, folder));
    return files;
}

int number_between(const Table& table, std::string_view key, int fallback, int least, int most) {
    const int number = table.get(key, fallback);
    if (number < least || number > most) table.fail(key, fmt::format("must be from {} to {}", least, most));
    return number;
}

void refuse_both(const Table& table, const char* one, const char* other) {
    if (table.has(one) && table.has(other)) table.fail(other, fmt::format("cannot go with '{}'", one));
}

void try_placeholders(const Table& table, std::string_view key, const std::string& text) {
    if (const std::string problem = problem_with_placeholders(text); !problem.empty()) table.fail(key, problem);
}

PlannedTrial read_trial(const Table& table, const Exercise& exercise) {
    PlannedTrial trial{.is_grading_only = table.get("grading_only", false)};
    if (exercise.has_criteria_file()) {
        table.allow_only({"size", "grading_only"});
        trial.size = table.get<int>("size");
        return trial;
    }
    table.allow_only({"arguments", "input", "input_file", "data", "expected", "expected_file", "grading_only"});
    refuse_both(table, "input", "input_file");
    refuse_both(table, "expected", "expected_file");
    if (!exercise.driver.empty() && table.has("arguments"))
        table.fail("arguments", "cannot go with a driver.cu, which reads 'input'");
    trial.arguments = table.strings("arguments");
    trial.input = table.get<std::string>("input", "");
    trial.expected = table.get_if<std::string>("expected");
    trial.data = files_named(table, "data", exercise.folder);
    if (table.has("input_file"))
        trial.input_file = file_named(table, "input_file", table.get<std::string>("input_file"), exercise.folder);
    if (table.has("expected_file")) {
        trial.expected_file =
            file_named(table, "expected_file", table.get<std::string>("expected_file"), exercise.folder);
    }
    try_placeholders(table, "input", trial.input);
    for (const std::string& argument : trial.arguments) {
        try_placeholders(table, "arguments", argument);
        if (is_file_in(exercise.folder, argument) && argument != exercise.lab.result_file)
            trial.data.push_back(fs::path(argument).lexically_normal());
    }
    return trial;
}

Technique read_technique(const Table& table) {
    table.allow_only({"name", "points", "shared_memory", "least_threads", "most_global_loads", "most_global_stores",
                      "most_atomics", "most_launches", "least_percent_used", "most_sectors", "most_bank_conflicts"});
    Technique technique{.name = table.text("name"),
                        .points = number_between(table, "points", 1, 0, most_points_of_a_criterion),
                        .needs_shared_memory = table.get("shared_memory", false),
                        .least_threads = table.get_if<std::uint64_t>("least_threads"),
                        .most_global_loads = table.get_if<std::uint64_t>("most_global_loads"),
                        .most_global_stores = table.get_if<std::uint64_t>("most_global_stores"),
                        .most_atomics = table.get_if<std::uint64_t>("most_atomics"),
                        .most_launches = table.get_if<std::uint64_t>("most_launches"),
                        .least_percent_used = table.get_if<std::uint64_t>("least_percent_used"),
                        .most_sectors = table.get_if<std::uint64_t>("most_sectors"),
                        .most_bank_conflicts = table.get_if<std::uint64_t>("most_bank_conflicts")};
    if (technique.least_percent_used > 100) table.fail("least_percent_used", "must be from 0 to 100");
    if (!technique.needs_shared_memory && !technique.least_threads && !technique.most_global_loads &&
        !technique.most_global_stores && !technique.most_atomics && !technique.most_launches &&
        !technique.is_on_traffic())
        table.fail("name", "is of a criterion that asks for nothing");
    return technique;
}

Tolerance read_tolerance(const Table& table) {
    table.allow_only({"absolute", "relative"});
    for (const char* key : {"absolute", "relative"}) {
        if (const double value = table.get(key, 0.0); !std::isfinite(value) || value < 0)
            table.fail(key, "must be 0 or more");
    }
    return {table.get_if<double>("absolute"), table.get_if<double>("relative")};
}

UsualPoints read_points(const Table& table) {
    table.allow_only({"results", "kernel", "mistakes", "freed"});
    const UsualPoints usual;
    return {number_between(table, "results", usual.results, 1, most_points_of_a_criterion),
            number_between(table, "kernel", usual.kernel, 0, most_points_of_a_criterion),
            number_between(table, "mistakes", usual.mistakes, 0, most_points_of_a_criterion),
            number_between(table, "freed", usual.freed, 0, most_points_of_a_criterion)};
}

void read_lab(const Table& table, Exercise& exercise) {
    Lab& lab = exercise.lab;
    lab = {.tolerance = read_tolerance(table.table("tolerance")),
           .flags = table.strings("flags"),
           .result_file = table.get<std::string>("result_file", ""),
           .ignored_lines = table.strings("ignored_lines"),
           .recorded_seed = table.get_if<std::uint64_t>("recorded_seed"),
           .seconds = static_cast<std::uint64_t>(
               number_between(table, "seconds", static_cast<int>(lab.seconds), 1, most_seconds_of_a_trial))};
    if (table.has("result_file") && (!stays_inside(lab.result_file) || lab.result_file.has_parent_path()))
        table.fail("result_file", "must be a file's name, with no folder");
    for (const Table& each : table.has("trials") ? table.tables("trials") : std::vector<Table>())
        lab.trials.push_back(read_trial(each, exercise));
    for (const Table& each : table.has("criteria") ? table.tables("criteria") : std::vector<Table>())
        lab.techniques.push_back(read_technique(each));
    if (exercise.has_criteria_file()) return;
    // An exercise with a criteria.cpp has always been free to have keys of its own.
    table.allow_only({"title",           "number",        "chapter",       "capstone",     "task",
                      "starter_finding", "starter_fails", "hints",         "why_it_works", "files",
                      "given",           "flags",         "seconds",       "result_file",  "ignored_lines",
                      "tolerance",       "points",        "recorded_seed", "trials",       "criteria"});
    lab.points = read_points(table.table("points"));
    if (std::ranges::all_of(lab.trials, &PlannedTrial::is_grading_only))
        table.fail("trials", "needs one that students can run, since there is no criteria.cpp");
}

void read_files(const Table& table, Exercise& exercise) {
    exercise.files = files_named(table, "files", exercise.folder);
    if (exercise.files.empty()) exercise.files.emplace_back(exercise.id + ".cu");
    if (exercise.files.front().extension() != ".cu" || exercise.files.front().has_parent_path())
        table.fail("files", "must start with a .cu file that is in no sub-folder");
    std::set<fs::path> given;
    for (const fs::path& file : files_named(table, "given", exercise.folder)) given.insert(file);
    for (const PlannedTrial& trial : exercise.lab.trials) {
        if (trial.is_grading_only) continue;
        given.insert(trial.data.begin(), trial.data.end());
        if (!trial.input_file.empty()) given.insert(trial.input_file);
    }
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(exercise.folder), fs::directory_iterator())) {
        const fs::path name = path.filename();
        const bool is_header = name.extension() == ".h" || name.extension() == ".cuh" || name.extension() == ".hpp";
        if (name == "Makefile") given.insert(name);
        if (is_header && !given.contains(name) && std::ranges::count(exercise.files, name) == 0)
            exercise.files.push_back(name);
    }
    for (const fs::path& file : exercise.files) given.erase(file);
    exercise.given.assign(given.begin(), given.end());
}

}  // namespace

Exercise read_exercise(const Table& table, const fs::path& folder) {
    const std::string id = folder.filename();
    Exercise exercise{.id = id,
                      .title = table.text("title"),
                      .number = table.get("number", number_after_the_course),
                      .chapter = table.get<std::string>("chapter", "More exercises"),
                      .is_capstone = table.get("capstone", false),
                      .task = table.text("task"),
                      .starter_fails = table.get<std::string>("starter_fails", ""),
                      .hints = table.has("hints") ? table.texts("hints") : std::vector<std::string>(),
                      .why_it_works = table.has("why_it_works") ? table.text("why_it_works") : "",
                      .folder = folder};
    if (exercise.starter_fails.empty()) exercise.starter_finding = table.get<std::string>("starter_finding", "");
    if (exercise.has_criteria_file() || fs::exists(folder / "driver.cu")) exercise.driver = folder / "driver.cu";
    read_lab(table, exercise);
    read_files(table, exercise);
    exercise.starter = folder / exercise.files.front();
    std::error_code none;
    const std::set<fs::path> earlier(fs::directory_iterator(folder / "earlier", none), fs::directory_iterator());
    exercise.earlier_starters.assign(earlier.begin(), earlier.end());
    exercise.solution = folder.parent_path().parent_path() / "solutions" / id / exercise.files.front();
    return exercise;
}

}  // namespace structlab::course
