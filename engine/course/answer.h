// Which files make up an answer. `check`, `submit` and `grade` all go by this.
#pragma once

#include <functional>
#include <map>

#include "course/course.h"

namespace structlab::course {

// Texts, by their paths from the folder of the answer's first file.
using AnswerFiles = std::map<std::filesystem::path, std::string>;
// Gives the text at such a path, if there is one.
using FileFinder = std::function<std::optional<std::string>(const std::filesystem::path&)>;

// `text` under the starter's name; the exercise's other `files`; whatever those include with quotes, in that folder or
// below; and the source file that has the name of such a header. Never the exercise's given files or its driver.
AnswerFiles files_of_answer(const Exercise& exercise, const std::string& text, const FileFinder& find);
// The same for files on disk. Throws base::Error if one cannot be read.
AnswerFiles files_of_answer(const Exercise& exercise, const std::filesystem::path& file);

// Whether they differ from the starter's, or an earlier starter's, in nothing but comments and white space.
bool is_unchanged(const Exercise& exercise, const AnswerFiles& files);

}  // namespace structlab::course
