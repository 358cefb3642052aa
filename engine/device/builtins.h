// The functions that device code imports from the driver: vprintf, malloc, free and __assertfail.
#pragma once

#include "device/code.h"

namespace structlab::device {

// Makes `op` the body of a routine that has none. False if it is not one of these.
bool decode_builtin(const Routine& routine, Op& op);

}  // namespace structlab::device
