#include "course/verdict.h"

#include "analysis/report_json.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace structlab::course {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Criterion, name, points, passed, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, outcome, criteria, problem)

const char* name_of(Outcome outcome) {
    return std::array{
        "pass", "wrong", "compile-error", "limit", "unsupported", "grader-fault"}[static_cast<std::size_t>(outcome)];
}

std::string encode(const Verdict& verdict) {
    return nlohmann::json(verdict).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Verdict check(const Exercise& exercise, const Attempt& attempt) {
    toolchain::read_source(attempt.file);
    const toolchain::ScratchFolder scratch;
    const toolchain::Finished finished = toolchain::run_command(
        {.arguments = {toolchain::program_folder() / "structlab-judge", exercise.id, attempt.file, exercise.driver,
                       std::to_string(attempt.seed), attempt.real_gpu ? "gpu" : "virtual", scratch.path()}});
    if (finished.exit_code != 0)
        return {.problem = finished.errors.substr(0, finished.errors.find_last_not_of('\n') + 1)};
    Verdict verdict = nlohmann::json::parse(toolchain::read_file(scratch.path() / "verdict"));
    verdict.run = std::make_shared<analysis::Analysis>(trace::load(scratch.path() / "trace"));
    return verdict;
}

std::string report_json(const Exercise& exercise, const Verdict& verdict) {
    using Json = nlohmann::ordered_json;
    Json criteria = Json::array();
    int points = 0;
    int most_points = 0;
    for (const Criterion& criterion : verdict.criteria) {
        criteria.push_back(criterion);
        points += criterion.passed ? criterion.points : 0;
        most_points += criterion.points;
    }
    Json findings = Json::array();
    if (verdict.run) {
        for (const analysis::Finding& finding : verdict.run->findings)
            findings.push_back(to_json(*verdict.run, finding));
    }
    return analysis::dump({{"version", 1},
                           {"exercise", exercise.id},
                           {"outcome", name_of(verdict.outcome)},
                           {"points", points},
                           {"max_points", most_points},
                           {"problem", verdict.problem},
                           {"criteria", criteria},
                           {"findings", findings}});
}

}  // namespace structlab::course
