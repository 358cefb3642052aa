// An object as a list of rows, and a row's value in words. Every picture, drawn or in text, is made from these.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/model.h"

namespace structlab::analysis {

struct Row {
    enum class Kind : std::uint8_t {
        value,    // a scalar, a pointer, or something small or folded shown on one line
        heading,  // a nested struct, base class, union or array, whose parts follow one level deeper
        padding,
        cells,   // an array of scalars; `cells` has the indices shown
        skipped  // elements that are left out
    };
    Kind kind = Kind::value;
    std::uint8_t depth = 0;
    std::string label;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    TypeId type = 0;  // for cells, the element's
    const trace::Field* field = nullptr;
    std::vector<std::uint64_t> cells;
    std::optional<std::uint64_t> pointer;  // the offset of the pointer that an arrow leaves from
};

struct RowOptions {
    std::set<std::uint64_t> must_show;  // offsets; one past the end adds an element that is not there
    std::size_t most_cells = 8;
    std::size_t most_elements = 4;  // of structs or pointers, besides those that must show
    bool unfold_library_types = false;
};

std::vector<Row> rows_of(const Model& model, const Object& object, const RowOptions& options);
// The offset of the pointer that stands for a library's type: the first that ever leads to data, or else the first.
std::optional<std::uint64_t> first_pointer_in(const Model& model, Place place, std::uint64_t size);

struct Shown {
    enum class State : std::uint8_t { known, unwritten, unrecorded, outside };
    std::string text;
    State state = State::known;
    std::optional<Lead> lead;  // for a pointer
    Place target;
    bool dangles = false;
};

Shown show_row(const Model& model, const Object& object, const Row& row, Time time);
Shown show_scalar(const Model& model, Place place, TypeId type, Time time, const trace::Field* field = nullptr);

// A scalar of `count` bits that is no address.
std::string number_in_words(const trace::Type& type, std::uint64_t bits, std::uint64_t count);
// "16 B", "4.0 MiB".
std::string size_in_words(std::uint64_t bytes);
// "3", "(3, 0)": with as many dimensions as it, or the extent that it is in, has.
std::string index_in_words(const trace::Triple& index, const trace::Triple& extent = {});
// "stack · main", "global memory".
std::string region_of(const Object& object);

}  // namespace structlab::analysis
