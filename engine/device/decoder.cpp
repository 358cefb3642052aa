// The decoding loop, the layout of a routine's frame, and the reading of modifiers.
#include "device/decoder.h"

#include <algorithm>

#include "device/builtins.h"
#include "device/intrinsics.h"
#include "device/non_finite.h"
#include "device/program.h"
#include "device/simplify.h"
#include "device/warp.h"

namespace structlab::device {
namespace {

const Rules& rules() {
    static const Rules& all = *[] {  // never destroyed: kernels still run while the program exits
        auto* made = new Rules;
        for (const auto add :
             {add_integer_rules, add_bit_rules, add_real_rules, add_half_rules, add_compare_rules, add_convert_rules,
              add_move_rules, add_memory_rules, add_atomic_rules, add_control_rules, add_texture_rules}) {
            add(*made);
        }
        return made;
    }();
    return all;
}

Rule rule_for(const ptx::Instruction& instruction) {
    Family family = Family::any;
    for (const std::string& modifier : instruction.modifiers) {
        if (const auto type = ptx::type_named(modifier)) {
            family = type->kind == ptx::Type::Kind::real ? Family::real : Family::integer;
            if (type->is_half()) family = Family::half;
        }
    }
    for (const Family candidate : {family, Family::any}) {
        if (const auto found = rules().find({instruction.opcode, candidate}); found != rules().end()) {
            return found->second;
        }
    }
    throw UnsupportedForm();
}

// What a student would call it, or nothing.
std::string_view feature_of(std::string_view opcode) {
    if (opcode == "tex" || opcode == "tld4" || opcode == "txq") return "this kind of texture fetch";
    if (opcode == "suld" || opcode == "sust" || opcode == "sured" || opcode == "suq") return "surfaces";
    if (opcode.ends_with("mma") || opcode.ends_with("matrix")) return "tensor cores";
    if (opcode == "cp" || opcode == "mbarrier") return "asynchronous copies and barriers in a kernel";
    return {};
}

void stop_as_unsupported(Warp& warp, const Op& op, LaneMask /*lanes*/) {
    warp.halt(Halt::Reason::unsupported, op, warp.frame->routine->notes[op.entry]);
}

std::vector<bool> variables_with_address_taken(const ptx::Function& function) {
    std::vector<bool> taken(function.variables.size());
    for (const ptx::Instruction& instruction : function.instructions) {
        for (const ptx::Operand& operand : instruction.operands) {
            if (operand.kind == ptx::Operand::Kind::variable) taken[operand.index] = true;
        }
    }
    return taken;
}

}  // namespace

void decode(Program& program, Routine& routine) { Decoder(program, routine).run(); }

Decoder::Decoder(Program& program, Routine& routine)
    : program_(program), routine_(routine), function_(*routine.source) {}

Slot Decoder::new_slot(std::uint8_t width) {
    const Slot slot{routine_.frame_bytes, Bank::frame, width};
    routine_.frame_bytes += width == 0 ? row_bytes : width * warp_size;
    return slot;
}

void Decoder::lay_out() {
    routine_.stack_base = new_slot(8);
    routine_.carry = new_slot(0);
    for (const ptx::Type type : function_.registers) registers_.push_back(new_slot(slot_width(type)));
    const std::vector<bool> address_taken = variables_with_address_taken(function_);
    homes_.resize(function_.variables.size());
    for (const std::uint32_t index : function_.parameters) {
        if (!function_.is_kernel) break;
        homes_[index].slot = new_slot(8);
        routine_.argument_addresses.push_back(homes_[index].slot);
    }
    for (std::size_t index = 0; index < homes_.size(); ++index) {
        const ptx::Variable& variable = function_.variables[index];
        Home& home = homes_[index];
        if (variable.space == ptx::Space::shared || home.slot.bank == Bank::frame) continue;
        home.size = static_cast<std::uint32_t>(std::min<std::uint64_t>(variable.size, 1 << 30));
        home.in_stack = variable.space == ptx::Space::local || variable.is_array || address_taken[index];
        if (home.in_stack) {
            const auto alignment = static_cast<std::uint32_t>(std::max<std::uint64_t>(variable.alignment, 4));
            home.stack_offset = (routine_.stack_bytes + alignment - 1) / alignment * alignment;
            routine_.stack_bytes = std::min(home.stack_offset + home.size, 1U << 30);
        } else {
            home.slot = new_slot(slot_width(variable.type));
        }
    }
    // The compiler puts all of a function's variables in one local array.
    const auto depot = std::ranges::find(function_.variables, ptx::Space::local, &ptx::Variable::space);
    if (depot != function_.variables.end())
        routine_.variables_start = homes_[depot - function_.variables.begin()].stack_offset;
    if (depot != function_.variables.end() && program_.debug().stack_variables) {
        routine_.variables = program_.debug().stack_variables(function_.name);
        for (trace::StackVariable& variable : routine_.variables) variable.offset += routine_.variables_start;
    }
    for (const std::uint32_t index : function_.parameters) routine_.parameters.push_back(homes_[index]);
    for (const std::uint32_t index : function_.results) routine_.results.push_back(homes_[index]);
}

void Decoder::add_unsupported(std::string what) {
    op_ = {.instruction = op_.instruction, .at = op_.at};
    op_.run = stop_as_unsupported;
    op_.entry = static_cast<std::uint32_t>(routine_.notes.size());
    routine_.notes.push_back(std::move(what));
}

void Decoder::decode_instruction() {
    modifier_used_.assign(instruction_->modifiers.size(), false);
    try {
        rule_for (*instruction_)(*this);
        if (std::ranges::count(modifier_used_, false) > 0) throw UnsupportedForm();
        if (instruction_->guard.kind != ptx::Operand::Kind::none) {
            op_.guarded = true;
            op_.guard = source(instruction_->guard, predicate_type);
        }
    } catch (const UnsupportedForm&) {
        std::string spelling = instruction_->opcode;
        for (const std::string& modifier : instruction_->modifiers) spelling += "." + modifier;
        for (const ptx::Operand& operand : instruction_->operands) {
            if (operand.kind == ptx::Operand::Kind::name) spelling += " " + operand.name;
        }
        const std::string_view feature = feature_of(instruction_->opcode);
        spelling.insert(0, "the PTX instruction ");
        add_unsupported(feature.empty() ? spelling : std::string(feature) + " (" + spelling + ")");
    }
}

void Decoder::link_branches(const std::vector<std::uint32_t>& op_of_instruction) {
    for (Op& op : routine_.ops) {
        if (op.flow == Flow::branch) op.target = op_of_instruction[op.target];
    }
    for (auto& targets : routine_.switches) {
        for (std::uint32_t& target : targets) target = op_of_instruction[target];
    }
}

void Decoder::run() {
    lay_out();
    if (decode_intrinsic(routine_, op_)) {
        routine_.ops = {op_, {.flow = Flow::leave}};
        return;
    }
    flow_.emplace(program_, function_, registers_, homes_);
    skips_.emplace(program_, function_);
    std::vector<std::uint32_t> op_of_instruction;
    for (const ptx::Instruction& instruction : function_.instructions) {
        const auto index = static_cast<std::uint32_t>(op_of_instruction.size());
        instruction_ = &instruction;
        op_ = {.instruction = index, .at = flow_->line_of(index)};
        op_of_instruction.push_back(static_cast<std::uint32_t>(routine_.ops.size()));
        decode_instruction();
        if (op_.run != nullptr || op_.flow != Flow::next) routine_.ops.push_back(op_);
    }
    op_of_instruction.push_back(static_cast<std::uint32_t>(routine_.ops.size()));
    if (!function_.has_body) {
        if (!decode_builtin(routine_, op_)) add_unsupported("the external device function " + function_.name);
        if (op_.role == Role::loads) new_access();
        routine_.ops.push_back(op_);
    }
    op_ = {.flow = function_.is_kernel ? Flow::exit : Flow::leave, .at = op_.at};
    routine_.ops.push_back(op_);
    link_branches(op_of_instruction);
    if (program_.keeps_every_instruction()) {
        routine_.registers = registers_;
    } else {
        simplify(routine_, !program_.debug().member_element_sizes.empty(),
                 [&](std::uint64_t bits, std::uint8_t width) { return constant(bits, width); });
    }
    recognise_maths(routine_);
}

bool Decoder::has(std::string_view modifier) {
    const auto found = std::ranges::find(instruction_->modifiers, modifier);
    if (found == instruction_->modifiers.end()) return false;
    modifier_used_[found - instruction_->modifiers.begin()] = true;
    return true;
}

void Decoder::allow(std::initializer_list<std::string_view> modifiers) {
    for (const std::string_view modifier : modifiers) has(modifier);
}

void Decoder::allow_all() { modifier_used_.assign(modifier_used_.size(), true); }

std::optional<unsigned> Decoder::which(std::initializer_list<std::string_view> choices) {
    const auto* found = std::ranges::find_if(choices, [&](std::string_view choice) { return has(choice); });
    return found == choices.end() ? std::nullopt : std::optional(static_cast<unsigned>(found - choices.begin()));
}

unsigned Decoder::require(std::initializer_list<std::string_view> choices) {
    const auto found = which(choices);
    if (!found) throw UnsupportedForm();
    return *found;
}

ptx::Type Decoder::type(std::size_t nth) {
    for (std::size_t index = 0; index < instruction_->modifiers.size(); ++index) {
        const auto type = ptx::type_named(instruction_->modifiers[index]);
        if (!type || nth-- > 0) continue;
        if (type->bytes > 8) break;
        modifier_used_[index] = true;
        return *type;
    }
    throw UnsupportedForm();
}

ptx::Space Decoder::space() {
    for (std::size_t index = 0; index < instruction_->modifiers.size(); ++index) {
        if (const auto space = ptx::space_named(instruction_->modifiers[index])) {
            modifier_used_[index] = true;
            return *space;
        }
    }
    return ptx::Space::generic;
}

void Decoder::read_real_modifiers() {
    op_.rounding =
        which<Rounding>(
            {{"rn", Rounding::nearest}, {"rz", Rounding::zero}, {"rm", Rounding::down}, {"rp", Rounding::up}})
            .value_or(Rounding::nearest);
    op_.flush_to_zero = has("ftz");
    op_.saturate = has("sat");
}

}  // namespace structlab::device
