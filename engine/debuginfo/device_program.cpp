#include "debuginfo/device_program.h"

#include <dwarf.h>

#include <cstring>

#include "debuginfo/type_names.h"

namespace structlab::debuginfo {
namespace {

// libdw reads only ELF files, so the sections are wrapped in the smallest one that it accepts.
std::vector<char> wrap_in_elf(const DeviceProgram::Sections& sections) {
    std::vector<char> image(sizeof(Elf64_Ehdr));
    std::vector<Elf64_Shdr> headers(1);
    std::string names(1, '\0');
    const auto append = [&](const void* data, std::size_t size) {
        image.insert(image.end(), static_cast<const char*>(data), static_cast<const char*>(data) + size);
        image.resize((image.size() + 7) / 8 * 8);
    };
    for (const auto& [name, bytes] : sections) {
        headers.push_back({.sh_name = static_cast<Elf64_Word>(names.size()),
                           .sh_type = SHT_PROGBITS,
                           .sh_offset = image.size(),
                           .sh_size = bytes.size()});
        names += name + '\0';
        append(bytes.data(), bytes.size());
    }
    headers.push_back({.sh_type = SHT_STRTAB, .sh_offset = image.size(), .sh_size = names.size()});
    append(names.data(), names.size());
    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_EXEC,
                            .e_machine = EM_X86_64,
                            .e_version = EV_CURRENT,
                            .e_shoff = image.size(),
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = static_cast<Elf64_Half>(headers.size()),
                            .e_shstrndx = static_cast<Elf64_Half>(headers.size() - 1)};
    append(headers.data(), headers.size() * sizeof(Elf64_Shdr));
    std::memcpy(image.data(), &header, sizeof header);
    return image;
}

Elf* open_image(std::vector<char>& image) {
    elf_version(EV_CURRENT);
    return elf_memory(image.data(), image.size());
}

// A variable in the stack is located as the start of its function's own, plus a constant.
std::optional<std::uint64_t> stack_offset_of(Dwarf_Die entry) {
    Dwarf_Attribute attribute;
    Dwarf_Op* location = nullptr;
    std::size_t length = 0;
    if (number_of(entry, DW_AT_address_class) != local_address_class ||
        dwarf_getlocation(dwarf_attr(&entry, DW_AT_location, &attribute), &location, &length) != 0 || length != 2 ||
        location[0].atom != DW_OP_addr || location[1].atom != DW_OP_plus_uconst)
        return std::nullopt;
    return location[1].number;
}

std::optional<Dwarf_Die> plain_type_of(Dwarf_Die entry) {
    std::optional<Dwarf_Die> type = reference_of(entry, DW_AT_type);
    return type && dwarf_peel_type(&*type, &*type) == 0 ? type : std::nullopt;
}

// Of a row, for an array of several dimensions. 0 if it is no array, or of unknown size.
std::uint64_t element_size_of(Dwarf_Die type) {
    std::optional<Dwarf_Die> element = dwarf_tag(&type) == DW_TAG_array_type ? plain_type_of(type) : std::nullopt;
    Dwarf_Word size = 0;
    if (!element || dwarf_aggregate_size(&*element, &size) != 0) return 0;
    const std::vector<Dwarf_Die> dimensions = children_of(type);
    for (std::size_t index = 1; index < dimensions.size(); ++index)
        size *= number_of(dimensions[index], DW_AT_count).value_or(0);
    return size;
}

}  // namespace

struct DeviceProgram::Part {
    explicit Part(const Sections& sections)
        : image(wrap_in_elf(sections)),
          elf(open_image(image)),
          dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr)),
          unit(dwarf, true, [this](Dwarf_Die&, std::uint64_t file, std::uint32_t line) {
              const auto found = user_files.find(file);
              return found == user_files.end() ? trace::Line{} : trace::Line{found->second, line};
          }) {}
    ~Part() {
        dwarf_end(dwarf);
        elf_end(elf);
    }
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;

    std::map<std::uint64_t, std::uint32_t> user_files;
    std::vector<char> image;
    Elf* elf;
    Dwarf* dwarf;
    Unit unit;
};

DeviceProgram::DeviceProgram(TypeTable& types, FileClassifier classify)
    : types_(types), classify_(std::move(classify)) {}

DeviceProgram::~DeviceProgram() = default;

void DeviceProgram::add(const Sections& sections, const std::map<std::uint32_t, std::string>& files,
                        const std::map<std::string, std::string>& renamed) {
    Part& part = *parts_.emplace_back(std::make_unique<Part>(sections));
    for (const auto& [number, name] : files) {
        if (const auto index = classify_(name)) part.user_files[number] = *index;
    }
    std::unordered_map<std::string, Entry> own;
    for (const auto* entries : {&part.unit.functions(), &part.unit.variables()}) {
        for (const Dwarf_Die entry : *entries) {
            const std::string name = linkage_name_of(entry);
            const auto changed = renamed.find(name);
            own[changed != renamed.end() ? changed->second : name] = {&part.unit, entry};
        }
    }
    by_symbol_.merge(own);
}

Declaration DeviceProgram::describe(Entry entry) {
    return {name_of(entry.die), types_.type_of(*entry.unit, entry.die), entry.unit->declared(entry.die)};
}

Kernel DeviceProgram::kernel(const std::string& symbol) {
    const auto found = by_symbol_.find(symbol);
    if (found == by_symbol_.end()) return {};
    const auto [unit, function] = found->second;
    Kernel result{.declared = unit->declared(function)};
    for (Dwarf_Die child : children_of(function)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) result.parameters.push_back(describe({unit, child}));
    }
    return result;
}

Declaration DeviceProgram::variable(const std::string& symbol) {
    const auto found = by_symbol_.find(symbol);
    return found == by_symbol_.end() ? Declaration{} : describe(found->second);
}

void DeviceProgram::add_stack_variables(Entry scope, std::vector<trace::StackVariable>& found) {
    for (Dwarf_Die child : children_of(scope.die)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
            add_stack_variables({scope.unit, child}, found);
        if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !scope.unit->declared(child)) continue;
        if (const std::optional<std::uint64_t> offset = stack_offset_of(child)) {
            const Declaration declaration = describe({scope.unit, child});
            found.push_back({declaration, *offset, types_.types()[declaration.type].size});
        }
    }
}

std::vector<trace::StackVariable> DeviceProgram::stack_variables(const std::string& function) {
    std::vector<trace::StackVariable> found;
    if (const auto entry = by_symbol_.find(function); entry != by_symbol_.end())
        add_stack_variables(entry->second, found);
    return found;
}

std::vector<DeviceScope> DeviceProgram::scopes(const std::string& function) {
    const auto entry = by_symbol_.find(function);
    return entry != by_symbol_.end() ? scopes_of(*entry->second.unit, entry->second.die, types_)
                                     : std::vector<DeviceScope>{};
}

std::vector<trace::InlinedCall> DeviceProgram::library_calls(const std::string& function) {
    const auto entry = by_symbol_.find(function);
    if (entry == by_symbol_.end() || !entry->second.unit->declared(entry->second.die)) return {};
    return library_calls_in(*entry->second.unit, entry->second.die);
}

std::set<std::uint64_t> DeviceProgram::member_element_sizes() const {
    std::set<std::uint64_t> sizes;
    for (const auto& part : parts_) {
        for (const Dwarf_Die record : part->unit.records()) {
            if (!part->unit.declared(record)) continue;
            for (Dwarf_Die member : children_of(record)) {
                const std::optional<Dwarf_Die> type =
                    dwarf_tag(&member) == DW_TAG_member ? plain_type_of(member) : std::nullopt;
                if (const std::uint64_t size = type ? element_size_of(*type) : 0) sizes.insert(size);
            }
        }
    }
    return sizes;
}

trace::TypeId DeviceProgram::class_with_vtable(const std::string& symbol) {
    const auto [known, is_new] = classes_by_vtable_.try_emplace(symbol, 0);
    if (!is_new || symbol.find("_ZTV") == std::string::npos) return known->second;
    const std::string name = plain_symbol_name(symbol);
    for (const auto& part : parts_) {
        for (const Dwarf_Die record : part->unit.records()) {
            if (number_of(record, DW_AT_byte_size) && plain_type_name(part->unit.qualified_name(record)) == name)
                return known->second = types_.convert(part->unit, record);
        }
    }
    return 0;
}

}  // namespace structlab::debuginfo
