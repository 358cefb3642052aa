// An area of a block's memory as a table of scalars: a row for each struct, or numbers wrapped at some width.
#pragma once

#include "analysis/inside/block.h"
#include "viewer/layout/grid.h"

namespace structlab::viewer {

struct Element {
    analysis::Place place;
    trace::TypeId type = 0;
    const trace::Field* field = nullptr;
    std::uint64_t size = 0;
};

class AreaTable {
public:
    // A width of 0 is taken from the type, or else from how the block's rows of threads reach it.
    AreaTable(const analysis::Block& block, const analysis::Object& shown, std::uint64_t width);

    const analysis::Object* object;
    std::uint64_t rows = 1;
    std::uint64_t columns = 1;
    std::vector<std::string> members;  // the columns' names, for structs
    bool is_one_struct = false;        // with many members, which are then its rows

    [[nodiscard]] std::optional<Element> at(CellIndex cell) const;
    // Nothing for a byte outside it. Padding goes with the member before it.
    [[nodiscard]] std::optional<CellIndex> cell_of(std::uint64_t offset) const;
    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::uint64_t stride() const { return stride_; }
    // Indices count from where the kernel's own pointer leads.
    [[nodiscard]] std::uint64_t offset_of(std::uint64_t index) const { return object->first + index * stride_; }
    [[nodiscard]] const std::string& member_at(CellIndex cell) const {
        return members[is_one_struct ? cell.row : cell.column];
    }
    [[nodiscard]] std::string row_label(std::uint64_t row) const;

private:
    const analysis::Model* model_;
    std::vector<analysis::Leaf> leaves_;  // of one element
    std::uint64_t stride_ = 1;
    std::uint64_t count_ = 0;
};

}  // namespace structlab::viewer
