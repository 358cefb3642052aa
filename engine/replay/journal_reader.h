// Puts a machine back as it was before one launch of a journal.
#pragma once

#include <cstring>

#include "debuginfo/device_program.h"
#include "device/program.h"
#include "ptx/link.h"
#include "replay/entries.h"

namespace structlab::replay {

// One of the journal's entries, where it lies in the mapped file.
struct Written {
    EntryKind kind = EntryKind::module;
    std::span<const std::byte> bytes;

    template <class Entry>
    [[nodiscard]] Entry as() const {
        Entry entry;
        std::memcpy(&entry, bytes.data(), sizeof entry);
        return entry;
    }
    template <class Entry>
    [[nodiscard]] std::span<const std::byte> tail_of() const {
        return bytes.subspan(sizeof(Entry));
    }
};

class JournalReader {
public:
    // The file stays mapped until the process ends.
    JournalReader(const std::string& path, trace::FileClassifier file_classifier);

    std::vector<Written> entries;
    trace::FileClassifier classify;

    // Parsed when it is first asked for.
    const ptx::Linked& code_of(const Written& module);

private:
    std::map<const std::byte*, ptx::Linked> parsed_;
};

class Restored {
public:
    struct Code {
        std::unique_ptr<debuginfo::DeviceProgram> debug;
        std::unique_ptr<device::Program> program;
    };

    Restored(JournalReader& journal, std::uint64_t launch_number);

    debuginfo::TypeTable types;
    device::Machine machine;
    Code* code = nullptr;  // null if the journal lacks the launch
    device::Launch launch;
    bool blocks_overlap = false;

private:
    void apply(const Written& entry);
    void apply_patch(const Written& entry);
    void prepare(const Written& entry);
    Code& load(std::uint64_t module);
    [[nodiscard]] device::Region& region_at(Address base) const { return *machine.memory.regions().at(base); }

    struct Module {
        const Written* entry = nullptr;
        std::vector<const Written*> variables;
        Code code;
    };

    JournalReader& journal_;
    std::map<std::uint64_t, Module> modules_;
};

}  // namespace structlab::replay
