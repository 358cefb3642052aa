// What a handout tells students of their assignment: assigned.toml in the course folder (docs/grading-formats.md).
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/scale.h"

namespace structlab::course {

struct AssignedExercise {
    std::string id;
    Scale scale;
    std::string terms;  // sentences on its weights and required criteria, if it has any

    // Such as "7.5 points".
    [[nodiscard]] std::string worth() const;
};

struct Assigned {
    std::string title;
    std::string due;    // empty if there is no date
    std::string terms;  // sentences on late work and partial credit
    std::vector<AssignedExercise> exercises;

    // Null if it is not assigned.
    [[nodiscard]] const AssignedExercise* find(const std::string& id) const;
    // Such as "Week 3: 2 exercises for 30 points, due 2026-10-05 23:59.", and then the terms.
    [[nodiscard]] std::string summary() const;
};

// With no exercises if the folder has no such file. Throws base::Error.
Assigned read_assigned(const std::filesystem::path& course);
// That of the assignment in the course in use, if the exercise is in it. Throws base::Error.
std::optional<Scale> assigned_scale(const std::string& exercise);
void write_assigned(const Assigned& assigned, const std::filesystem::path& course);

}  // namespace structlab::course
