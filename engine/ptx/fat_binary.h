// Finds the PTX text in the container that nvcc embeds in an executable.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace structlab::ptx {

// The whole container, given the wrapper that the program passes to __cudaRegisterFatBinary.
std::span<const std::byte> fat_binary_of(const void* wrapper);

// Throws ParseError when the container holds no uncompressed PTX.
std::string_view find_text(std::span<const std::byte> container);

}  // namespace structlab::ptx
