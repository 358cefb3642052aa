// Half-precision arithmetic, on one value or a packed pair. It is done in double precision, which is wide enough
// that rounding twice never changes a result.
#include "device/lanes.h"
#include "device/reals.h"

namespace structlab::device {
namespace {

using Operation = double (*)(double, double, double);

std::uint64_t flush_half(const Op& op, std::uint64_t bits) {
    return op.flush_to_zero && (bits & 0x7C00) == 0 ? bits & 0x8000 : bits;
}

template <Operation Apply>
void decode_half(Decoder& decoder) {
    const ptx::Type type = decoder.op().type = decoder.type();
    decoder.read_real_modifiers();
    decoder.allow({"approx"});
    decoder.output(decoder.operand(0), type);
    for (std::size_t index = 1; index < std::min<std::size_t>(decoder.operand_count(), 4); ++index) {
        decoder.input(decoder.operand(index), type);
    }
    use_scalar(decoder, [](const Op& op, const Values& in) {
        std::uint64_t packed = 0;
        for (unsigned shift = 0; shift < op.type.bit_count(); shift += 16) {
            const auto source = [&](unsigned index) { return from_half(flush_half(op, in[index] >> shift)); };
            const double result = Apply(source(0), source(1), source(2));
            packed |= flush_half(op, to_half(op.saturate ? clamp_to_unit(result) : result)) << shift;
        }
        return packed;
    });
}

double sum(double a, double b, double /*c*/) { return a + b; }
double difference(double a, double b, double /*c*/) { return a - b; }
double product(double a, double b, double /*c*/) { return a * b; }
double fused(double a, double b, double c) { return std::fma(a, b, c); }
double negated(double a, double /*b*/, double /*c*/) { return -a; }
double absolute(double a, double /*b*/, double /*c*/) { return std::abs(a); }
double power_of_two(double a, double /*b*/, double /*c*/) { return std::exp2(a); }
double hyperbolic_tangent(double a, double /*b*/, double /*c*/) { return std::tanh(a); }

}  // namespace

void add_half_rules(Rules& rules) {
    const auto add = [&](std::string_view opcode, Rule rule) { rules[{opcode, Family::half}] = rule; };
    add("add", decode_half<sum>);
    add("sub", decode_half<difference>);
    add("mul", decode_half<product>);
    add("fma", decode_half<fused>);
    add("neg", decode_half<negated>);
    add("abs", decode_half<absolute>);
    add("ex2", decode_half<power_of_two>);
    add("tanh", decode_half<hyperbolic_tangent>);
}

}  // namespace structlab::device
