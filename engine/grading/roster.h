// The instructor's list of the class: a CSV file of their own, Canvas's gradebook or Moodle's worksheet.
#pragma once

#include <filesystem>

#include "grading/submissions.h"

namespace structlab::grading {

struct Enrolled {
    Person person;
    std::vector<std::string> other_ids;
    std::string group;
    std::optional<Seconds> handed_in;
    bool has_grade = false;  // in the platform, already
};

STRUCTLAB_PACKED(Enrolled, person, other_ids, group, handed_in, has_grade)

// The assignment's column in Canvas's gradebook.
struct CanvasColumn {
    std::string header;
    std::optional<double> points;
};

// The ways to write a name, squeezed: with each of its words first.
std::vector<std::string> spellings_of(const std::string& name);

class Roster {
public:
    // `title` is the assignment's. Throws base::Error.
    Roster(const std::filesystem::path& file, const std::string& title);

    [[nodiscard]] bool has_id(const std::string& id) const { return by_id_.contains(lower_case(id)); }
    [[nodiscard]] const CanvasColumn& canvas_column() const { return canvas_; }
    // Gives students their names and groups their members, adds those who handed in nothing, and lists strangers.
    void apply_to(Submissions& handed_in) const;

private:
    void read(const Shelf<Row>& rows, const std::string& title);
    void add(const Enrolled& row);
    [[nodiscard]] std::optional<std::size_t> row_of(const Person& person, Layout layout) const;
    [[nodiscard]] std::vector<std::size_t> rows_of(const Student& student) const;

    Shelf<Enrolled> rows_;
    Shelf<std::optional<std::size_t>> by_id_;  // nothing where several rows have the key
    Shelf<std::optional<std::size_t>> by_name_;
    Shelf<std::size_t> by_group_;
    CanvasColumn canvas_;
};

}  // namespace structlab::grading
