// One body of DWARF (the host program's, or the device code's), indexed once, with the helpers to read its entries.
#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "trace/types.h"

namespace structlab::debuginfo {

using trace::FileClassifier;

// The numbers that nvcc gives in DW_AT_address_class.
constexpr std::uint64_t local_address_class = 6;
constexpr std::uint64_t parameter_address_class = 7;
constexpr std::uint64_t shared_address_class = 8;

// Gives the line for an entry's file number and line number.
using LineResolver = std::function<trace::Line(Dwarf_Die& entry, std::uint64_t file, std::uint32_t line)>;

class Unit {
public:
    Unit(Dwarf* dwarf, bool on_device, LineResolver resolve);

    [[nodiscard]] bool on_device() const { return on_device_; }
    [[nodiscard]] const std::vector<Dwarf_Die>& functions() const { return functions_; }  // those with code
    [[nodiscard]] const std::vector<Dwarf_Die>& variables() const { return variables_; }  // global, or __shared__
    [[nodiscard]] const std::vector<Dwarf_Die>& records() const { return records_; }
    [[nodiscard]] trace::Line declared(Dwarf_Die entry) const;
    // Of a function that was inlined.
    [[nodiscard]] trace::Line called_at(Dwarf_Die entry) const;
    // With its namespaces and classes.
    [[nodiscard]] std::string qualified_name(Dwarf_Die entry) const;
    // For a struct that its own file only declares: the user's definition in another file.
    [[nodiscard]] std::optional<Dwarf_Die> definition_of(Dwarf_Die declaration) const;

private:
    [[nodiscard]] trace::Line line_of(Dwarf_Die entry, unsigned file_attribute, unsigned line_attribute) const;
    void index(Dwarf_Die parent, bool in_function, int depth);

    bool on_device_;
    LineResolver resolve_;
    std::vector<Dwarf_Die> functions_;
    std::vector<Dwarf_Die> variables_;
    std::vector<Dwarf_Die> records_;
    std::unordered_map<Dwarf_Off, Dwarf_Die> scope_of_;
    std::size_t file_count_ = 0;
    mutable std::optional<std::unordered_map<std::string, Dwarf_Die>> definitions_;
};

// These also look in the declaration that an entry completes.
std::string name_of(Dwarf_Die entry);
std::string linkage_name_of(Dwarf_Die entry);
std::optional<std::uint64_t> number_of(Dwarf_Die entry, unsigned attribute);
std::optional<Dwarf_Die> reference_of(Dwarf_Die entry, unsigned attribute);
std::vector<Dwarf_Die> children_of(Dwarf_Die entry);

}  // namespace structlab::debuginfo
