#include "device/program.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <span>
#include <utility>

#include "device/decoder.h"

namespace structlab::device {
namespace {

constexpr std::uint64_t routine_spacing = 256;
constexpr std::uint64_t largest_dynamic_shared = 227 << 10;

RegionKind kind_of(const ptx::Variable& variable) {
    if (variable.is_managed) return RegionKind::managed;
    return variable.space == ptx::Space::constant ? RegionKind::constant : RegionKind::variable;
}

}  // namespace

Program::Program(ptx::Module module, Memory& memory, const FileClassifier& classify)
    : module_(std::move(module)), dynamic_shared_(&memory.declare_shared(largest_dynamic_shared)) {
    for (const auto& [index, name] : module_.files) {
        if (const auto number = classify(name)) user_files_[index] = *number;
    }
    const auto place = [&](const ptx::Variable& variable) {
        Region* region = nullptr;
        if (variable.space == ptx::Space::shared) {
            region = variable.is_extern ? dynamic_shared_ : &memory.declare_shared(variable.size);
        } else {
            region = memory.allocate(kind_of(variable), variable.size);
        }
        if (region == nullptr) throw std::bad_alloc();
        variable_by_name_[variable.name] = region;
    };
    for (const ptx::Variable& variable : module_.variables) {
        if (!variable.is_extern || variable.space == ptx::Space::shared) place(variable);
    }
    for (const ptx::Function& function : module_.functions) {
        Routine*& routine = routine_by_name_[function.name];
        if (routine == nullptr) {
            routine = &routines_.emplace_back();
            routine->address = Address{ranges::code.start + routines_.size() * routine_spacing};
        }
        if (routine->source == nullptr || function.has_body) routine->source = &function;
        for (const ptx::Variable& variable : function.variables) {
            if (variable.space == ptx::Space::shared) place(variable);
        }
    }
    initialise_variables();
}

void Program::initialise_variables() {
    for (const ptx::Variable& declared : module_.variables) {
        const Region* region = variable(declared.name);
        if (region == nullptr || declared.is_extern || declared.space == ptx::Space::shared) continue;
        std::memset(region->bytes, 0, region->size);
        std::ranges::copy(std::as_bytes(std::span(declared.initial_bytes)), region->bytes);
        for (const ptx::Relocation& relocation : declared.relocations) {
            std::uint64_t value = relocation.addend;
            if (const Region* target = variable(relocation.symbol)) value += raw(target->base);
            if (const Routine* target = routine(relocation.symbol)) value += raw(target->address);
            value >>= relocation.shift;
            std::memcpy(region->bytes + relocation.offset, &value, relocation.bytes);
        }
    }
}

Routine* Program::routine(const std::string& name) const {
    const auto found = routine_by_name_.find(name);
    return found == routine_by_name_.end() ? nullptr : found->second;
}

Routine* Program::routine_at(Address address) {
    const std::uint64_t offset = raw(address) - ranges::code.start;
    const std::uint64_t index = offset / routine_spacing - 1;
    return offset % routine_spacing == 0 && index < routines_.size() ? &routines_[index] : nullptr;
}

Region* Program::variable(const std::string& name) const {
    const auto found = variable_by_name_.find(name);
    return found == variable_by_name_.end() ? nullptr : found->second;
}

std::string Program::name_of(const Region& region) const {
    const auto found =
        std::ranges::find_if(variable_by_name_, [&](const auto& entry) { return entry.second == &region; });
    return found == variable_by_name_.end() || &region == dynamic_shared_ ? "" : found->first;
}

Position Program::position(ptx::Location location) const {
    const auto found = user_files_.find(location.file);
    return found == user_files_.end() ? Position{} : Position{found->second, location.line};
}

void Program::prepare(Routine& routine) {
    if (!std::exchange(routine.decoded, true)) decode(*this, routine);
}

void Program::collect_shared(const Routine& routine, std::vector<bool>& seen, std::vector<Region*>& found) const {
    const std::size_t number = (raw(routine.address) - ranges::code.start) / routine_spacing - 1;
    if (seen[number]) return;
    seen[number] = true;
    const std::function<void(const ptx::Operand&)> visit = [&](const ptx::Operand& operand) {
        std::ranges::for_each(operand.items, visit);
        if (operand.kind != ptx::Operand::Kind::name && operand.kind != ptx::Operand::Kind::variable) return;
        if (const Routine* callee = this->routine(operand.name)) collect_shared(*callee, seen, found);
        Region* region = variable(operand.name);
        if (region != nullptr && region->kind == RegionKind::shared && region != dynamic_shared_ &&
            std::ranges::find(found, region) == found.end()) {
            found.push_back(region);
        }
    };
    for (const ptx::Instruction& instruction : routine.source->instructions) {
        std::ranges::for_each(instruction.operands, visit);
        const bool may_call_anything =
            instruction.opcode == "call" && std::ranges::any_of(instruction.operands, [](const ptx::Operand& operand) {
                return operand.kind == ptx::Operand::Kind::reg;
            });
        if (!may_call_anything) continue;
        for (const Routine& other : routines_) {
            if (!other.source->is_kernel) collect_shared(other, seen, found);
        }
    }
}

const std::vector<Region*>& Program::shared_variables(const Routine& kernel) {
    const auto [entry, is_new] = shared_of_kernel_.try_emplace(&kernel);
    if (is_new) {
        std::vector<bool> seen(routines_.size());
        collect_shared(kernel, seen, entry->second);
    }
    return entry->second;
}

}  // namespace structlab::device
