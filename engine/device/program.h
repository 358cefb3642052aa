// A PTX module loaded into the virtual device: its variables placed in memory, its functions given addresses and
// decoded when first called.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "device/code.h"
#include "device/memory.h"
#include "ptx/module.h"

namespace structlab::device {

// Gives the number of a source file that is the user's own, and nothing for a library's.
using FileClassifier = std::function<std::optional<std::uint32_t>(const std::string&)>;

class Program {
public:
    // Throws std::bad_alloc when the variables do not fit in memory.
    Program(ptx::Module module, Memory& memory, const FileClassifier& classify);

    [[nodiscard]] const ptx::Module& module() const { return module_; }
    [[nodiscard]] Routine* routine(const std::string& name) const;
    [[nodiscard]] Routine* routine_at(Address address);
    [[nodiscard]] Region* variable(const std::string& name) const;
    // Empty for dynamic shared memory, which has no one name.
    [[nodiscard]] std::string name_of(const Region& region) const;
    [[nodiscard]] Position position(ptx::Location location) const;
    [[nodiscard]] Region& dynamic_shared() const { return *dynamic_shared_; }

    // The static shared variables of a kernel and of all that it may call.
    const std::vector<Region*>& shared_variables(const Routine& kernel);
    void prepare(Routine& routine);
    void initialise_variables();

private:
    void collect_shared(const Routine& routine, std::vector<bool>& seen, std::vector<Region*>& found) const;

    ptx::Module module_;
    std::deque<Routine> routines_;
    std::unordered_map<std::string, Routine*> routine_by_name_;
    std::unordered_map<std::string, Region*> variable_by_name_;
    std::map<std::uint32_t, std::uint32_t> user_files_;
    std::map<const Routine*, std::vector<Region*>> shared_of_kernel_;
    Region* dynamic_shared_;
};

}  // namespace structlab::device
