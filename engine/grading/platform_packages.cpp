// The packages. Their scripts are the files in packaging/platforms; here they get a grader to run.
#include <fmt/format.h>

#include <random>

#include "analysis/report_json.h"
#include "base/files.h"
#include "grading/archives.h"
#include "grading/gradebook.h"
#include "grading/handout.h"
#include "grading/platforms.h"
#include "grading/text.h"
#include "toolchain/criteria_library.h"
#include "toolchain/installation.h"

namespace structlab::grading {
namespace {

namespace fs = std::filesystem;
using base::write_file;

// A Thrust program takes 20 seconds to compile on a whole core, and platforms give less than one.
constexpr std::size_t seconds_for_an_exercise = 90;
constexpr std::size_t longest_prairielearn_timeout = 600;

fs::path scripts() { return toolchain::data_folder() / "packaging/platforms"; }

// A checkout may have Windows line endings, which no shell takes.
void copy_script(const fs::path& from, const fs::path& to) {
    copy_writable(from, to);
    base::rewrite_file(to, base::read_source(from));
}

// An installation of structlab whose built-in course is the assignment.
void write_grader(const Assignment& assignment, const std::string& sandbox, const fs::path& folder) {
    for (const char* program : {"structlab", "structlab-judge", "structlab-sandbox"})
        copy_writable(toolchain::program_folder() / program, folder / "bin" / program);
    copy_writable(toolchain::runtime_folder(false), folder / "lib/structlab/virtual");
    const fs::path data = folder / "share/structlab";
    copy_writable(toolchain::data_folder() / "exercises/support", data / "exercises/support");
    copy_writable(toolchain::compatibility_folder(), data / "engine/compatibility");
    for (const Task& task : assignment.tasks) {
        copy_without_solution(task.exercise, data, {assignment.seed, true});
        if (!task.exercise.has_criteria_file()) continue;
        const fs::path library = toolchain::criteria_library(task.exercise.folder);
        const bool is_shared = library.parent_path() == toolchain::library_folder();
        copy_writable(library,
                      folder / "lib/structlab" / (is_shared ? "criteria.so" : "criteria/" + task.exercise.id + ".so"));
    }
    write_file(data / "assignment.toml", assignment_text(assignment));
    write_file(data / "sandbox", sandbox + "\n");
    copy_script(scripts() / "grade", folder / "grade");
}

void write_setup(const fs::path& folder) {
    copy_script(scripts() / "setup.sh", folder / "setup.sh");
    copy_script(toolchain::data_folder() / "environment.yml", folder / "environment.yml");
}

void write_image(const fs::path& folder) {
    write_setup(folder);
    copy_script(scripts() / "Dockerfile", folder / "Dockerfile");
}

std::string random_uuid() {
    std::random_device random;
    const auto hex = [&](int digits) { return fmt::format("{:08x}", random()).substr(0, digits); };
    return fmt::format("{}-{}-4{}-8{}-{}{}", hex(8), hex(4), hex(3), hex(3), hex(8), hex(4));
}

// PrairieLearn reads a question as a template first.
std::string in_template(const std::string& text) {
    std::string markup;
    for (const char character : escaped(text))
        markup += character == '{' ? std::string("&#123;") : std::string(1, character);
    return markup;
}

void write_question(const Assignment& assignment, const fs::path& folder) {
    std::string panels;
    for (const Task& task : assignment.tasks) {
        const course::Exercise& exercise = task.exercise;
        panels += fmt::format("<pl-question-panel>\n  <h3>{}</h3>\n  <p>{}</p>\n", in_template(exercise.title),
                              in_template(exercise.task));
        // As in a workspace, so that two exercises may have files of one name.
        const fs::path own =
            exercise.files.size() > 1 || exercise.files.front() != exercise.id + ".cu" ? exercise.id : "";
        for (const fs::path& file : exercise.files) {
            copy_writable(exercise.folder / file, folder / "starters" / own / file);
            panels += fmt::format(
                "  <pl-file-editor file-name=\"{0}\" source-file-name=\"starters/{0}\" "
                "ace-mode=\"ace/mode/c_cpp\"></pl-file-editor>\n",
                in_template(own / file));
        }
        panels += "</pl-question-panel>\n";
    }
    write_file(folder / "question.html",
               panels +
                   "<pl-submission-panel>\n  <pl-external-grader-results></pl-external-grader-results>\n"
                   "  <pl-file-preview></pl-file-preview>\n</pl-submission-panel>\n");
    write_file(folder / "info.json",
               analysis::dump({{"uuid", random_uuid()},
                               {"title", assignment.title},
                               {"topic", "CUDA"},
                               {"type", "v3"},
                               {"singleVariant", true},
                               {"gradingMethod", "External"},
                               {"externalGradingOptions",
                                {{"image", "structlab-toolchain"},
                                 {"entrypoint", "/grade/tests/run"},
                                 {"timeout", std::min(seconds_for_an_exercise * assignment.tasks.size(),
                                                      longest_prairielearn_timeout)}}}}));
}

}  // namespace

std::string write_package(const std::string& platform, const Assignment& assignment, const std::string& sandbox,
                          const fs::path& folder) {
    require_new_or_empty(folder);
    const Gradebook book = open_gradebook(assignment, sandbox);
    const base::ScratchFolder staging;
    const fs::path contents = platform == "prairielearn" ? folder / "question/tests" : staging.path();
    write_grader(assignment, sandbox, contents / "grader");
    fs::create_directories(folder);
    if (platform == "gradescope") {
        write_setup(contents);
        copy_script(scripts() / "gradescope/run_autograder", contents / "run_autograder");
        pack_folder(contents, folder / "autograder.zip");
        return fmt::format("Upload {} as the autograder, and set the assignment's autograder points to {}.",
                           (folder / "autograder.zip").string(), points_text(book.most_points()));
    }
    write_image(folder / "image");
    if (platform == "prairielearn") {
        copy_script(scripts() / "prairielearn/run", contents / "run");
        write_question(assignment, folder / "question");
        return fmt::format(
            "Build and publish the image in {}, put its name in info.json, and copy {} into your course's questions/.",
            (folder / "image").string(), (folder / "question").string());
    }
    pack_folder(contents, folder / "autograde.tar");
    copy_script(scripts() / "autolab/autograde-Makefile", folder / "autograde-Makefile");
    std::string words = fmt::format(
        "Add the steps of {} to an autograding image of Ubuntu 20.04 or later, upload autograde.tar and "
        "autograde-Makefile, "
        "name the handin handin.zip, set the autograder's timeout to {} seconds, and add these problems:",
        (folder / "image/Dockerfile").string(), seconds_for_an_exercise * (assignment.tasks.size() + 1));
    for (const Column& column : book.columns)
        words += fmt::format("\n  {} ({} points)", column.exercise.id, points_text(column.scale.points));
    return words;
}

}  // namespace structlab::grading
