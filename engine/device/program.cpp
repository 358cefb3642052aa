#include "device/program.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <span>
#include <unordered_set>
#include <utility>

#include "device/decoder.h"
#include "device/skips.h"

namespace structlab::device {
namespace {

constexpr std::uint64_t routine_spacing = 256;
constexpr std::uint64_t largest_dynamic_shared = 227 << 10;

Storage storage_of(const ptx::Variable& variable) {
    if (variable.is_managed) return Storage::managed;
    return variable.space == ptx::Space::constant ? Storage::constant : Storage::device_variable;
}

}  // namespace

Program::Program(ptx::Module module, Memory& memory, DebugFacts debug, std::uint64_t routines_before)
    : module_(std::move(module)),
      debug_(std::move(debug)),
      code_start_(ranges::code.start + routines_before * routine_spacing),
      dynamic_shared_(&memory.declare_shared(largest_dynamic_shared)) {
    variable_by_name_[""] = dynamic_shared_;
    const auto place = [&](const ptx::Variable& variable) {
        Region* region = nullptr;
        if (variable.space == ptx::Space::shared) {
            region = variable.is_extern ? dynamic_shared_ : &memory.declare_shared(variable.size);
        } else {
            region = memory.allocate(storage_of(variable), variable.size);
        }
        if (region == nullptr) throw std::bad_alloc();
        variable_by_name_[variable.name] = region;
    };
    for (const ptx::Variable& variable : module_.variables) {
        if (!variable.is_extern || variable.space == ptx::Space::shared) place(variable);
    }
    for (const ptx::Function& function : module_.functions) {
        for (const ptx::Variable& variable : function.variables) {
            if (variable.space == ptx::Space::shared) place(variable);
        }
    }
    index_code();
    initialise_variables();
}

Program::Program(ptx::Module module, Variables placed, DebugFacts debug, std::uint64_t routines_before)
    : module_(std::move(module)),
      debug_(std::move(debug)),
      code_start_(ranges::code.start + routines_before * routine_spacing),
      variable_by_name_(std::move(placed)),
      dynamic_shared_(variable_by_name_.at("")) {
    index_code();
}

void Program::index_code() {
    for (const auto& [index, name] : module_.files) {
        if (const auto number = debug_.classify(name)) user_files_[index] = *number;
    }
    for (const ptx::Function& function : module_.functions) {
        Routine*& routine = routine_by_name_[function.name];
        if (routine == nullptr) {
            routine = &routines_.emplace_back();
            routine->address = Address{code_start_ + routines_.size() * routine_spacing};
        }
        if (routine->source == nullptr || function.has_body) routine->source = &function;
    }
}

void Program::keep_every_instruction() {
    keeps_every_instruction_ = true;
    for (Routine& routine : routines_) routine = {routine.source, routine.address};
}

void Program::initialise_variables() {
    for (const ptx::Variable& declared : module_.variables) {
        Region* region = variable(declared.name);
        if (region == nullptr || declared.is_extern || declared.space == ptx::Space::shared) continue;
        std::memset(region->bytes, 0, region->size);
        region->definedness = Definedness(region->size, true);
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

const Routine* Program::routine(const std::string& name) const {
    const auto found = routine_by_name_.find(name);
    return found == routine_by_name_.end() ? nullptr : found->second;
}

const Routine* Program::routine_at(Address address) const {
    const std::uint64_t offset = raw(address) - code_start_;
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

Line Program::line_of(ptx::Location location) const {
    const auto found = user_files_.find(location.file);
    return found == user_files_.end() ? Line{} : Line{found->second, location.line};
}

const Program::Mentions& Program::mentions_of(const Routine& routine) {
    const auto [entry, is_new] = mentions_.try_emplace(&routine);
    Mentions& found = entry->second;
    if (!is_new) return found;
    const std::function<void(const ptx::Operand&)> visit = [&](const ptx::Operand& operand) {
        std::ranges::for_each(operand.items, visit);
        if (operand.kind != ptx::Operand::Kind::name && operand.kind != ptx::Operand::Kind::variable) return;
        if (const Routine* callee = this->routine(operand.name)) found.routines.push_back(callee);
        const Region* region = variable(operand.name);
        if (region != nullptr && region->storage == Storage::shared) found.shared.push_back(operand.name);
    };
    bool may_call_anything = false;
    for (const ptx::Instruction& instruction : routine.source->instructions) {
        std::ranges::for_each(instruction.operands, visit);
        found.has_barrier |= is_block_barrier(instruction);
        may_call_anything |= instruction.opcode == "call" &&
                             std::ranges::count(instruction.operands, ptx::Operand::Kind::reg, &ptx::Operand::kind) > 0;
    }
    for (const Routine& other : routines_) {
        if (may_call_anything && !other.source->is_kernel) found.routines.push_back(&other);
    }
    return found;
}

std::vector<const Routine*> Program::reachable_from(const Routine& routine) {
    std::vector<const Routine*> found{&routine};
    std::unordered_set<const Routine*> seen{&routine};
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Routine* callee : mentions_of(*found[next]).routines) {
            if (seen.insert(callee).second) found.push_back(callee);
        }
    }
    return found;
}

bool Program::may_reach_a_barrier(const Routine& routine) {
    const auto [entry, is_new] = reaches_barrier_.try_emplace(&routine);
    if (is_new)
        entry->second = std::ranges::any_of(reachable_from(routine),
                                            [&](const Routine* each) { return mentions_of(*each).has_barrier; });
    return entry->second;
}

const KernelCode& Program::code_of(const Routine& kernel) {
    const auto [entry, is_new] = kernels_.try_emplace(&kernel);
    KernelCode& code = entry->second;
    if (!is_new) return code;
    code.routine = &kernel;
    code.routines = reachable_from(kernel);
    code.prints = std::ranges::count(code.routines, routine("vprintf")) > 0;
    for (const Routine* each : code.routines) {
        for (const std::string& name : mentions_of(*each).shared) {
            const Region* region = variable(name);
            if (region == dynamic_shared_) code.extern_arrays.insert(name);
            if (std::ranges::count(code.shared, region) == 0) code.shared.push_back(region);
        }
    }
    return code;
}

const KernelCode& Program::decode_kernel(const Routine& kernel) {
    const KernelCode& code = code_of(kernel);
    if (kernel.decoded) return code;
    for (const Routine* each : code.routines) {
        Routine& routine = *routine_by_name_.at(each->source->name);
        if (std::exchange(routine.decoded, true)) continue;
        std::set<std::string> extern_arrays(mentions_of(routine).shared.begin(), mentions_of(routine).shared.end());
        std::erase_if(extern_arrays, [&](const std::string& name) { return variable(name) != dynamic_shared_; });
        routine.names_several_extern_arrays = extern_arrays.size() > 1;
        decode(*this, routine);
    }
    return code;
}

}  // namespace structlab::device
