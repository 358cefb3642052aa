#include "device/printf_format.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace structlab::device {
namespace {

constexpr int widest_field = 1 << 16;

struct Conversion {
    std::string flags;
    int width = 0;
    int precision = -1;
    std::string_view length;

    template <class Value>
    [[nodiscard]] std::string apply(std::string_view letters, Value value) const {
        const std::string format = "%" + flags + "*.*" + std::string(letters);
        std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), width, precision, value), 0), '\0');
        std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, value);
        return text;
    }
};

std::string_view take_all(std::string_view& rest, std::string_view characters) {
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
    rest.remove_prefix(taken.size());
    return taken;
}

int take_number(std::string_view& rest, const PrintfArguments& arguments) {
    if (rest.starts_with('*')) {
        rest.remove_prefix(1);
        return std::clamp(static_cast<int>(arguments.next(4)), -widest_field, widest_field);
    }
    int number = 0;
    for (const char digit : take_all(rest, "0123456789")) number = std::min(number * 10 + (digit - '0'), widest_field);
    return number;
}

std::string convert(const Conversion& conversion, char letter, const PrintfArguments& arguments) {
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (is_one_of("diouxX")) {
        if (conversion.length.find_first_of("lzjt") != std::string_view::npos) {
            return conversion.apply(std::string("ll") + letter, arguments.next(8));
        }
        return conversion.apply(
            std::string(conversion.length.starts_with('h') ? conversion.length.substr(0, 2) : "") + letter,
            static_cast<unsigned>(arguments.next(4)));
    }
    if (is_one_of("fFeEgGaA")) return conversion.apply({&letter, 1}, std::bit_cast<double>(arguments.next(8)));
    if (letter == 'c') return conversion.apply("c", static_cast<int>(arguments.next(4)));
    const std::uint64_t address = arguments.next(8);
    if (letter == 'p') return conversion.apply("p", reinterpret_cast<void*>(address));
    const std::string text =
        address == 0 ? "(null)" : arguments.string_at(address, static_cast<std::size_t>(conversion.precision));
    return conversion.apply("s", text.c_str());
}

}  // namespace

std::string format_printf(std::string_view format, const PrintfArguments& arguments) {
    std::string text;
    while (true) {
        const std::size_t percent = format.find('%');
        text += format.substr(0, percent);
        if (percent == std::string_view::npos) return text;
        const std::string_view start = format.substr(percent);
        format = start.substr(1);
        Conversion conversion;
        conversion.flags = take_all(format, "-+ #0");
        conversion.width = take_number(format, arguments);
        if (format.starts_with('.')) {
            format.remove_prefix(1);
            conversion.precision = take_number(format, arguments);
        }
        conversion.length = take_all(format, "hlzjtL");
        if (format.empty()) return text += start;
        const char letter = format[0];
        format.remove_prefix(1);
        if (letter == '%') {
            text += '%';
        } else if (std::string_view("diouxXfFeEgGaAcps").find(letter) != std::string_view::npos) {
            text += convert(conversion, letter, arguments);
        } else {
            text += start.substr(0, start.size() - format.size());
        }
    }
}

}  // namespace structlab::device
