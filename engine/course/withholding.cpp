#include "course/withholding.h"

#include <toml++/toml.h>

#include <set>
#include <sstream>

#include "base/files.h"
#include "course/judge_call.h"

namespace structlab::course {

namespace fs = std::filesystem;

void write_without_solution(const Exercise& exercise, const fs::path& folder, const Audience& audience) {
    // Whatever else an author keeps there could be a draft of the answer.
    std::set<fs::path> kept{"driver.cu", "criteria.cpp"};
    kept.insert(exercise.files.begin(), exercise.files.end());
    kept.insert(exercise.given.begin(), exercise.given.end());
    for (const fs::path& earlier : exercise.earlier_starters) kept.insert(earlier.lexically_relative(exercise.folder));
    toml::table description = toml::parse(base::read_source(exercise.folder / "exercise.toml"));
    toml::array trials;
    for (std::size_t index = 0; const PlannedTrial& trial : exercise.lab.trials) {
        toml::table& written = *description["trials"][index++].as_table();
        if (trial.is_grading_only && !audience.grades) continue;
        if (!trial.size && !trial.expected && trial.expected_file.empty()) {
            written.insert("expected_file", recording_of(index - 1).string());
            description.insert("recorded_seed", static_cast<std::int64_t>(audience.seed));
        }
        trials.push_back(written);
        kept.insert(trial.data.begin(), trial.data.end());
        kept.insert({trial.input_file, trial.expected_file});
    }
    for (const fs::path& file : kept) {
        if (!fs::is_regular_file(exercise.folder / file)) continue;
        fs::create_directories((folder / file).parent_path());
        base::write_file(folder / file, base::read_file(exercise.folder / file));
    }
    description.erase("trials");
    if (!trials.empty()) description.insert("trials", trials);
    description.insert_or_assign("why_it_works", "Your instructor has withheld this, with the solution.");
    std::ostringstream text;
    text << description << '\n';
    base::write_file(folder / "exercise.toml", text.view());
    if (exercise.has_criteria_file()) return;
    const Verdict verdict = call_judge({.exercise = exercise.folder,
                                        .attempt = {.seed = audience.seed, .is_grading = audience.grades},
                                        .recording_folder = fs::absolute(folder)});
    if (verdict.outcome == Outcome::grader_fault) throw base::Error(verdict.problem);
}

}  // namespace structlab::course
