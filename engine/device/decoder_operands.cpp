// The Decoder's translation of operands into slots.
#include <bit>
#include <cstring>

#include "device/decoder.h"
#include "device/program.h"
#include "device/warp.h"

namespace structlab::device {
namespace {

using Kind = ptx::Operand::Kind;

std::optional<Special> special_named(std::string_view name) {
    using enum Special;
    static constexpr auto names =
        std::to_array<std::pair<std::string_view, Special>>({{"%tid.x", thread_x},
                                                             {"%tid.y", thread_y},
                                                             {"%tid.z", thread_z},
                                                             {"%ctaid.x", block_x},
                                                             {"%ctaid.y", block_y},
                                                             {"%ctaid.z", block_z},
                                                             {"%ntid.x", block_size_x},
                                                             {"%ntid.y", block_size_y},
                                                             {"%ntid.z", block_size_z},
                                                             {"%nctaid.x", grid_size_x},
                                                             {"%nctaid.y", grid_size_y},
                                                             {"%nctaid.z", grid_size_z},
                                                             {"%laneid", lane},
                                                             {"%warpid", warp},
                                                             {"%lanemask_eq", lanes_equal},
                                                             {"%lanemask_lt", lanes_below},
                                                             {"%lanemask_le", lanes_up_to},
                                                             {"%lanemask_gt", lanes_above},
                                                             {"%lanemask_ge", lanes_from},
                                                             {"%dynamic_smem_size", dynamic_shared_bytes},
                                                             {"%envreg1", grid_barrier_high},
                                                             {"%envreg2", grid_barrier_low}});
    for (const auto& [spelling, special] : names) {
        if (spelling == name) return special;
    }
    return std::nullopt;
}

std::optional<std::uint64_t> fixed_value_named(std::string_view name) {
    if (name == "WARP_SZ") return warp_size;
    if (name == "%nwarpid") return 64;
    if (name == "%nsmid") return 132;
    if (name == "%smid" || name == "%gridid" || name.starts_with("%envreg")) return 0;
    return std::nullopt;
}

std::uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type) {
    if (type.kind != ptx::Type::Kind::real) return literal.value;
    if (literal.kind == (type.bytes == 4 ? Kind::real32 : Kind::real64)) return literal.value;
    auto number = static_cast<double>(static_cast<std::int64_t>(literal.value));
    if (literal.kind == Kind::real32) number = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
    if (literal.kind == Kind::real64) number = std::bit_cast<double>(literal.value);
    return type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                           : std::bit_cast<std::uint64_t>(number);
}

}  // namespace

const ptx::Operand& Decoder::operand(std::size_t index) const {
    if (index >= operand_count()) throw UnsupportedForm();
    return instruction_->operands[index];
}

const Home& Decoder::home(const ptx::Operand& operand) const {
    if (operand.kind != Kind::variable) throw UnsupportedForm();
    return homes_[operand.index];
}

Slot Decoder::constant(std::uint64_t bits, std::uint8_t width) {
    const auto [entry, is_new] = constants_.try_emplace({bits, width});
    if (is_new) {
        std::vector<Row>& rows = routine_.constants;
        entry->second = {static_cast<std::uint32_t>(rows.size() * row_bytes), Bank::constants, width};
        Row row{};
        if (width == 0) bits = bits != 0 ? all_lanes : 0;
        const unsigned step = width == 0 ? 4 : width;
        for (unsigned at = 0; at < row_bytes; at += step) std::memcpy(&row.bytes[at], &bits, step);
        rows.insert(rows.end(), width == 0 ? 1 : width, row);
    }
    return entry->second;
}

Slot Decoder::active_lanes() {
    Op finding{.output_count = 1, .outputs = {new_slot(4)}, .instruction = op_.instruction, .at = op_.at};
    finding.run = [](Warp& warp, const Op& op, LaneMask lanes) {
        for_each_lane(lanes, [&](unsigned lane) { warp.set(op.outputs[0], lane, lanes); });
    };
    finding.guarded = instruction_->guard.kind != Kind::none;
    if (finding.guarded) finding.guard = source(instruction_->guard, predicate_type);
    return routine_.ops.emplace_back(finding).outputs[0];
}

std::pair<Slot, std::uint64_t> Decoder::symbol_address(const ptx::Operand& operand) {
    if (operand.kind == Kind::variable && function_.variables[operand.index].space != ptx::Space::shared) {
        const Home& place = homes_[operand.index];
        if (place.in_stack) return {routine_.stack_base, place.stack_offset + operand.value};
        return {place.slot, operand.value};
    }
    if (const Region* region = program_.variable(operand.name)) {
        const std::uint64_t window = region->storage == Storage::shared ? ranges::shared.start : 0;
        return {constant(0, 8), raw(region->base) - window + operand.value};
    }
    if (const Routine* target = program_.routine(operand.name)) return {constant(0, 8), raw(target->address)};
    throw UnsupportedForm();
}

Slot Decoder::source(const ptx::Operand& operand, ptx::Type type) {
    switch (operand.kind) {
        case Kind::reg: {
            Slot slot = registers_[operand.index];
            if (slot.width < slot_width(type) || (slot.width == 0) != (type.bytes == 0)) throw UnsupportedForm();
            slot.negated = operand.negated;
            return slot;
        }
        case Kind::integer:
        case Kind::real32:
        case Kind::real64: return constant(literal_bits(operand, type), slot_width(type));
        case Kind::name:
            if (const auto special = special_named(operand.name); special && slot_width(type) == 4) {
                routine_.finds_grid_barrier |= special == Special::grid_barrier_low;
                return {static_cast<std::uint32_t>(*special) * 4 * warp_size, Bank::specials, 4};
            }
            if (const auto value = fixed_value_named(operand.name)) return constant(*value, slot_width(type));
            [[fallthrough]];
        case Kind::variable: {
            const auto [base, offset] = symbol_address(operand);
            if (base.bank != Bank::constants) throw UnsupportedForm();
            return constant(offset, slot_width(type));
        }
        default: throw UnsupportedForm();
    }
}

void Decoder::output(const ptx::Operand& operand, ptx::Type type) {
    if (op_.output_count == op_.outputs.size()) throw UnsupportedForm();
    if (operand.kind != Kind::none && operand.kind != Kind::reg) throw UnsupportedForm();
    op_.outputs[op_.output_count++] = operand.kind == Kind::none ? new_slot(slot_width(type)) : source(operand, type);
}

void Decoder::input(Slot slot) {
    if (op_.input_count == op_.inputs.size()) throw UnsupportedForm();
    op_.inputs[op_.input_count++] = slot;
}

void Decoder::input(const ptx::Operand& operand, ptx::Type type) { input(source(operand, type)); }

void Decoder::operands(ptx::Type result, std::initializer_list<ptx::Type> sources) {
    if (operand_count() != sources.size() + 1) throw UnsupportedForm();
    output(operand(0), result);
    std::size_t index = 1;
    for (const ptx::Type type : sources) input(operand(index++), type);
}

void Decoder::address(const ptx::Operand& operand, ptx::Space space) {
    if (operand.kind != Kind::address || operand.items.size() != 1) throw UnsupportedForm();
    const ptx::Operand& base = operand.items[0];
    op_.offset = operand.value;
    op_.names_shared = space == ptx::Space::shared;
    if (base.kind == Kind::reg || base.kind == Kind::integer) {
        input(base, u32_type);
        // A kernel's arguments have generic addresses; a function's live in the thread's stack.
        if (space == ptx::Space::parameter && !function_.is_kernel) space = ptx::Space::local;
    } else {
        const auto [slot, offset] = symbol_address(base);
        input(slot);
        op_.offset += offset;
        const Region* region = program_.variable(base.name);
        if (slot.same_place(routine_.stack_base)) space = ptx::Space::local;
        if (region != nullptr && region->storage == Storage::shared) space = ptx::Space::shared;
    }
    if (space == ptx::Space::shared) op_.offset += ranges::shared.start;
    if (space == ptx::Space::local) op_.offset += ranges::local.start;
}

AccessCode& Decoder::new_access() {
    AccessCode& access = routine_.accesses.emplace_back(AccessCode{.number = program_.number_an_access()});
    op_.access = &access;
    return access;
}

AccessCode& Decoder::describe_access(trace::AccessKind kind, const ptx::Operand& place) {
    AccessCode& access = new_access();
    access.kind = kind;
    access.releases = has("release") || has("acq_rel");
    if (has("volatile")) access.strength = Strength::as_volatile;
    if (kind == trace::AccessKind::atomic || access.releases || has("relaxed") || has("acquire"))
        access.strength = Strength::atomic;
    if (has("cta")) access.scope = Scope::block;
    access.derivation = flow_->derivation_of(place);
    if (kind == trace::AccessKind::read) {
        access.decides = access.strength == Strength::as_volatile && flow_->may_decide(op_.instruction);
        access.only_tests = flow_->only_tests(op_.instruction);
    }
    access.only_marks = kind == trace::AccessKind::write && flow_->only_marks(op_.instruction);
    return access;
}

void Decoder::describe_branch() {
    if (const std::optional<Skip> skip = skips_->of(op_.instruction)) op_.skip = &routine_.skips.emplace_back(*skip);
}

Derivation Decoder::derivation_of_argument(const ptx::Operand& argument) const {
    return flow_->derivation_of_argument(argument);
}

}  // namespace structlab::device
