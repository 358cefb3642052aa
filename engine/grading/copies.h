// Long answers that are the same but for comments and layout, and folders for tools that measure similarity.
#pragma once

#include <filesystem>
#include <ostream>

#include "grading/gradebook.h"

namespace structlab::grading {

// One of several who have the same answer. Those of one set follow each other.
struct Copy {
    std::size_t set = 0;
    std::string exercise;
    bool is_the_reference = false;
    std::string student;
    std::string page;

    // What is said of its set.
    [[nodiscard]] std::string heading() const;
};

STRUCTLAB_PACKED(Copy, set, exercise, is_the_reference, student, page)

Shelf<Copy> find_copies(const Gradebook& book, const Store& store);
void write_copies(const Shelf<Copy>& copies, std::ostream& out);
// For each exercise, ID/starter and ID/submissions/STUDENT. Anything else in the folder is left alone.
void write_similarity_folder(const Gradebook& book, const Store& store, const std::filesystem::path& folder);

}  // namespace structlab::grading
