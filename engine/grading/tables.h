// The gradebook for other programs (docs/grading-formats.md). A grade that a person must decide is never a number.
#pragma once

#include "grading/gradebook.h"

namespace structlab::grading {

std::string grades_csv(const Gradebook& book);
std::string grades_json(const Gradebook& book);
std::string grades_junit(const Gradebook& book);
// Leaves out a student who has no total, because a blank would erase their grade.
std::string canvas_csv(const Gradebook& book);
// Whatever needs a person, for that person.
std::string attention_text(const Gradebook& book);

}  // namespace structlab::grading
