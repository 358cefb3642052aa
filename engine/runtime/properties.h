// What the virtual device says of itself: an H100's figures (tests/hardware/device.h100.txt), under its own name.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>

namespace structlab::runtime {

cudaDeviceProp device_properties();
std::optional<int> device_attribute(cudaDeviceAttr attribute);

}  // namespace structlab::runtime
