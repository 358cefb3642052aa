#include "replay/areas.h"

#include "debuginfo/type_names.h"

namespace structlab::replay {
namespace {

using device::Region;
using trace::page_bytes;
using trace::Storage;

// Past so many times the bytes wanted of one, areas get only their first page.
constexpr std::uint64_t most_whole_areas = 8;

}  // namespace

const Region* Areas::region_at(const device::Block& block, Address address) {
    if (latest_ != nullptr && latest_->holds(address, 1)) return latest_;
    const Region* nearest = restored_.machine.memory.nearest(address);
    if (nearest == nullptr || nearest->storage != Storage::shared) return latest_ = nearest;
    const auto own = std::ranges::find(block.shared, nearest, &Region::declared);
    return latest_ = own != block.shared.end() ? &*own : nullptr;
}

Areas::Pages& Areas::pages_of(const Region& region) {
    const auto [entry, is_new] = pages_.try_emplace(&region);
    if (is_new) order_.push_back(&region);
    return entry->second;
}

void Areas::copy_page(const Region& region, std::uint64_t number) {
    Pages& pages = pages_of(region);
    const std::uint64_t start = number * page_bytes;
    if (number >= (region.usable_size + page_bytes - 1) / page_bytes || pages.contains(number)) return;
    std::array<std::byte, page_bytes> bytes;
    const auto values = std::span(bytes).first(std::min(page_bytes, region.size - start));
    region.read(start, values);
    std::array<std::uint64_t, page_bytes / 64> unset{};
    for (std::uint64_t word = 0; word * 64 < values.size() && !region.host_can_reach(); ++word)
        unset[word] = region.definedness.undefined_among_64(start / 64 + word);
    region.for_each_filler(start, values.size(), [&](std::uint64_t offset, std::uint64_t count) {
        unset[(offset - start) / 64] |= ((std::uint64_t{1} << count) - 1) << offset % 64;
    });
    pages[number] = {number, draft_.keep(values), draft_.keep(std::as_bytes(std::span(unset)))};
}

void Areas::will_touch(const device::Block& block, Address address) {
    if (const Region* region = region_at(block, address)) copy_page(*region, region->offset_of(address) / page_bytes);
}

bool Areas::read(const device::Block& block, Address address, std::span<std::byte> into) {
    const Region* region = region_at(block, address);
    return region != nullptr && region->holds(address, into.size()) && region->read(region->offset_of(address), into);
}

void Areas::add_targets_of(const device::Block& block, const Region& argument, std::vector<const Region*>& regions) {
    for (std::uint64_t offset = 0; offset + sizeof(Address) <= argument.size; offset += sizeof(Address)) {
        Address address{};
        std::memcpy(&address, argument.bytes + offset, sizeof address);
        if (const Region* region = region_at(block, address)) regions.push_back(region);
    }
}

trace::Declaration Areas::declaration_of(const Region& region) {
    const device::Launch& launch = restored_.launch;
    const device::Program& program = *restored_.code->program;
    debuginfo::DeviceProgram& debug = *restored_.code->debug;
    if (region.storage == Storage::argument) {
        const auto position =
            static_cast<std::size_t>(std::ranges::find(launch.arguments, &region) - launch.arguments.begin());
        const auto parameters = debug.kernel(launch.kernel->routine->source->name).parameters;
        const bool is_described = parameters.size() == launch.arguments.size() && position < parameters.size();
        trace::Declaration declaration = is_described ? parameters[position] : trace::Declaration{};
        if (declaration.name.empty()) declaration.name = "argument " + std::to_string(position + 1);
        return declaration;
    }
    if (region.storage == Storage::device_global || region.storage == Storage::device_heap) return {};
    const bool is_dynamic = region.declared == &program.dynamic_shared();
    const std::string symbol =
        is_dynamic ? std::ranges::min(launch.kernel->extern_arrays, {},
                                      [&](const std::string& name) { return debug.variable(name).declared; })
                   : program.name_of(region.identity());
    if (symbol.empty()) return {};
    trace::Declaration declaration = debug.variable(symbol);
    if (declaration.name.empty()) declaration.name = debuginfo::plain_symbol_name(symbol);
    if (!is_dynamic) return declaration;
    const trace::TypeId element = restored_.types.types()[declaration.type].target;
    const std::uint64_t size = restored_.types.types()[element].size;
    declaration.type = size != 0 ? restored_.types.array_of(element, region.size / size, true) : 0;
    return declaration;
}

void Areas::write(const device::Block& block, std::uint64_t wanted_bytes) {
    const std::vector<Region*>& arguments = restored_.launch.arguments;
    std::vector<const Region*> regions(arguments.begin(), arguments.end());
    for (const Region& shared : block.shared) regions.push_back(&shared);
    for (const Region* argument : arguments) add_targets_of(block, *argument, regions);
    regions.insert(regions.end(), order_.begin(), order_.end());
    std::set<const Region*> written;
    std::uint64_t left = most_whole_areas * wanted_bytes;
    for (const Region* region : regions) {
        if (!written.insert(region).second) continue;
        const std::uint64_t wanted = std::min({region->size, wanted_bytes, left});
        left -= wanted;
        for (std::uint64_t page = 0; page == 0 || page * page_bytes < wanted; ++page) copy_page(*region, page);
        const Pages& pages = pages_of(*region);
        draft_.areas.push_back(
            {declaration_of(*region), region->storage == Storage::registered ? Storage::pinned : region->storage,
             raw(region->base), region->size, region->freed && pages.empty(),
             static_cast<std::uint32_t>(draft_.pages.size()), static_cast<std::uint32_t>(pages.size())});
        for (const auto& [number, page] : pages) draft_.pages.push_back(page);
    }
    order_.clear();
    pages_.clear();
}

}  // namespace structlab::replay
