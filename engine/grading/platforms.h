// Grader packages for hosted platforms, and what runs inside them (docs/platforms.md).
#pragma once

#include "grading/assignment.h"

namespace structlab::grading {

// The hidden command of `structlab` that a package's entry point runs, and that must call grade_for_platform.
constexpr const char* platform_command = "grading-platform";

// Into a new or empty folder. The package holds this build of structlab, the assigned exercises and the seed, and no
// solution. Gives the words that say what to upload.
std::string write_package(const std::string& platform, const Assignment& assignment, const std::string& sandbox,
                          const std::filesystem::path& folder);

// Judges one student's folder, and gives the results in the platform's format. A failure of ours is one of the results.
std::string grade_for_platform(const std::string& platform, const std::filesystem::path& submission,
                               const std::string& sandbox);

}  // namespace structlab::grading
