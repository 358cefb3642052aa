// What exercise.toml says of how an answer is run and judged (docs/labs.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace structlab::course {

// What is left out has a default that follows from the results' types and sizes.
struct Tolerance {
    std::optional<double> absolute;
    std::optional<double> relative;
};

// Files are relative to the exercise's folder.
struct PlannedTrial {
    std::optional<int> size;  // for an exercise whose criteria.cpp makes the problems
    std::vector<std::string> arguments;
    std::string input;  // with placeholders (course/placeholders.h), as the arguments may have
    std::filesystem::path input_file;
    std::optional<std::string> expected;
    std::filesystem::path expected_file;
    std::vector<std::filesystem::path> data;  // the files that the program may open
    bool is_grading_only = false;
};

// A criterion on how the kernels work.
struct Technique {
    std::string name;
    int points = 1;
    bool needs_shared_memory = false;
    std::optional<std::uint64_t> least_threads;
    std::optional<std::uint64_t> most_global_loads;
    std::optional<std::uint64_t> most_global_stores;
    std::optional<std::uint64_t> most_atomics;
    std::optional<std::uint64_t> most_launches;
    std::optional<std::uint64_t> least_percent_used;  // of the bytes in the sectors that are fetched or written
    std::optional<std::uint64_t> most_sectors;
    std::optional<std::uint64_t> most_bank_conflicts;

    [[nodiscard]] bool is_on_traffic() const { return least_percent_used || most_sectors || most_bank_conflicts; }
};

// Of the criteria that an exercise has when it has no criteria.cpp. One with no points is left out.
struct UsualPoints {
    int results = 4;
    int kernel = 2;
    int mistakes = 2;
    int freed = 2;
};

struct Lab {
    std::vector<PlannedTrial> trials;
    std::vector<Technique> techniques;
    UsualPoints points;
    Tolerance tolerance;
    std::vector<std::string> flags;              // for nvcc
    std::filesystem::path result_file;           // compared in place of standard output
    std::vector<std::string> ignored_lines;      // output lines that contain one of these are not compared
    std::optional<std::uint64_t> recorded_seed;  // the one for which `expected_file`s were recorded from a solution
    std::uint64_t seconds = 5;                   // for each trial
};

}  // namespace structlab::course
