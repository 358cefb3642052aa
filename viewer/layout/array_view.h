// The reader's place in one array, and its picture: all of it as a heat map, beside the values around the cursor.
#pragma once

#include "analysis/finding.h"
#include "viewer/layout/array.h"

namespace structlab::viewer {

struct ArrayScene {
    Scene scene;
    std::optional<GridLayout> map;  // none where all the values are in sight
    std::optional<GridLayout> values;
    CellIndex corner;  // of the values
};

class ArrayView {
public:
    ArrayView(const analysis::Model& model, Array array, trace::StepIndex step);

    [[nodiscard]] const Array& array() const { return array_; }
    [[nodiscard]] std::uint64_t columns() const { return columns_; }
    [[nodiscard]] Part cursor() const { return array_.part_of(index_, member_); }

    // `marked` is the byte that a finding is about.
    void show_step(trace::StepIndex step, analysis::Place marked, Ink mark_ink);
    // These two throw base::Error for what is no width, or no index of this array. An index is one number, a row and a
    // column, or one number for each dimension.
    void set_columns(std::string_view typed);
    void go_to(std::string_view typed);
    void go_to(analysis::Place place);
    // In the table of values, whose columns for an array of structs are the members.
    void move(std::int64_t rows, std::int64_t columns);
    // Gives whether there is a cell at the point.
    bool pick(Point point);
    [[nodiscard]] std::optional<Part> part_at(Point point) const;

    // Its top left corner is at 0, 0. It is drawn again only when something has changed.
    const Scene& scene(Point size);
    // Its shape, its range, and how many values are unwritten, NaN or just changed.
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string in_words() const;

private:
    struct Tally {
        std::optional<std::pair<double, double>> range;
        std::uint64_t unwritten = 0;
        std::uint64_t unrecorded = 0;
        std::uint64_t changed = 0;
        std::uint64_t not_finite = 0;
        std::uint64_t first_not_finite = 0;
    };

    [[nodiscard]] bool is_table() const { return array_.members.size() > 1; }
    [[nodiscard]] std::uint64_t rows() const { return (array_.count + columns_ - 1) / columns_; }
    [[nodiscard]] bool has_own_rows() const {
        return is_width_chosen_ || array_.dimensions.size() > 1 || (rows() == columns_ && !is_table());
    }
    [[nodiscard]] std::string index_in_words(std::uint64_t index) const;
    // The index and the member.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, std::size_t>> element_at(Point point) const;
    void select(std::uint64_t index, std::size_t member);
    void count();
    void draw_values(const Rect& room, bool is_alone);
    void draw_map(const Rect& room);
    [[nodiscard]] float value_width() const;
    [[nodiscard]] std::string brief_text(std::uint64_t index, std::size_t member) const;

    const analysis::Model* model_;
    Array array_;
    trace::StepIndex step_;
    ArrayValues values_;
    Tally tally_;
    std::uint64_t columns_;
    bool is_width_chosen_ = false;
    std::uint64_t index_ = 0;
    std::size_t member_ = 0;
    std::optional<std::uint64_t> marked_;
    Ink mark_ink_ = Ink::alarm;
    ArrayScene drawn_;
    std::optional<Point> drawn_size_;  // none once it is out of date
};

}  // namespace structlab::viewer
