// The gradebook for other programs (docs/grading-formats.md). A grade that a person must decide is never a number.
#pragma once

#include <ostream>

#include "grading/gradebook.h"

namespace structlab::grading {

// What grades.json says of the assignment.
nlohmann::ordered_json head_of(const Gradebook& book);

void write_grades_csv(const Gradebook& book, std::ostream& out);
void write_grades_json(const Gradebook& book, std::ostream& out);
void write_grades_junit(const Gradebook& book, std::ostream& out);
// Leaves out a student who has no total, because a blank would erase their grade; and an anonymous one, for whom Canvas
// imports nothing.
void write_canvas_csv(const Gradebook& book, std::ostream& out);
// Whatever needs a person, for that person.
void write_attention(const Gradebook& book, std::ostream& out);

}  // namespace structlab::grading
