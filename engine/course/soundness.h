// Proves that a lesson or an exercise behaves as its folder says (docs/writing-a-lesson.md). Each function gives what
// is wrong, in words for the author; nothing if it is sound.
#pragma once

#include "course/course.h"

namespace structlab::course {

std::vector<std::string> flaws_of(const Lesson& lesson);
// Where the solution has been withheld, only the starter is tried.
std::vector<std::string> flaws_of(const Exercise& exercise);

}  // namespace structlab::course
