// Runs a queued launch on the virtual device, and puts what it did into the trace and the context.
#pragma once

#include "runtime/context.h"

namespace structlab::runtime {

void run_kernel(Context& gpu, Kernel& kernel, const device::Launch& launch, std::uint64_t number, trace::Step step);

}  // namespace structlab::runtime
