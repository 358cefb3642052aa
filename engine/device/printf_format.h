// Formats a device printf, whose arguments lie in device memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace structlab::device {

struct PrintfArguments {
    std::function<std::uint64_t(std::size_t size)> next;
    std::function<std::string(std::uint64_t address, std::size_t longest)> string_at;
};

// A conversion that device printf does not have, such as %n, is printed as it stands.
std::string format_printf(std::string_view format, const PrintfArguments& arguments);

}  // namespace structlab::device
