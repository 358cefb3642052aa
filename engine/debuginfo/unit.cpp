#include "debuginfo/unit.h"

#include <dwarf.h>

namespace structlab::debuginfo {
namespace {

constexpr int deepest_scope = 64;

std::string text_of(Dwarf_Die entry, unsigned attribute) {
    Dwarf_Attribute storage;
    const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, attribute, &storage));
    return text != nullptr ? text : "";
}

bool outlasts_its_thread(Dwarf_Die variable) {
    constexpr std::uint64_t global_address_class = 5;
    const std::optional<std::uint64_t> space = number_of(variable, DW_AT_address_class);
    return space == shared_address_class || space == global_address_class;
}

bool is_named_scope(int tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type;
}

}  // namespace

std::string name_of(Dwarf_Die entry) { return text_of(entry, DW_AT_name); }

std::string linkage_name_of(Dwarf_Die entry) {
    for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
        if (std::string name = text_of(entry, attribute); !name.empty()) return name;
    }
    return name_of(entry);
}

std::optional<std::uint64_t> number_of(Dwarf_Die entry, unsigned attribute) {
    Dwarf_Attribute storage;
    Dwarf_Word value = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &storage), &value) != 0) return std::nullopt;
    return value;
}

std::optional<Dwarf_Die> reference_of(Dwarf_Die entry, unsigned attribute) {
    Dwarf_Attribute storage;
    Dwarf_Die target;
    if (dwarf_formref_die(dwarf_attr_integrate(&entry, attribute, &storage), &target) == nullptr) return std::nullopt;
    return target;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int status = dwarf_child(&entry, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        children.push_back(child);
    }
    return children;
}

Unit::Unit(Dwarf* dwarf, bool on_device, LineResolver resolve) : on_device_(on_device), resolve_(std::move(resolve)) {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (dwarf != nullptr && dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
        index(root, false, 0);
        ++file_count_;
    }
}

void Unit::index(Dwarf_Die parent, bool in_function, int depth) {
    const bool names_children = is_named_scope(dwarf_tag(&parent));
    for (Dwarf_Die child : children_of(parent)) {
        const int tag = dwarf_tag(&child);
        if (names_children) scope_of_[dwarf_dieoffset(&child)] = parent;
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_low_pc) != 0) functions_.push_back(child);
        if (tag == DW_TAG_variable && dwarf_hasattr(&child, DW_AT_location) != 0 &&
            (!in_function || (on_device_ && outlasts_its_thread(child))))
            variables_.push_back(child);
        if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) records_.push_back(child);
        const bool holds_code = tag == DW_TAG_lexical_block || (on_device_ && tag == DW_TAG_inlined_subroutine) ||
                                (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration) == 0);
        if (depth < deepest_scope && (holds_code || is_named_scope(tag)))
            index(child, in_function || holds_code, depth + 1);
    }
}

trace::Line Unit::declared(Dwarf_Die entry) const { return line_of(entry, DW_AT_decl_file, DW_AT_decl_line); }
trace::Line Unit::called_at(Dwarf_Die entry) const { return line_of(entry, DW_AT_call_file, DW_AT_call_line); }

trace::Line Unit::line_of(Dwarf_Die entry, unsigned file_attribute, unsigned line_attribute) const {
    const auto file = number_of(entry, file_attribute);
    const auto line = number_of(entry, line_attribute);
    return file && line ? resolve_(entry, *file, static_cast<std::uint32_t>(*line)) : trace::Line{};
}

std::optional<Dwarf_Die> Unit::definition_of(Dwarf_Die declaration) const {
    if (file_count_ < 2) return std::nullopt;
    if (!definitions_) {
        definitions_.emplace();
        for (Dwarf_Die record : records_) {
            if (dwarf_hasattr(&record, DW_AT_declaration) == 0 && declared(record))
                definitions_->emplace(qualified_name(record), record);
        }
    }
    const auto found = definitions_->find(qualified_name(declaration));
    return found != definitions_->end() ? std::optional(found->second) : std::nullopt;
}

std::string Unit::qualified_name(Dwarf_Die entry) const {
    std::string name = name_of(entry);
    if (name.empty()) return name;
    entry = reference_of(entry, DW_AT_specification).value_or(entry);
    for (auto scope = scope_of_.find(dwarf_dieoffset(&entry)); scope != scope_of_.end();
         scope = scope_of_.find(dwarf_dieoffset(&entry))) {
        entry = scope->second;
        const std::string part = name_of(entry);
        // Versioning and anonymous namespaces are not part of the name that a programmer writes.
        const bool hidden =
            dwarf_tag(&entry) == DW_TAG_namespace && (part.starts_with('_') || part.starts_with("THRUST_"));
        if (!part.empty() && !hidden) name.insert(0, part + "::");
    }
    return name;
}

}  // namespace structlab::debuginfo
