#include "course/workspace.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace structlab::course {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Progress, lesson, passed, hints_shown, predictions)

namespace {

namespace fs = std::filesystem;

constexpr int progress_version = 1;

fs::path default_folder() {
    if (const char* named = std::getenv("STRUCTLAB_WORKSPACE")) return named;
    const char* home = std::getenv("HOME");
    return fs::path(home != nullptr ? home : ".") / "structlab-workspace";
}

fs::path made(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw toolchain::Error("cannot make the workspace " + folder.string() + ": " + error.message() +
                               ". Choose another with --workspace.");
    return folder;
}

}  // namespace

Workspace::Workspace(const fs::path& folder) : folder_(fs::absolute(folder.empty() ? default_folder() : folder)) {}

fs::path Workspace::file_of(const Exercise& exercise) const {
    fs::path file = made(folder_) / exercise.starter.filename();
    if (!fs::exists(file)) toolchain::write_file(file, toolchain::read_file(exercise.starter));
    return file;
}

fs::path Workspace::reset(const Exercise& exercise) const {
    const fs::path file = file_of(exercise);
    const toolchain::FileLock lock(made(folder_ / ".structlab") / "lock");
    fs::path backup;
    for (int number = 1; backup.empty() || fs::exists(backup); ++number) {
        backup = made(folder_ / "backups") / (exercise.id + "-" + std::to_string(number) + ".cu");
    }
    toolchain::write_file(backup, toolchain::read_file(file));
    toolchain::write_file(file, toolchain::read_file(exercise.starter));
    return backup;
}

fs::path Workspace::trace_of(const Exercise& exercise) const {
    return made(folder_ / ".structlab") / (exercise.id + ".trace");
}

Progress Workspace::progress() const {
    const fs::path file = folder_ / "progress.json";
    if (!fs::exists(file)) return {};
    try {
        const nlohmann::json json = nlohmann::json::parse(toolchain::read_file(file));
        if (json.at("version") > progress_version)
            throw toolchain::Error(file.string() + " was written by a newer structlab. Update this one to go on.");
        return json;
    } catch (const nlohmann::json::exception& error) {
        throw toolchain::Error(file.string() + " is damaged (" + error.what() +
                               "). Mend it or move it away; your exercise files are not affected.");
    }
}

void Workspace::update(const std::function<void(Progress&)>& change) const {
    const toolchain::FileLock lock(made(folder_ / ".structlab") / "lock");
    Progress current = progress();
    change(current);
    nlohmann::json json = current;
    json["version"] = progress_version;
    toolchain::write_file(folder_ / "progress.json", json.dump(2) + "\n");
}

const Exercise* Workspace::next_exercise(const Course& course) const {
    const Progress current = progress();
    const Exercise* own = course.find_exercise(current.lesson);
    if (own != nullptr && !current.passed.contains(own->id)) return own;
    const auto open = std::ranges::find_if(
        course.exercises, [&](const Exercise& exercise) { return !current.passed.contains(exercise.id); });
    return open == course.exercises.end() ? nullptr : &*open;
}

}  // namespace structlab::course
