#include "course/verdict.h"

#include <algorithm>
#include <cmath>

#include "analysis/report_json.h"
#include "base/files.h"
#include "base/words.h"
#include "course/assigned.h"
#include "course/judge_call.h"

namespace structlab::course {

// The library's own macros make templates, which no other file could call.
#define STRUCTLAB_JSON_WITH_DEFAULTS(Type, ...)                                                 \
    void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {                \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                \
    }                                                                                           \
    void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) {              \
        const Type nlohmann_json_default_obj{};                                                 \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__)) \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
STRUCTLAB_JSON_WITH_DEFAULTS(Criterion, name, points, passed, detail, is_waived, file, line, source, next_step, key,
                             title)
STRUCTLAB_JSON_WITH_DEFAULTS(Bounds, least, most, reason)
STRUCTLAB_JSON_WITH_DEFAULTS(ShownTrial, number, is_grading_only, input, output, command)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

const char* name_of(Outcome outcome) {
    constexpr base::Words<Outcome, 7> names{{{Outcome::pass, "pass"},
                                             {Outcome::wrong, "wrong"},
                                             {Outcome::compile_error, "compile-error"},
                                             {Outcome::limit, "limit"},
                                             {Outcome::unsupported, "unsupported"},
                                             {Outcome::grader_fault, "grader-fault"},
                                             {Outcome::undecided, "undecided"}}};
    return base::word_for(names, outcome);
}

double share_of(std::span<const Criterion> criteria, const Bounds& bounds, std::span<const double> weights) {
    double earned = 0;
    double total = 0;
    for (std::size_t index = 0; index < criteria.size(); ++index) {
        const double weight = index < weights.size() ? weights[index] : criteria[index].points;
        earned += criteria[index].earns() ? weight : 0;
        total += weight;
    }
    return std::min(std::max(total > 0 ? earned / total : 0, bounds.least), bounds.most);
}

bool applies(const Bounds& bounds, std::span<const Criterion> criteria, std::span<const double> weights) {
    return share_of(criteria, bounds, weights) != share_of(criteria, {}, weights);
}

Verdict check(const Exercise& exercise, const Attempt& attempt) {
    base::read_source(attempt.file);
    return call_judge({exercise.folder, attempt});
}

std::vector<Criterion> criteria_of(const Exercise& exercise) {
    const Verdict verdict = call_judge({exercise.folder});
    if (verdict.outcome == Outcome::grader_fault) throw base::Error(verdict.problem);
    return verdict.criteria;
}

std::string report_json(const Exercise& exercise, const Verdict& verdict) {
    using Json = nlohmann::ordered_json;
    int most_points = 0;
    for (const Criterion& criterion : verdict.criteria) most_points += criterion.points;
    const double points = std::round(verdict.share() * most_points * 100) / 100;
    Json findings = Json::array();
    if (verdict.run) {
        for (const analysis::Finding& finding : verdict.run->findings)
            findings.push_back(to_json(*verdict.run, finding));
    }
    Json report({{"version", 1},
                 {"exercise", exercise.id},
                 {"outcome", name_of(verdict.outcome)},
                 {"points", points == std::floor(points) ? Json(std::lround(points)) : Json(points)},
                 {"max_points", most_points},
                 {"problem", verdict.problem},
                 {"criteria", Json(nlohmann::json(verdict.criteria))},
                 {"bounds", Json(nlohmann::json(verdict.bounds))},
                 {"notes", verdict.notes},
                 {"trial", Json(nlohmann::json(verdict.trial))},
                 {"findings", findings}});
    if (const std::optional<Scale> scale = assigned_scale(exercise.id)) {
        const double earned = verdict.has_run() ? scale->earned_by(verdict.criteria, verdict.bounds).points : 0;
        report["assigned"] = {{"points", verdict.needs_a_person() ? Json() : Json(earned)},
                              {"max_points", scale->points}};
    }
    return analysis::dump(report);
}

}  // namespace structlab::course
