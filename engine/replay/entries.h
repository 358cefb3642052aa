// A journal: what the runtime writes so that a launch can be run again without the host program. It is a scratch file
// of entries, each a Head, one of the structs below, and a tail of bytes.
#pragma once

#include "device/launch.h"

namespace structlab::replay {

using device::Address;

enum class EntryKind : std::uint8_t { module, variable, birth, release, patch, textures, launch, overlap };

struct Head {
    EntryKind kind = EntryKind::module;
    std::uint64_t length = 0;  // of the struct and its tail
};

// Its tail is the fat binary, or all those that were linked.
struct ModuleEntry {
    static constexpr EntryKind kind = EntryKind::module;
    std::uint64_t id = 0;
    std::uint64_t routines_before = 0;
    bool is_linked = false;
};

// Its tail is the name.
struct VariableEntry {
    static constexpr EntryKind kind = EntryKind::variable;
    std::uint64_t module = 0;
    Address base{};
};

struct BirthEntry {
    static constexpr EntryKind kind = EntryKind::birth;
    trace::Storage storage = trace::Storage::device_global;
    Address base{};
    std::uint64_t size = 0;
};

struct ReleaseEntry {
    static constexpr EntryKind kind = EntryKind::release;
    Address base{};
};

// Its tail is the bytes and then, unless all are defined, a bit for each that is not.
struct PatchEntry {
    static constexpr EntryKind kind = EntryKind::patch;
    static constexpr std::uint64_t alignment = 64;  // of the offset
    Address base{};
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

// Its tail is all of them.
struct TexturesEntry {
    static constexpr EntryKind kind = EntryKind::textures;
    std::uint64_t count = 0;
};

// Its tail is the arguments' addresses, and then the kernel's name.
struct LaunchEntry {
    static constexpr EntryKind kind = EntryKind::launch;
    std::uint64_t number = 0;
    std::uint64_t module = 0;
    trace::Triple grid{};
    trace::Triple block{};
    std::uint64_t dynamic_shared_bytes = 0;
    std::uint64_t argument_count = 0;
    Address grid_barrier{};
    std::uint64_t clock = 0;
    device::Heap heap;
    std::uint64_t heap_addresses_used = 0;
    // The patches so far hold all that kernels have written. Otherwise the launches since the last such must run first.
    bool is_checkpoint = false;
};

// Follows a launch in which a block began before another had ended.
struct OverlapEntry {
    static constexpr EntryKind kind = EntryKind::overlap;
    std::uint64_t number = 0;
};

}  // namespace structlab::replay
