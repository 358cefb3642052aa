#include "device/data_flow.h"

#include <algorithm>
#include <span>
#include <utility>

#include "device/program.h"

namespace structlab::device {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Instruction;
using ptx::Operand;

// These keep the cost for one instruction constant.
constexpr int deepest_expression = 10;
constexpr std::size_t most_registers_followed = 64;
constexpr std::uint32_t farthest_test = 256;
constexpr std::size_t most_lines_kept = 4;

bool has(const Instruction& instruction, std::string_view modifier) {
    return std::ranges::count(instruction.modifiers, modifier) > 0;
}

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
    return std::ranges::count(opcodes, instruction.opcode) > 0;
}

bool has_result(const Instruction& instruction) {
    if (instruction.operands.empty() ||
        is_one_of(instruction, {"st", "red", "bra", "brx", "call", "nanosleep", "prefetch"}))
        return false;
    return !is_one_of(instruction, {"bar", "barrier"}) || has(instruction, "red");
}

bool passes_on(const Instruction& instruction) {
    return instruction.operands.size() == 2 && is_one_of(instruction, {"mov", "cvt", "cvta"});
}
bool is_sum(const Instruction& instruction) { return instruction.operands.size() == 3 && instruction.opcode == "add"; }

// What the brackets of a load or store name.
const Operand* base_of(const Instruction& instruction, std::size_t operand) {
    const bool has_place = instruction.operands.size() == 2 && instruction.operands[operand].kind == Kind::address;
    return has_place ? instruction.operands[operand].items.data() : nullptr;
}

template <class Visit>
void for_each_register(const Operand& operand, Visit visit) {
    if (operand.kind == Kind::reg) visit(operand.index);
    for (const Operand& item : operand.items) for_each_register(item, visit);
}

}  // namespace

DataFlow::DataFlow(const Program& program, const ptx::Function& function, const std::vector<Slot>& registers,
                   const std::vector<Home>& homes)
    : program_(program),
      function_(function),
      registers_(registers),
      homes_(homes),
      definitions_(registers.size()),
      uses_(registers.size()) {
    std::vector<Line> calls(function.instructions.size());
    if (const auto& library_calls = program.debug().library_calls) {
        for (const trace::InlinedCall& call : library_calls(function.name)) {
            for (std::size_t index = call.first; index < std::min<std::size_t>(call.end, calls.size()); ++index)
                calls[index] = call.at;
        }
    }
    Line line;
    for (const Instruction& instruction : function.instructions) {
        if (const Line called_at = calls[lines_.size()]) line = called_at;
        for (const ptx::Location location : {instruction.inlined_at, instruction.location}) {
            if (const Line own = program.line_of(location)) line = own;
        }
        lines_.push_back(line);
        for_each_register(instruction.guard, [&](std::uint32_t index) { uses_[index].push_back(&instruction); });
        for (const Operand& operand : instruction.operands) {
            auto& lists = &operand == instruction.operands.data() && has_result(instruction) ? definitions_ : uses_;
            for_each_register(operand, [&](std::uint32_t index) { lists[index].push_back(&instruction); });
        }
        const Operand* target =
            instruction.opcode == "st" && has(instruction, "param") ? base_of(instruction, 0) : nullptr;
        if (target != nullptr && target->kind == Kind::variable) passed_[target->index] = &instruction.operands[1];
    }
}

const Instruction* DataFlow::definition(const Operand& value) const {
    return value.kind == Kind::reg && definitions_[value.index].size() == 1 ? definitions_[value.index][0] : nullptr;
}

std::uint64_t DataFlow::scale_of(const Operand& term) const {
    const Instruction* made = definition(term);
    if (made == nullptr || made->operands.size() != 3 || made->operands[2].kind != Kind::integer) return 1;
    if (made->opcode == "shl") return std::uint64_t{1} << made->operands[2].value % 64;
    return made->opcode == "mul" ? made->operands[2].value : 1;
}

std::pair<const Operand*, const Operand*> DataFlow::terms_of(const Instruction& sum) const {
    const Operand* first = &sum.operands[1];
    const Operand* second = &sum.operands[2];
    return first->kind == Kind::integer || scale_of(*first) > scale_of(*second) ? std::pair(second, first)
                                                                                : std::pair(first, second);
}

DataFlow::Root DataFlow::root_of_name(const Operand& name) const {
    if (name.kind == Kind::variable && homes_[name.index].in_stack)
        return {Derivation::Root::own_frame, homes_[name.index].stack_offset};
    const Region* region =
        name.kind == Kind::variable || name.kind == Kind::name ? program_.variable(name.name) : nullptr;
    if (region == nullptr) return {};
    if (region != &program_.dynamic_shared()) return {Derivation::Root::symbol, 0};
    const std::vector<ptx::Variable>& variables = program_.module().variables;
    const auto found = std::ranges::find(variables, name.name, &ptx::Variable::name);
    return found != variables.end() ? Root(Derivation::Root::extern_shared, found - variables.begin()) : Root();
}

std::optional<DataFlow::Root> DataFlow::root_through(const Instruction& made, std::vector<std::uint32_t>& seen) const {
    if (passes_on(made)) return root_of(made.operands[1], seen);
    if (is_sum(made)) {
        const auto [base, added] = terms_of(made);
        const std::optional<Root> root = root_of(*base, seen);
        if (!root || root->first != Derivation::Root::own_frame) return root;
        // The first constant that is added to the start of the frame picks the variable.
        return added->kind == Kind::integer ? Root(Derivation::Root::stack_variable, root->second + added->value)
                                            : Root();
    }
    const Operand* place =
        made.opcode == "ld" && has(made, "param") && !function_.is_kernel ? base_of(made, 1) : nullptr;
    if (place == nullptr || place->kind != Kind::variable || homes_[place->index].in_stack) return Root();
    const auto parameter = std::ranges::find(function_.parameters, place->index);
    return parameter != function_.parameters.end()
               ? Root(Derivation::Root::parameter, parameter - function_.parameters.begin())
               : Root();
}

std::optional<DataFlow::Root> DataFlow::root_of(const Operand& value, std::vector<std::uint32_t>& seen) const {
    if (value.kind != Kind::reg) return root_of_name(value);
    const std::vector<const Instruction*>& places = definitions_[value.index];
    if (places.empty() || seen.size() >= most_registers_followed) return Root();
    if (places.size() > 1 && std::ranges::count(seen, value.index) > 0) return std::nullopt;
    seen.push_back(value.index);
    std::optional<Root> agreed;
    for (const Instruction* made : places) {
        const std::optional<Root> root = root_through(*made, seen);
        if (root && agreed && root != agreed) return Root();
        if (root) agreed = root;
    }
    return agreed;
}

Derivation DataFlow::derive(const Operand& value, std::uint64_t added) const {
    Derivation result;
    std::vector<std::uint32_t> seen;
    std::tie(result.root, result.which) = root_of(value, seen).value_or(Root());
    const Instruction* made = definition(value);
    for (std::size_t steps = 0; made != nullptr && steps < most_registers_followed; ++steps) {
        if (!result.subscripts.empty() && result.subscripts.back().formed_at.size() < most_lines_kept) {
            std::vector<Line>& lines = result.subscripts.back().formed_at;
            const Line line = lines_[made - function_.instructions.data()];
            if (line && std::ranges::count(lines, line) == 0) lines.push_back(line);
        }
        if (passes_on(*made)) {
            made = definition(made->operands[1]);
            continue;
        }
        result.is_whole = made->opcode == "ld";
        if (!is_sum(*made)) break;
        const auto [base, term] = terms_of(*made);
        if (term->kind == Kind::integer) {
            added += term->value;
        } else {
            // Copies are optimised away, so the index must be read where it was computed.
            const Operand* bytes = term;
            for (int depth = 0; depth < deepest_expression && definition(*bytes) != nullptr &&
                                definition(*bytes)->opcode == "mov" && passes_on(*definition(*bytes));
                 ++depth)
                bytes = &definition(*bytes)->operands[1];
            if (definition(*bytes) == nullptr || definition(*bytes)->opcode == "mov" ||
                has(*definition(*bytes), "param") || registers_[bytes->index].width != 8)
                break;
            const std::uint64_t size = std::max<std::uint64_t>(scale_of(*bytes), 1);
            result.subscripts.push_back({registers_[bytes->index],
                                         size,
                                         std::exchange(added, 0),
                                         {},
                                         program_.debug().member_element_sizes.contains(size)});
        }
        made = definition(*base);
    }
    result.added_first = added;
    return result;
}

Derivation DataFlow::derivation_of(const Operand& place) const { return derive(place.items.at(0), place.value); }

Derivation DataFlow::derivation_of_argument(const Operand& argument) const {
    const auto found = passed_.find(argument.index);
    const bool may_be_address =
        found != passed_.end() && !homes_[argument.index].in_stack && homes_[argument.index].size == sizeof(Address);
    return may_be_address ? derive(*found->second, 0) : Derivation{};
}

bool DataFlow::may_decide(std::uint32_t load) const {
    const Instruction& start = function_.instructions[load];
    const bool is_real = has(start, "f32") || has(start, "f64");
    std::vector<const Instruction*> reached{&start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const Instruction& instruction = *reached[next];
        // A whole number that goes to another function may be tested there.
        if (instruction.opcode == "setp" || reached.size() > most_registers_followed ||
            (instruction.opcode == "st" && has(instruction, "param") && !is_real))
            return true;
        if (!has_result(instruction) || (next > 0 && instruction.opcode == "ld")) continue;
        for_each_register(instruction.operands[0], [&](std::uint32_t index) {
            for (const Instruction* use : uses_[index]) {
                if (std::ranges::count(reached, use) == 0) reached.push_back(use);
            }
        });
    }
    return false;
}

bool DataFlow::is_only_tested(const Operand& value, int depth) const {
    if (definition(value) == nullptr || uses_[value.index].empty() || depth > deepest_expression) return false;
    return std::ranges::all_of(uses_[value.index], [&](const Instruction* use) {
        if (use->opcode == "setp") return has(*use, "eq") || has(*use, "ne") || has(*use, "neu");
        const bool masks = use->opcode == "and" && use->operands.back().kind == Kind::integer;
        return (passes_on(*use) || masks) && is_only_tested(use->operands[0], depth + 1);
    });
}

bool DataFlow::only_tests(std::uint32_t load) const {
    const Instruction& instruction = function_.instructions[load];
    return instruction.opcode == "ld" && base_of(instruction, 1) != nullptr &&
           is_only_tested(instruction.operands[0], 0);
}

bool DataFlow::is_uniform(const Operand& value, int depth) const {
    if (value.kind == Kind::integer || value.kind == Kind::real32 || value.kind == Kind::real64) return true;
    const Instruction* made = definition(value);
    if (made == nullptr || depth > deepest_expression) return false;
    if (made->opcode == "ld")
        return function_.is_kernel && has(*made, "param") && base_of(*made, 1) != nullptr &&
               base_of(*made, 1)->kind == Kind::variable && base_of(*made, 1)->index < function_.parameters.size();
    return is_one_of(*made, {"mov", "cvt", "add", "sub", "mul"}) &&
           std::ranges::all_of(std::span(made->operands).subspan(1),
                               [&](const Operand& each) { return is_uniform(each, depth + 1); });
}

bool DataFlow::are_equal(const Operand& one, const Operand& other, int depth) const {
    if (one.kind != other.kind || depth > deepest_expression) return false;
    const auto equal = [&](const Operand& left, const Operand& right) { return are_equal(left, right, depth + 1); };
    if (one.kind != Kind::reg)
        return one.name == other.name && one.value == other.value && std::ranges::equal(one.items, other.items, equal);
    if (one.index == other.index) return true;
    const Instruction* left = definition(one);
    const Instruction* right = definition(other);
    return left != nullptr && right != nullptr && left->opcode == right->opcode &&
           left->modifiers == right->modifiers &&
           std::ranges::equal(std::span(left->operands).subspan(1), std::span(right->operands).subspan(1), equal);
}

bool DataFlow::only_marks(std::uint32_t store) const {
    const std::vector<Instruction>& all = function_.instructions;
    if (base_of(all[store], 0) == nullptr || !is_uniform(all[store].operands[1], 0)) return false;
    // Whatever else a thread does on finding no mark, such as taking a place in a queue, two threads may both do.
    for (const std::uint32_t step : {1U, ~0U}) {
        for (std::uint32_t at = store;
             at < all.size() && at - store + farthest_test < 2 * farthest_test && all[at].opcode != "bra"; at += step) {
            if (is_one_of(all[at], {"call", "atom", "red"})) return false;
        }
    }
    for (std::uint32_t at = store - std::min(store, farthest_test); at < store; ++at) {
        if (only_tests(at) && are_equal(all[at].operands[1], all[store].operands[0], 0)) return true;
    }
    return false;
}

}  // namespace structlab::device
