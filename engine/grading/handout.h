// A course folder for students.
#pragma once

#include "grading/assignment.h"

namespace structlab::grading {

// Every lesson and exercise of the assignment's course. An assigned exercise has no solution and no account of why that
// works; the seed is not there either. The folder must be new or empty.
void write_handout(const Assignment& assignment, const std::filesystem::path& folder);

// Copies an exercise's folder, and the headers for its driver, into a course folder. Withholds as above if asked to.
void copy_exercise(const course::Exercise& exercise, const std::filesystem::path& course, bool withholds);
// The copy can be changed by its owner, also when the original is a read-only installation.
void copy_writable(const std::filesystem::path& from, const std::filesystem::path& to);
void require_new_or_empty(const std::filesystem::path& folder);

}  // namespace structlab::grading
