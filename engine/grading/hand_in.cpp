#include "grading/hand_in.h"

#include <algorithm>

#include "base/files.h"
#include "grading/answers.h"
#include "grading/archives.h"

namespace structlab::grading {

namespace fs = std::filesystem;

std::vector<const course::Exercise*> pack_hand_in(const course::Course& course, const course::Workspace& workspace,
                                                  const fs::path& zip) {
    if (zip.extension() != ".zip")
        throw base::Error("the name of a hand-in must end in .zip, and " + zip.string() + " does not");
    const base::ScratchFolder scratch;
    const fs::path contents = scratch.path() / "contents";
    fs::create_directory(contents);
    std::vector<const course::Exercise*> answered;
    for (const course::Exercise& exercise : course.exercises) {
        const fs::path file = workspace.path_of(exercise);
        if (!fs::exists(file)) continue;
        const course::AnswerFiles files = course::files_of_answer(exercise, file);
        const auto is_as_in = [&](const fs::path& given) { return files == course::files_of_answer(exercise, given); };
        if (is_as_in(exercise.starter) || std::ranges::any_of(exercise.earlier_starters, is_as_in)) continue;
        answered.push_back(&exercise);
        write_files(files, contents / file.lexically_relative(workspace.folder()).parent_path());
    }
    if (answered.empty())
        throw base::Error("there is nothing to hand in: no exercise in " + workspace.folder().string() +
                          " has been changed");
    if (const fs::path progress = workspace.folder() / "progress.json"; fs::exists(progress))
        fs::copy_file(progress, contents / "progress.json");
    pack_folder(contents, zip);
    return answered;
}

}  // namespace structlab::grading
