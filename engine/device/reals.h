// Floating-point values as the GPU treats them: its NaNs, flushing, saturation and half precision.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "device/code.h"

namespace structlab::device {

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

// Single-precision arithmetic has one NaN. Double precision passes payloads on, as x86 does.
inline float canonical(float value) { return value != value ? std::bit_cast<float>(0x7FFFFFFFU) : value; }
inline double canonical(double value) { return value; }

template <class Real>
Real flush(Real value) {
    return std::abs(value) < std::numeric_limits<Real>::min() ? std::copysign(Real{0}, value) : value;
}

template <class Real>
Real clamp_to_unit(Real value) {
    return value > 0 ? std::min(value, Real{1}) : Real{0};
}

template <class Real>
Real read_real(const Op& op, std::uint64_t bits) {
    const auto value = std::bit_cast<Real>(static_cast<BitsOf<Real>>(bits));
    return op.flush_to_zero && sizeof(Real) == 4 ? flush(value) : value;
}

template <class Real>
std::uint64_t write_real(const Op& op, Real value) {
    if (op.flush_to_zero && sizeof(Real) == 4) value = flush(value);
    return std::bit_cast<BitsOf<Real>>(op.saturate ? clamp_to_unit(value) : canonical(value));
}

double from_half(std::uint64_t bits);
std::uint16_t to_half(double value, Rounding rounding = Rounding::nearest);
// Any half, single or double value, exactly.
double read_any_real(const Op& op, ptx::Type type, std::uint64_t bits);

}  // namespace structlab::device
