// Parses a function's body, and resolves the names that its nested scopes declare.
#pragma once

#include <unordered_map>

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace structlab::ptx {

// The index of each label's instruction, and of each variable, within its own function.
using Indices = std::unordered_map<std::string, std::uint32_t>;

// Reads from `{` to its `}`. The function's parameters and results are already among its variables. The names that
// are kept go into `indices`.
void parse_body(Lexer& lexer, Function& function, Indices& indices, Names names);

}  // namespace structlab::ptx
