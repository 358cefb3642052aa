// Converts DWARF types to plain ones, each when it is first asked for. Qualifiers are dropped, and a typedef becomes
// the type that it names unless its own name says more. A type that several compiled files describe is one type.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "debuginfo/unit.h"
#include "trace/types.h"

namespace structlab::debuginfo {

class TypeTable {
public:
    // The type of a variable, member or parameter.
    trace::TypeId type_of(const Unit& unit, Dwarf_Die entry);
    // The type that the entry itself describes.
    trace::TypeId convert(const Unit& unit, Dwarf_Die entry, const std::string& alias = {});
    trace::TypeId array_of(trace::TypeId element, std::uint64_t count, bool on_device);
    // Every type that an entry of this list names is in the list too.
    [[nodiscard]] const std::vector<trace::Type>& types() const { return types_; }

private:
    trace::TypeId convert_typedef(const Unit& unit, Dwarf_Die entry);
    trace::TypeId convert_array(const Unit& unit, Dwarf_Die entry);
    trace::TypeId convert_pointer(const Unit& unit, Dwarf_Die entry);
    void add_fields(const Unit& unit, Dwarf_Die entry, trace::TypeId id);
    trace::TypeId add(trace::Type type);
    // Gives the same type from another compiled file, if there is one. `spelling` is its whole name.
    trace::TypeId add_once(trace::Type type, const Dwarf_Die& entry, const std::string& spelling = {});

    std::vector<trace::Type> types_{1};
    std::map<std::pair<const Unit*, Dwarf_Off>, trace::TypeId> converted_;
    std::map<std::pair<trace::TypeId, std::uint64_t>, trace::TypeId> arrays_;
    using Likeness =
        std::tuple<std::string, std::string, trace::TypeKind, std::uint64_t, trace::TypeId, trace::Line, bool>;
    std::map<Likeness, std::pair<const Dwarf_CU*, trace::TypeId>> first_described_;
};

}  // namespace structlab::debuginfo
