// A course folder for students.
#pragma once

#include "course/withholding.h"
#include "grading/assignment.h"

namespace structlab::grading {

// Every lesson and exercise of the assignment's course, and what students may know of the assignment. Solutions, and
// the accounts of why they work, are there only for built-in exercises that are not assigned, and for those named in
// `with_solutions`. The folder must be new or empty. Gives the ids of the exercises whose solutions were left out.
std::vector<std::string> write_handout(const Assignment& assignment, const std::vector<std::string>& with_solutions,
                                       const std::filesystem::path& folder);
// Whether it comes with structlab, so that its solution is public. One that was added beside those does not.
bool is_built_in(const course::Exercise& exercise);

// Into a course folder, with the headers for its driver.
void copy_without_solution(const course::Exercise& exercise, const std::filesystem::path& course,
                           const course::Audience& audience);
// The copy can be changed by its owner, also when the original is a read-only installation.
void copy_writable(const std::filesystem::path& from, const std::filesystem::path& to);
void require_new_or_empty(const std::filesystem::path& folder);

}  // namespace structlab::grading
