// Turns the compiler's spelling of a name into the programmer's.
#pragma once

#include <string>

namespace structlab::debuginfo {

// Drops default template arguments and versioning namespaces: `std::vector<int, std::allocator<int> >` becomes
// `std::vector<int>`.
std::string plain_type_name(std::string name);

// A mangled function or variable, without its return type and parameters.
std::string plain_symbol_name(const std::string& mangled);

}  // namespace structlab::debuginfo
