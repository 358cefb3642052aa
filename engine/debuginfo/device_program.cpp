#include "debuginfo/device_program.h"

#include <dwarf.h>

#include <cstring>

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

}  // namespace

DeviceProgram::DeviceProgram(const Sections& sections, const std::map<std::uint32_t, std::string>& files,
                             TypeTable& types, const FileClassifier& classify)
    : types_(types),
      image_(wrap_in_elf(sections)),
      elf_(open_image(image_)),
      dwarf_(dwarf_begin_elf(elf_, DWARF_C_READ, nullptr)),
      unit_(dwarf_, true, [this](Dwarf_Die&, std::uint64_t file, std::uint32_t line) {
          const auto found = user_files_.find(file);
          return found == user_files_.end() ? trace::Line{} : trace::Line{found->second, line};
      }) {
    for (const auto& [number, name] : files) {
        if (const auto index = classify(name)) user_files_[number] = *index;
    }
    for (const Dwarf_Die entry : unit_.functions()) by_symbol_[linkage_name_of(entry)] = entry;
    for (const Dwarf_Die entry : unit_.variables()) by_symbol_[linkage_name_of(entry)] = entry;
}

DeviceProgram::~DeviceProgram() {
    dwarf_end(dwarf_);
    elf_end(elf_);
}

Declaration DeviceProgram::describe(Dwarf_Die entry) {
    return {name_of(entry), types_.type_of(unit_, entry), unit_.declared(entry)};
}

Kernel DeviceProgram::kernel(const std::string& symbol) {
    const auto found = by_symbol_.find(symbol);
    if (found == by_symbol_.end()) return {};
    Kernel result{.declared = unit_.declared(found->second)};
    for (Dwarf_Die child : children_of(found->second)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) result.parameters.push_back(describe(child));
    }
    return result;
}

Declaration DeviceProgram::variable(const std::string& symbol) {
    const auto found = by_symbol_.find(symbol);
    return found == by_symbol_.end() ? Declaration{} : describe(found->second);
}

}  // namespace structlab::debuginfo
