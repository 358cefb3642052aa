#include "replay/journal_reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

#include "base/error.h"
#include "base/parallel.h"
#include "ptx/fat_binary.h"

namespace structlab::replay {
namespace {

class AllCores final : public device::Cores {
    void share(std::uint64_t most, const std::function<void()>& work) override {
        base::in_parallel(std::max<std::uint64_t>(most, 1), 0, [&](std::size_t /*index*/) { work(); });
    }
};

std::string text_in(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Of the patches among these entries, those whose bytes a later one replaces or releases.
std::set<const Written*> needless_among(std::span<const Written> entries) {
    std::set<const Written*> needless;
    std::set<std::tuple<Address, std::uint64_t, std::uint64_t>> patched;
    std::set<Address> released;
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        if (entry->kind == EntryKind::release) released.insert(entry->as<ReleaseEntry>().base);
        if (entry->kind != EntryKind::patch) continue;
        const auto [base, offset, size] = entry->as<PatchEntry>();
        if (!patched.emplace(base, offset, size).second || (size > device::largest_retained && released.contains(base)))
            needless.insert(&*entry);
    }
    return needless;
}

}  // namespace

JournalReader::JournalReader(const std::string& path, trace::FileClassifier file_classifier)
    : classify(std::move(file_classifier)) {
    const std::uint64_t size = std::filesystem::file_size(path);
    if (size == 0) return;
    const int descriptor = open(path.c_str(), O_RDONLY);
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) throw base::Error("cannot read " + path + ": " + std::strerror(errno));
    close(descriptor);
    // The last entry is cut off if the disk was full.
    for (std::span rest(static_cast<const std::byte*>(start), size); rest.size() >= sizeof(Head);) {
        const auto head = Written{.bytes = rest}.as<Head>();
        rest = rest.subspan(sizeof head);
        if (head.length > rest.size()) break;
        entries.push_back({head.kind, rest.first(head.length)});
        rest = rest.subspan(head.length);
    }
}

const ptx::Linked& JournalReader::code_of(const Written& module) {
    const auto [entry, is_new] = parsed_.try_emplace(module.bytes.data());
    ptx::Linked& code = entry->second;
    if (!is_new) return code;
    const auto binary = module.tail_of<ModuleEntry>();
    if (!module.as<ModuleEntry>().is_linked) {
        code.module = ptx::parse(ptx::find_text(binary), ptx::Names::kept);
        code.units.push_back({code.module.files, std::move(code.module.sections), {}});
        return code;
    }
    std::vector<ptx::Module> parts;
    for (const std::string_view text : ptx::find_texts(binary)) parts.push_back(ptx::parse(text, ptx::Names::kept));
    return code = ptx::link(std::move(parts));
}

Restored::Restored(JournalReader& journal, std::uint64_t launch_number) : journal_(journal) {
    machine.runs_checks = false;
    machine.cores = std::make_unique<AllCores>();
    const std::span<const Written> entries = journal.entries;
    auto wanted = entries.begin();
    auto checkpoint = entries.begin();
    for (; wanted != entries.end(); ++wanted) {
        if (wanted->kind != EntryKind::launch) continue;
        if (wanted->as<LaunchEntry>().is_checkpoint) checkpoint = wanted;
        if (wanted->as<LaunchEntry>().number == launch_number) break;
    }
    if (wanted == entries.end()) return;
    const std::set<const Written*> needless = needless_among({entries.begin(), checkpoint});
    for (auto entry = entries.begin(); entry != wanted; ++entry) {
        if (!needless.contains(&*entry)) apply(*entry);
        if (entry->kind != EntryKind::launch || entry < checkpoint) continue;
        prepare(*entry);
        device::run(machine, *code->program, launch);
    }
    prepare(*wanted);
    blocks_overlap = wanted + 1 != entries.end() && (wanted + 1)->kind == EntryKind::overlap;
}

// A launch that was run again has made and freed its own blocks already.
void Restored::apply(const Written& entry) {
    const auto is_live = [&](Address base) {
        return machine.memory.regions().contains(base) && !region_at(base).freed;
    };
    if (entry.kind == EntryKind::module) {
        modules_[entry.as<ModuleEntry>().id].entry = &entry;
    } else if (entry.kind == EntryKind::variable) {
        modules_[entry.as<VariableEntry>().module].variables.push_back(&entry);
    } else if (entry.kind == EntryKind::birth) {
        const auto [storage, base, size] = entry.as<BirthEntry>();
        if (!is_live(base)) machine.memory.restore(storage, base, size);
    } else if (entry.kind == EntryKind::release) {
        if (const Address base = entry.as<ReleaseEntry>().base; is_live(base)) machine.memory.release(region_at(base));
    } else if (entry.kind == EntryKind::patch) {
        apply_patch(entry);
    } else if (entry.kind == EntryKind::textures) {
        machine.textures.resize(entry.as<TexturesEntry>().count);
        std::ranges::copy(entry.tail_of<TexturesEntry>(), std::as_writable_bytes(std::span(machine.textures)).begin());
    }
}

void Restored::apply_patch(const Written& entry) {
    const auto [base, offset, size] = entry.as<PatchEntry>();
    device::Region& region = region_at(base);
    if (region.bytes == nullptr) return;
    const auto tail = entry.tail_of<PatchEntry>();
    std::memcpy(region.bytes + offset, tail.data(), size);
    if (region.freed) return;
    region.definedness.set(offset, size, tail.size() == size);
    constexpr std::uint64_t unit = PatchEntry::alignment;
    for (std::uint64_t done = 0; tail.size() > size && done < size; done += unit) {
        const auto undefined = Written{.bytes = tail.subspan(size + done / 8)}.as<std::uint64_t>();
        region.definedness.define_among_64((offset + done) / unit,
                                           ~undefined & ~std::uint64_t{0} >> (unit - std::min(unit, size - done)));
    }
}

Restored::Code& Restored::load(std::uint64_t module) {
    Module& known = modules_.at(module);
    if (known.code.program) return known.code;
    const ptx::Linked& linked = journal_.code_of(*known.entry);
    known.code.debug = std::make_unique<debuginfo::DeviceProgram>(types, journal_.classify);
    for (const ptx::LinkedUnit& unit : linked.units) known.code.debug->add(unit.sections, unit.files, unit.renamed);
    device::Variables placed;
    for (const Written* variable : known.variables)
        placed[text_in(variable->tail_of<VariableEntry>())] = &region_at(variable->as<VariableEntry>().base);
    known.code.program = std::make_unique<device::Program>(
        linked.module, std::move(placed),
        device::DebugFacts{journal_.classify,
                           std::bind_front(&debuginfo::DeviceProgram::library_calls, known.code.debug.get())},
        known.entry->as<ModuleEntry>().routines_before);
    return known.code;
}

void Restored::prepare(const Written& entry) {
    const auto given = entry.as<LaunchEntry>();
    code = &load(given.module);
    auto tail = entry.tail_of<LaunchEntry>();
    launch = {nullptr, given.grid, given.block, given.dynamic_shared_bytes, {}};
    for (; launch.arguments.size() < given.argument_count; tail = tail.subspan(sizeof(Address)))
        launch.arguments.push_back(&region_at(Written{.bytes = tail}.as<Address>()));
    launch.kernel = &code->program->decode_kernel(*code->program->routine(text_in(tail)));
    if (given.grid_barrier != Address{}) launch.grid_barrier = &region_at(given.grid_barrier);
    machine.clock = given.clock;
    machine.heap = given.heap;
    machine.memory.addresses_used(trace::Storage::device_heap) = given.heap_addresses_used;
}

}  // namespace structlab::replay
