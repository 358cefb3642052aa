// The device code's debug information, which nvcc writes as text sections in the PTX.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "debuginfo/device_scopes.h"
#include "debuginfo/type_table.h"
#include "debuginfo/unit.h"

namespace structlab::debuginfo {

using trace::Declaration;

struct Kernel {
    trace::Line declared;
    std::vector<Declaration> parameters;  // empty when the code has no debug information
};

class DeviceProgram {
public:
    using Sections = std::map<std::string, std::vector<std::uint8_t>>;

    DeviceProgram(TypeTable& types, FileClassifier classify);
    ~DeviceProgram();
    DeviceProgram(const DeviceProgram&) = delete;
    DeviceProgram& operator=(const DeviceProgram&) = delete;

    // Adds one compiled file's. `renamed` gives the names that linking changed.
    void add(const Sections& sections, const std::map<std::uint32_t, std::string>& files,
             const std::map<std::string, std::string>& renamed = {});

    // These take the name that the PTX uses.
    Kernel kernel(const std::string& symbol);
    Declaration variable(const std::string& symbol);
    // Those that the user declared.
    std::vector<trace::StackVariable> stack_variables(const std::string& function);
    // The function's own comes first. The PTX must have been parsed with its names kept.
    std::vector<DeviceScope> scopes(const std::string& function);
    // Unoptimised PTX does not itself say where these were called.
    std::vector<trace::InlinedCall> library_calls(const std::string& function);

    // 0 if the symbol is no vtable, or its class is not described.
    trace::TypeId class_with_vtable(const std::string& symbol);

    // The sizes of the elements of every array that is a member of one of the user's structs.
    [[nodiscard]] std::set<std::uint64_t> member_element_sizes() const;

private:
    struct Part;
    struct Entry {
        const Unit* unit;
        Dwarf_Die die;
    };

    void add_stack_variables(Entry scope, std::vector<trace::StackVariable>& found);
    Declaration describe(Entry entry);

    TypeTable& types_;
    FileClassifier classify_;
    std::vector<std::unique_ptr<Part>> parts_;
    std::unordered_map<std::string, Entry> by_symbol_;
    std::unordered_map<std::string, trace::TypeId> classes_by_vtable_;
};

}  // namespace structlab::debuginfo
