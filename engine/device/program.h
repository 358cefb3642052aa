// A PTX module loaded into the virtual device: its variables placed in memory, its functions given addresses, and each
// kernel decoded, with all that it may call, before it first runs.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "device/code.h"
#include "device/memory.h"
#include "ptx/module.h"

namespace structlab::device {

// What the debug information says. Without any, the checks that need it find nothing.
struct DebugFacts {
    trace::FileClassifier classify;
    std::function<std::vector<trace::InlinedCall>(const std::string& function)> library_calls;
    std::function<std::vector<trace::StackVariable>(const std::string& function)> stack_variables;
    std::function<trace::Declaration(const std::string& symbol)> variable;
    std::set<std::uint64_t> member_element_sizes;
};

// A kernel and all that it may call.
struct KernelCode {
    const Routine* routine = nullptr;
    std::vector<const Routine*> routines;
    std::vector<const Region*> shared;  // the dynamic one too, if it is named
    std::set<std::string> extern_arrays;
    bool prints = false;
};

// A program's variables, by name. The dynamic shared memory has the empty name too.
using Variables = std::unordered_map<std::string, Region*>;

class Program {
public:
    // Throws std::bad_alloc when the variables do not fit in memory. Its functions get addresses after those of the
    // programs loaded before it.
    Program(ptx::Module module, Memory& memory, DebugFacts debug, std::uint64_t routines_before = 0);
    // With the variables as an earlier run left them.
    Program(ptx::Module module, Variables placed, DebugFacts debug, std::uint64_t routines_before);

    [[nodiscard]] const ptx::Module& module() const { return module_; }
    [[nodiscard]] const DebugFacts& debug() const { return debug_; }
    [[nodiscard]] const Routine* routine(const std::string& name) const;
    [[nodiscard]] const Routine* routine_at(Address address) const;
    [[nodiscard]] std::uint64_t routine_count() const { return routines_.size(); }
    [[nodiscard]] Region* variable(const std::string& name) const;
    [[nodiscard]] const Variables& variables() const { return variable_by_name_; }
    // Empty for dynamic shared memory, which has no one name.
    [[nodiscard]] std::string name_of(const Region& region) const;
    [[nodiscard]] Line line_of(ptx::Location location) const;
    [[nodiscard]] const Region& dynamic_shared() const { return *dynamic_shared_; }
    [[nodiscard]] std::uint32_t access_count() const { return access_count_; }

    const KernelCode& code_of(const Routine& kernel);
    // Makes it ready to run.
    const KernelCode& decode_kernel(const Routine& kernel);
    // From now on, code is decoded as it was compiled, so that each of the user's variables is where DWARF says.
    void keep_every_instruction();
    // For the decoder.
    [[nodiscard]] bool keeps_every_instruction() const { return keeps_every_instruction_; }
    bool may_reach_a_barrier(const Routine& routine);
    std::uint32_t number_an_access() { return access_count_++; }
    void initialise_variables();

private:
    // What one function names in its own code.
    struct Mentions {
        std::vector<const Routine*> routines;
        std::vector<std::string> shared;
        bool has_barrier = false;
    };

    void index_code();
    const Mentions& mentions_of(const Routine& routine);
    std::vector<const Routine*> reachable_from(const Routine& routine);

    ptx::Module module_;
    DebugFacts debug_;
    std::uint64_t code_start_;
    std::deque<Routine> routines_;
    std::unordered_map<std::string, Routine*> routine_by_name_;
    Variables variable_by_name_;
    std::map<std::uint32_t, std::uint32_t> user_files_;
    std::unordered_map<const Routine*, Mentions> mentions_;
    std::unordered_map<const Routine*, bool> reaches_barrier_;
    std::map<const Routine*, KernelCode> kernels_;
    Region* dynamic_shared_;
    std::uint32_t access_count_ = 0;
    bool keeps_every_instruction_ = false;
};

}  // namespace structlab::device
