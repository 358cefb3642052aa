// Counts a launch's accesses, for a judge's criteria on technique.
#pragma once

#include "device/launch.h"
#include "trace/launch_counts.h"

namespace structlab::runtime {

// It completes `counts` when the launch ends, and appends them to the file.
std::unique_ptr<device::Observer> count_accesses(const device::Launch& launch, trace::LaunchCounts counts,
                                                 const std::string& file);

}  // namespace structlab::runtime
