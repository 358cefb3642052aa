#include "device/reals.h"

#include <algorithm>

namespace structlab::device {

double from_half(std::uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = std::bit_cast<double>(std::uint64_t{0x7FF} << 52 | (bits & 1023) << 42);
    return (bits & 0x8000) != 0 ? -size : size;
}

std::uint16_t to_half(double value, Rounding rounding) {
    constexpr unsigned infinity = 0x7C00;
    if (std::isnan(value)) return 0x7FFF;
    const unsigned sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value)) return static_cast<std::uint16_t>(sign | infinity);
    const double size = std::abs(value);
    const int exponent = size == 0 ? -14 : std::clamp(std::ilogb(size), -14, 16);
    const double units = std::min(std::ldexp(size, 10 - exponent), 2048.0);
    const double excess = units - std::floor(units);
    // The leading bit of a normal number's units carries into the exponent field.
    auto bits = static_cast<unsigned>((exponent + 14) * 1024 + static_cast<int>(units));
    const bool outwards = rounding == (sign != 0 ? Rounding::down : Rounding::up);
    const bool to_nearest = rounding == Rounding::nearest;
    if (to_nearest ? excess > 0.5 || (excess == 0.5 && bits % 2 == 1) : outwards && excess > 0) ++bits;
    return static_cast<std::uint16_t>(sign | std::min(bits, to_nearest || outwards ? infinity : infinity - 1));
}

double read_any_real(const Op& op, ptx::Type type, std::uint64_t bits) {
    if (type.is_half()) return from_half(bits);
    return type.bytes == 4 ? read_real<float>(op, bits) : read_real<double>(op, bits);
}

}  // namespace structlab::device
