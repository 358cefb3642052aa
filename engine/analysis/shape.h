// Walks the structure of typed memory: its scalars, its pointers, and the way to name any byte of it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/model.h"

namespace structlab::analysis {

struct Leaf {
    std::uint64_t offset = 0;
    TypeId type = 0;
    const trace::Field* field = nullptr;  // the innermost one that holds it
};

bool holds_pointers(const Model& model, TypeId type);

// Visits the scalars that overlap [low, high), in order, while the visitor returns true. Unions are not entered.
void for_each_leaf(const Model& model, const Object& object, std::uint64_t low, std::uint64_t high, bool only_pointers,
                   const std::function<bool(const Leaf&)>& visit);
std::optional<Leaf> leaf_at(const Model& model, Place place);
// The first `most` scalars of a row of elements of one type.
std::vector<Leaf> leaves_of(const Model& model, TypeId element, std::size_t most);

// An expression for the memory at a place, as the student would write it: `scene.list[1].points`.
struct Path {
    std::string text;
    TypeId type = 0;
    std::uint64_t offset = 0;                // where that memory starts
    const trace::Field* field = nullptr;     // its last member
    const trace::Type* container = nullptr;  // set when the place is inside a library's type, which `text` names
};

// Goes no further in than a part of `size` bytes; 0 goes down to the scalar.
Path path_of(const Model& model, Place place, std::uint64_t size = 0);
// `mesh`, `*d_mesh`.
std::string title_of(const Object& object);
// `Mesh`, `float[4]`.
std::string type_name_of(const Model& model, const Object& object);
// A library's class, such as std::vector, whose members mean nothing to the student.
bool is_opaque(const trace::Type& type);
TypeId innermost_element(const Model& model, TypeId type);

}  // namespace structlab::analysis
