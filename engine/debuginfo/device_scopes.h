// Where a device function keeps each of the user's variables. Code is counted in instructions of its PTX.
#pragma once

#include "debuginfo/type_table.h"

namespace structlab::debuginfo {

struct CodeRange {
    std::uint32_t first = 0;
    std::uint32_t end = UINT32_MAX;
};

struct Whereabouts : CodeRange {
    enum class Kind : std::uint8_t { in_register, in_stack, in_parameter, constant };
    Kind kind = Kind::in_register;
    std::uint64_t value = 0;  // the offset among the function's own, the index of the PTX variable, or the bits
    std::string register_name;
};

struct DeviceLocal : trace::Declaration {
    bool is_parameter = false;
    std::vector<Whereabouts> places;
};

// A function, one that was inlined into it, or a part in braces. Each comes after the one that it is in.
struct DeviceScope {
    std::optional<std::size_t> parent;
    std::string function;
    trace::Line called_at;
    std::vector<CodeRange> code;
    std::vector<DeviceLocal> locals;
};

std::vector<DeviceScope> scopes_of(const Unit& unit, Dwarf_Die function, TypeTable& types);
std::vector<trace::InlinedCall> library_calls_in(const Unit& unit, Dwarf_Die scope);

}  // namespace structlab::debuginfo
