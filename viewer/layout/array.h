// A whole array of a run: where its elements lie, how they make rows, and what they held at a step.
#pragma once

#include <optional>

#include "analysis/contents.h"
#include "analysis/shape.h"
#include "viewer/layout/grid.h"

namespace structlab::viewer {

// The bytes that hold it, and at least one.
std::uint64_t size_of_leaf(const analysis::Model& model, const analysis::Leaf& leaf);

struct Array {
    // One scalar of each element; an array of numbers has just one, with no name.
    struct Member {
        analysis::Leaf leaf;
        std::string name;
        std::uint64_t size = 0;
    };

    analysis::Place start;
    std::string name;
    trace::TypeId element = 0;  // 0 for bytes of no known type
    std::uint64_t stride = 1;
    std::uint64_t count = 0;
    std::vector<std::uint64_t> dimensions;  // from its type or its pitch, the outermost first
    std::uint64_t pitch = 0;                // between rows, where there is padding after each
    std::vector<Member> members;

    [[nodiscard]] std::uint64_t offset_of(std::uint64_t index) const;
    // Of the element that holds the byte, or else the nearest.
    [[nodiscard]] std::uint64_t index_at(std::uint64_t offset) const;
    [[nodiscard]] Part part_of(std::uint64_t index, std::size_t member) const;
    // The width that its type or its pitch gives, or else a guess.
    [[nodiscard]] std::uint64_t natural_columns() const;
};

// The innermost array that holds the byte. Failing that, or for the whole object, its first.
std::optional<Array> array_at(const analysis::Model& model, analysis::Place place, bool is_whole);

class ArrayValues {
public:
    ArrayValues(const analysis::Model& model, const Array& array, trace::StepIndex step);

    [[nodiscard]] GridCell cell(std::uint64_t index, std::size_t member) const;
    [[nodiscard]] std::string text(std::uint64_t index, std::size_t member) const;
    // Elements from this one on have no recorded values.
    [[nodiscard]] std::uint64_t count_kept() const;

private:
    void find_changes(trace::StepIndex step);
    [[nodiscard]] analysis::Value read(std::uint64_t offset, const analysis::Leaf& leaf) const;

    const analysis::Model* model_;
    Array array_;
    analysis::Time time_;
    std::uint64_t end_;  // of the bytes that are kept
    analysis::ObjectBytes bytes_;
    std::vector<bool> changed_;  // by byte; empty if the step wrote none
    bool is_written_past_end_;
};

}  // namespace structlab::viewer
