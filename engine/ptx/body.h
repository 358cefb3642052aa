// Parses a function's body, and resolves the names that its nested scopes declare.
#pragma once

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace structlab::ptx {

// Reads from `{` to its `}`. The function's parameters and results are already among its variables.
void parse_body(Lexer& lexer, Function& function);

}  // namespace structlab::ptx
