#include "ptx/link.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace structlab::ptx {
namespace {

using NameSet = std::unordered_set<std::string>;

// Every `extern __shared__` array is the same memory, but has a type and a line of its own.
bool is_own(const Variable& variable) {
    return variable.linkage == Linkage::own || (variable.is_extern && variable.space == Space::shared);
}
bool is_own(const Function& function) { return function.linkage == Linkage::own; }
bool is_defined(const Variable& variable) { return !variable.is_extern || variable.space == Space::shared; }
bool is_defined(const Function& function) { return function.has_body; }

template <class Operands, class Visit>
void for_each_name(Operands& operands, const Visit& visit) {
    for (auto& operand : operands) {
        if (operand.kind == Operand::Kind::name) visit(operand.name);
        for_each_name(operand.items, visit);
    }
}

NameSet names_in(const Module& module, bool own) {
    NameSet names;
    for (const Variable& variable : module.variables) {
        if (is_own(variable) == own) names.insert(variable.name);
    }
    for (const Function& function : module.functions) {
        if (is_own(function) == own) names.insert(function.name);
    }
    return names;
}

void relabel(Module& module, const std::map<std::string, std::string>& renamed, std::uint32_t files_before) {
    const auto rename = [&](std::string& name) {
        if (const auto found = renamed.find(name); found != renamed.end()) name = found->second;
    };
    for (Variable& variable : module.variables) {
        rename(variable.name);
        for (Relocation& relocation : variable.relocations) rename(relocation.symbol);
    }
    for (Function& function : module.functions) {
        rename(function.name);
        for (Instruction& instruction : function.instructions) {
            for_each_name(instruction.operands, rename);
            for (Location* location : {&instruction.location, &instruction.inlined_at})
                location->file += location->file != 0 ? files_before : 0;
        }
    }
}

template <class Symbol>
class SymbolTable {
public:
    explicit SymbolTable(std::vector<Symbol>& symbols) : symbols_(symbols) {}

    void add(Symbol symbol) {
        const auto [entry, is_new] = places_.try_emplace(symbol.name, symbols_.size());
        if (is_new) {
            symbols_.push_back(std::move(symbol));
        } else if (claim_of(symbol) > claim_of(symbols_[entry->second])) {
            symbols_[entry->second] = std::move(symbol);
        }
    }

private:
    static int claim_of(const Symbol& symbol) {
        if (!is_defined(symbol)) return 0;
        return symbol.linkage == Linkage::weak ? 1 : 2;
    }

    std::vector<Symbol>& symbols_;
    std::unordered_map<std::string, std::size_t> places_;
};

bool is_the_drivers(const std::string& name) {
    return name == "vprintf" || name == "malloc" || name == "free" || name.starts_with("__") ||
           name.starts_with("cuda");
}

}  // namespace

Linked link(std::vector<Module> modules) {
    NameSet taken;
    for (const Module& module : modules) taken.merge(names_in(module, false));
    Linked linked;
    SymbolTable variables(linked.module.variables);
    SymbolTable functions(linked.module.functions);
    for (Module& module : modules) {
        LinkedUnit& unit = linked.units.emplace_back(module.files, std::move(module.sections));
        for (const std::string& name : names_in(module, true)) {
            if (!taken.insert(name).second) unit.renamed[name] = name + "$in" + std::to_string(linked.units.size());
        }
        const std::uint32_t files_before = linked.module.files.empty() ? 0 : linked.module.files.rbegin()->first;
        relabel(module, unit.renamed, files_before);
        for (const auto& [number, name] : module.files) linked.module.files[files_before + number] = name;
        for (Variable& variable : module.variables) variables.add(std::move(variable));
        for (Function& function : module.functions) functions.add(std::move(function));
        linked.module.is_debug_build |= module.is_debug_build;
    }
    return linked;
}

std::vector<Unresolved> unresolved_in(const Module& module) {
    std::unordered_map<std::string, const Function*> bodies;
    std::unordered_map<std::string, const Variable*> variables;
    NameSet declared;
    std::vector<Unresolved> reached;
    for (const Variable& variable : module.variables) {
        declared.insert(variable.name);
        if (is_defined(variable)) variables[variable.name] = &variable;
    }
    for (const Function& function : module.functions) {
        declared.insert(function.name);
        if (is_defined(function)) bodies[function.name] = &function;
    }
    const auto reach = [&](const std::string& name, Location at) {
        if (declared.erase(name) != 0) reached.push_back({name, at});
    };
    for (const Function& function : module.functions) {
        if (function.is_kernel && function.has_body) reach(function.name, {});
    }
    std::vector<Unresolved> missing;
    while (!reached.empty()) {
        const Unresolved next = std::move(reached.back());
        reached.pop_back();
        if (const auto body = bodies.find(next.symbol); body != bodies.end()) {
            for (const Instruction& instruction : body->second->instructions)
                for_each_name(instruction.operands,
                              [&](const std::string& name) { reach(name, instruction.location); });
        } else if (const auto variable = variables.find(next.symbol); variable != variables.end()) {
            for (const Relocation& relocation : variable->second->relocations) reach(relocation.symbol, next.used_at);
        } else if (!is_the_drivers(next.symbol)) {
            missing.push_back(next);
        }
    }
    std::ranges::sort(missing, {},
                      [](const Unresolved& each) { return std::pair(each.used_at.file, each.used_at.line); });
    return missing;
}

}  // namespace structlab::ptx
