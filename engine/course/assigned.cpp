#include "course/assigned.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/files.h"
#include "base/text.h"
#include "toolchain/installation.h"

namespace structlab::course {
namespace {

constexpr int assigned_version = 1;
constexpr const char* assigned_file = "assigned.toml";

}  // namespace

std::string AssignedExercise::worth() const {
    return fmt::format("{} point{}", std::round(scale.points * 100) / 100, scale.points == 1 ? "" : "s");
}

const AssignedExercise* Assigned::find(const std::string& id) const {
    const auto found = std::ranges::find(exercises, id, &AssignedExercise::id);
    return found == exercises.end() ? nullptr : &*found;
}

std::string Assigned::summary() const {
    AssignedExercise all;
    for (const AssignedExercise& exercise : exercises) all.scale.points += exercise.scale.points;
    return fmt::format("{}: {} for {}{}.{}", title, base::counted(exercises.size(), "exercise"), all.worth(),
                       due.empty() ? "" : ", due " + due, terms.empty() ? "" : " " + terms);
}

Assigned read_assigned(const std::filesystem::path& course) {
    const std::filesystem::path file = course / assigned_file;
    if (!std::filesystem::exists(file)) return {};
    try {
        const toml::table table = toml::parse(base::read_source(file));
        if (table["version"].value_or(1) > assigned_version)
            throw base::Error(file.string() + " was written by a newer structlab. Update this one to go on.");
        const auto text = [](const auto& node) { return base::printable(node.value_or(std::string())); };
        Assigned assigned{text(table["title"]), text(table["due"]), text(table["terms"])};
        for (std::size_t index = 0; table["exercises"][index]; ++index) {
            const auto entry = table["exercises"][index];
            Scale scale{.points = entry["points"].value_or(0.0),
                        .partial_credit = entry["partial_credit"].value_or(true)};
            if (const toml::table* weights = entry["weights"].as_table()) {
                for (const auto& [name, weight] : *weights)
                    scale.weights[std::string(name.str())] = weight.value_or(0.0);
            }
            for (std::size_t at = 0; entry["required"][at]; ++at) scale.required.push_back(text(entry["required"][at]));
            assigned.exercises.push_back({text(entry["id"]), scale, text(entry["terms"])});
        }
        return assigned;
    } catch (const toml::parse_error& error) {
        throw base::Error(fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
    }
}

std::optional<Scale> assigned_scale(const std::string& exercise) {
    const Assigned assigned = read_assigned(toolchain::course_folder());
    const AssignedExercise* found = assigned.find(exercise);
    return found != nullptr ? std::optional(found->scale) : std::nullopt;
}

void write_assigned(const Assigned& assigned, const std::filesystem::path& course) {
    toml::array exercises;
    for (const AssignedExercise& each : assigned.exercises) {
        toml::table weights;
        for (const auto& [name, weight] : each.scale.weights) weights.insert(name, weight);
        toml::array required;
        for (const std::string& name : each.scale.required) required.push_back(name);
        exercises.push_back(toml::table{{"id", each.id},
                                        {"points", each.scale.points},
                                        {"weights", std::move(weights)},
                                        {"required", std::move(required)},
                                        {"partial_credit", each.scale.partial_credit},
                                        {"terms", each.terms}});
    }
    std::ostringstream text;
    text << toml::table{{"version", assigned_version},
                        {"title", assigned.title},
                        {"due", assigned.due},
                        {"terms", assigned.terms},
                        {"exercises", std::move(exercises)}}
         << '\n';
    base::write_file(course / assigned_file, text.view());
}

}  // namespace structlab::course
