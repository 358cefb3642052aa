// Parses the declaration of a variable or parameter, the same at module level and inside a function.
#pragma once

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace structlab::ptx {

// Reads from the state space to the end of the initialiser, and leaves the `;` or `,` that follows.
Variable parse_variable(Lexer& lexer);

}  // namespace structlab::ptx
