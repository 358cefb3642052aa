#include "debuginfo/device_scopes.h"

#include <dwarf.h>

#include <span>

namespace structlab::debuginfo {
namespace {

// A label's address is its instruction's index, with a bit set above it so that none is 0.
CodeRange code_between(Dwarf_Addr start, Dwarf_Addr end) {
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)};
}

std::vector<CodeRange> code_of(Dwarf_Die entry) {
    std::vector<CodeRange> code;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;)
        code.push_back(code_between(start, end));
    return code;
}

// nvcc's number for a register spells its name.
std::string name_spelled_by(std::uint64_t number) {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
    return name;
}

std::optional<Whereabouts> place_of(Dwarf_Die entry, std::span<const Dwarf_Op> steps, CodeRange code) {
    using enum Whereabouts::Kind;
    if (!steps.empty() && steps.back().atom == DW_OP_stack_value) steps = steps.first(steps.size() - 1);
    if (steps.empty()) return std::nullopt;
    const std::optional<std::uint64_t> space = number_of(entry, DW_AT_address_class);
    const Dwarf_Op& first = steps.front();
    if (first.atom == DW_OP_addr && space == local_address_class)
        return Whereabouts{code, in_stack, steps.size() > 1 ? steps[1].number : 0};
    if (steps.size() != 1) return std::nullopt;
    if (first.atom == DW_OP_addr && space == parameter_address_class)
        return Whereabouts{code, in_parameter, static_cast<std::uint32_t>(first.number)};
    if (first.atom == DW_OP_regx) return Whereabouts{code, in_register, 0, name_spelled_by(first.number)};
    if (first.atom == DW_OP_constu || first.atom == DW_OP_consts) return Whereabouts{code, constant, first.number};
    if (first.atom >= DW_OP_lit0 && first.atom <= DW_OP_lit31)
        return Whereabouts{code, constant, static_cast<std::uint64_t>(first.atom - DW_OP_lit0)};
    return std::nullopt;
}

// nvcc writes a float's bytes as a block.
std::optional<std::uint64_t> constant_value_of(Dwarf_Die entry) {
    Dwarf_Attribute attribute;
    Dwarf_Block block;
    if (dwarf_formblock(dwarf_attr(&entry, DW_AT_const_value, &attribute), &block) != 0)
        return number_of(entry, DW_AT_const_value);
    std::uint64_t bits = 0;
    for (std::size_t byte = block.length; byte > 0; --byte) bits = bits << 8 | block.data[byte - 1];
    return bits;
}

std::vector<Whereabouts> places_of(Dwarf_Die entry) {
    if (const std::optional<std::uint64_t> bits = constant_value_of(entry))
        return {{{}, Whereabouts::Kind::constant, *bits}};
    std::vector<Whereabouts> places;
    Dwarf_Attribute attribute;
    if (dwarf_attr(&entry, DW_AT_location, &attribute) == nullptr) return places;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    Dwarf_Op* steps = nullptr;
    std::size_t length = 0;
    for (std::ptrdiff_t next = 0;
         (next = dwarf_getlocations(&attribute, next, &base, &start, &end, &steps, &length)) > 0;) {
        if (auto place = place_of(entry, {steps, length}, code_between(start, end)))
            places.push_back(std::move(*place));
    }
    return places;
}

struct ScopeReader {
    const Unit& unit;
    TypeTable& types;
    std::vector<DeviceScope> scopes{};

    void add(Dwarf_Die entry, std::optional<std::size_t> parent) {
        const std::size_t own = scopes.size();
        DeviceScope& scope = scopes.emplace_back(DeviceScope{parent});
        if (dwarf_tag(&entry) != DW_TAG_lexical_block) {
            scope.function = unit.qualified_name(reference_of(entry, DW_AT_abstract_origin).value_or(entry));
            scope.called_at = unit.called_at(entry);
        }
        scope.code = code_of(entry);
        for (const Dwarf_Die child : children_of(entry)) add_child(child, own);
    }

    void add_child(Dwarf_Die entry, std::size_t scope) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_lexical_block || (tag == DW_TAG_inlined_subroutine && unit.declared(entry)))
            add(entry, scope);
        if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) return;
        const std::string name = name_of(entry);
        // `this` has no line of its own.
        if (name.empty() || (!unit.declared(entry) && name != "this")) return;
        std::vector<Whereabouts> places = places_of(entry);
        if (!places.empty())
            scopes[scope].locals.push_back({{name, types.type_of(unit, entry), unit.declared(entry)},
                                            tag == DW_TAG_formal_parameter,
                                            std::move(places)});
    }
};

}  // namespace

std::vector<DeviceScope> scopes_of(const Unit& unit, Dwarf_Die function, TypeTable& types) {
    ScopeReader reader{unit, types};
    reader.add(function, std::nullopt);
    return std::move(reader.scopes);
}

std::vector<trace::InlinedCall> library_calls_in(const Unit& unit, Dwarf_Die scope) {
    std::vector<trace::InlinedCall> calls;
    for (Dwarf_Die child : children_of(scope)) {
        const bool is_inlined = dwarf_tag(&child) == DW_TAG_inlined_subroutine;
        if (const trace::Line at = is_inlined && !unit.declared(child) ? unit.called_at(child) : trace::Line{}) {
            for (const CodeRange& code : code_of(child)) calls.push_back({code.first, code.end, at});
        } else if (is_inlined || dwarf_tag(&child) == DW_TAG_lexical_block) {
            std::ranges::move(library_calls_in(unit, child), std::back_inserter(calls));
        }
    }
    return calls;
}

}  // namespace structlab::debuginfo
