// Whose grades differ from the last run's, and why. That run is known by its grades.json, whichever release wrote it.
#pragma once

#include <filesystem>
#include <ostream>

#include "grading/gradebook.h"

namespace structlab::grading {

struct Change {
    std::string student;
    std::string page;  // empty for one who is gone
    std::string totals;
    std::vector<std::string> reasons;
};

STRUCTLAB_PACKED(Change, student, page, totals, reasons)

// Nothing if the file is not there, or is damaged.
std::optional<Shelf<Change>> changes_since(const std::filesystem::path& grades_json, const Gradebook& book);
void write_changes(const Shelf<Change>& changes, std::ostream& out);

}  // namespace structlab::grading
