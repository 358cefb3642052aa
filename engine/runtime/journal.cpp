#include "runtime/journal.h"

#include <sys/resource.h>

#include <chrono>
#include <fstream>

#include "debuginfo/elf_file.h"
#include "ptx/fat_binary.h"
#include "replay/entries.h"
#include "runtime/context.h"

namespace structlab::runtime {
namespace {

using ByteSpan = std::span<const std::byte>;

constexpr std::uint64_t largest_journal = std::uint64_t{2} << 30;
// Credit is in bytes, of which about one is written in a nanosecond. What a frugal journal keeps shows in findings, so
// it earns by a launch's work, which is the same in every run, and not by its time.
constexpr std::int64_t first_credit = 16 << 20;
constexpr std::int64_t nanoseconds_for_a_byte = 16;
constexpr std::uint64_t work_for_a_byte = 16;
constexpr std::uint64_t advance_for_a_thread = 16;
constexpr std::uint64_t hashed_for_a_byte = 4;
constexpr std::uint64_t hashed_page = 16 << 10;

std::uint64_t largest_file() {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    return std::min<std::uint64_t>(limit.rlim_cur / 2, largest_journal);
}

}  // namespace

// The bounds of what has changed in each region.
class RegionChanges {
public:
    struct Bounds {
        std::uint64_t low = 0;
        std::uint64_t high = 0;
    };

    void add(const Region& region, std::uint64_t low, std::uint64_t high) {
        Bounds& bounds = bounds_.try_emplace(&region, Bounds{low, low}).first->second;
        bytes_ -= bounds.high - bounds.low;
        bounds = {std::min(bounds.low, low), std::max(bounds.high, high)};
        bytes_ += bounds.high - bounds.low;
    }
    Bounds take(const Region& region) {
        const auto found = bounds_.extract(&region);
        const Bounds bounds = found ? found.mapped() : Bounds{};
        bytes_ -= bounds.high - bounds.low;
        return bounds;
    }
    [[nodiscard]] const Region* any() const { return bounds_.empty() ? nullptr : bounds_.begin()->first; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    std::map<const Region*, Bounds> bounds_;
    std::uint64_t bytes_ = 0;
};

class Journal::Writer {
public:
    Writer(device::Machine& machine, const trace::Settings& settings)
        : machine_(machine),
          // It is there, and empty. ext4 would write a file that had been truncated to disk as it is closed.
          file_(settings.journal_path, std::ios::binary | std::ios::app),
          is_frugal_(settings.keeping == trace::Keeping::suspects) {
        machine.memory.after_release = [this](const Region& region) { note_release(region); };
    }

    void host_wrote(const Region& region, std::uint64_t offset, std::uint64_t size) {
        if (!region.host_can_reach()) by_host_.add(region, offset, offset + size);
    }

    void keep(const Module& module, const device::Launch& launch, std::uint64_t number) {
        note_births();
        std::uint64_t cost = by_host_.bytes() + hashed_bytes_ / hashed_for_a_byte + unhashed_bytes_ +
                             unborn_.size() * sizeof(replay::BirthEntry);
        const bool is_checkpoint = !has_every_launch_ || std::cmp_less_equal(cost + by_kernels_.bytes(), credit_);
        if (is_checkpoint) cost += by_kernels_.bytes();
        const auto advance = static_cast<std::int64_t>(launch.warps() * device::warp_size * advance_for_a_thread);
        if ((is_frugal_ && std::cmp_greater(cost, credit_ + advance)) || spent_ + cost > largest_file_) return;
        const std::uint64_t before = std::exchange(spent_, spent_ + hashed_bytes_ / hashed_for_a_byte);
        write_memory(is_checkpoint);
        credit_ -= static_cast<std::int64_t>(spent_ - before);
        if (!is_frugal_) credit_ = std::max<std::int64_t>(credit_, 0);
        if (modules_.insert(&module).second) write_module(module);
        write_textures();
        write_launch(module, launch, number, is_checkpoint);
        file_.flush();
        latest_ = number;
        kept_at_ = std::chrono::steady_clock::now();
    }

    void launch_ran(std::uint64_t number, const device::Report& report) {
        has_every_launch_ = number == latest_;
        if (is_frugal_) credit_ += static_cast<std::int64_t>(report.work / work_for_a_byte);
        if (!is_frugal_ && has_every_launch_)
            credit_ +=
                std::chrono::nanoseconds(std::chrono::steady_clock::now() - kept_at_).count() / nanoseconds_for_a_byte;
        for (const auto& touch : report.touches) {
            const Region& region = *touch.region;
            if (!touch.is_write || region.bytes == nullptr) continue;
            by_kernels_.add(region, touch.low, touch.high);
            if (const auto hashed = hashes_.find(&region); has_every_launch_ && hashed != hashes_.end()) {
                for (std::uint64_t page = touch.low / hashed_page;
                     page * hashed_page < touch.high && page < hashed->second.size(); ++page)
                    hashed->second[page] = hash_of(region, page);
            }
        }
        if (!has_every_launch_ || !report.pace.blocks_overlapped) return;
        write(replay::OverlapEntry{number});
        file_.flush();
    }

private:
    template <class Entry>
    void write(const Entry& entry, ByteSpan tail = {}, ByteSpan more = {}) {
        const replay::Head head{Entry::kind, sizeof entry + tail.size() + more.size()};
        for (const ByteSpan part :
             {ByteSpan(std::as_bytes(std::span(&head, 1))), ByteSpan(std::as_bytes(std::span(&entry, 1))), tail, more})
            file_.write(reinterpret_cast<const char*>(part.data()), part.size());
        spent_ += sizeof head + head.length;
    }

    void note_births() {
        for (const auto& all = machine_.memory.in_order_of_birth(); regions_seen_ < all.size(); ++regions_seen_) {
            const Region& region = all[regions_seen_];
            if (is_forgotten(region)) continue;
            unborn_.push_back(&region);
            if (region.freed) continue;
            if (region.host_can_reach()) {
                hashes_[&region];
                unhashed_bytes_ += region.size;
            } else if (region.storage == Storage::argument || region.storage == Storage::device_variable ||
                       region.storage == Storage::constant) {
                by_host_.add(region, 0, region.size);
            }
        }
    }

    // Other regions are remembered when they are freed, and a kernel may stray there.
    static bool is_forgotten(const Region& region) {
        return region.freed && (region.storage == Storage::argument || region.storage == Storage::registered);
    }

    void note_release(const Region& region) {
        if (const auto hashed = hashes_.extract(&region))
            (hashed.mapped().empty() ? unhashed_bytes_ : hashed_bytes_) -= region.size;
        if (region.size > device::largest_retained || is_forgotten(region)) {
            by_host_.take(region);
            by_kernels_.take(region);
        }
        if (born_.erase(&region) != 0) released_.push_back(&region);
    }

    void write_memory(bool is_checkpoint) {
        for (const Region* region : std::exchange(released_, {})) write_release(*region);
        for (const Region* region : std::exchange(unborn_, {})) {
            if (is_forgotten(*region)) continue;
            write(replay::BirthEntry{region->storage, region->base, region->size});
            if (region->freed) {
                write_release(*region);
            } else {
                born_.insert(region);
            }
        }
        while (const Region* region = by_host_.any()) write_patch(*region, by_host_.take(*region));
        while (const Region* region = is_checkpoint ? by_kernels_.any() : nullptr)
            write_patch(*region, by_kernels_.take(*region));
        for (auto& [region, hashes] : hashes_) write_changed_pages(*region, hashes);
        hashed_bytes_ += std::exchange(unhashed_bytes_, 0);
    }

    void write_release(const Region& region) {
        for (RegionChanges* changes : {&by_host_, &by_kernels_}) write_patch(region, changes->take(region));
        write(replay::ReleaseEntry{region.base});
    }

    void write_patch(const Region& region, RegionChanges::Bounds bounds) {
        if (bounds.low == bounds.high || region.bytes == nullptr) return;
        constexpr std::uint64_t unit = replay::PatchEntry::alignment;
        const std::uint64_t offset = bounds.low / unit * unit;
        const std::uint64_t size = bounds.high - offset;
        std::vector<std::uint64_t> undefined;
        if (region.definedness.count_undefined(offset, size) != 0) {
            for (std::uint64_t at = offset; at < bounds.high; at += unit)
                undefined.push_back(region.definedness.undefined_among_64(at / unit));
        }
        write(replay::PatchEntry{region.base, offset, size}, {region.bytes + offset, size},
              std::as_bytes(std::span(undefined)));
    }

    static std::size_t hash_of(const Region& region, std::uint64_t page) {
        const std::string_view all(reinterpret_cast<const char*>(region.bytes), region.size);
        return std::hash<std::string_view>()(all.substr(page * hashed_page, hashed_page));
    }

    // The host writes such memory itself, and not always where we see it.
    void write_changed_pages(const Region& region, std::vector<std::size_t>& hashes) {
        hashes.resize((region.size + hashed_page - 1) / hashed_page);
        for (std::uint64_t page = 0; page < hashes.size(); ++page) {
            if (const std::size_t hash = hash_of(region, page); std::exchange(hashes[page], hash) != hash)
                write_patch(region, {page * hashed_page, std::min(region.size, (page + 1) * hashed_page)});
        }
    }

    void write_module(const Module& module) {
        const replay::ModuleEntry entry{number(&module), module.routines_before, module.is_linked};
        if (module.is_linked) {
            write(entry,
                  debuginfo::ElfFile(debuginfo::ElfFile::holding(module.wrapper)).section(ptx::relocatable_section));
        } else {
            write(entry, ptx::fat_binary_of(module.wrapper));
        }
        for (const auto& [name, region] : module.program->variables())
            write(replay::VariableEntry{entry.id, region->base}, std::as_bytes(std::span(name)));
    }

    void write_textures() {
        const ByteSpan bytes = std::as_bytes(std::span(machine_.textures));
        if (std::ranges::equal(bytes, textures_)) return;
        textures_.assign(bytes.begin(), bytes.end());
        write(replay::TexturesEntry{machine_.textures.size()}, bytes);
    }

    void write_launch(const Module& module, const device::Launch& launch, std::uint64_t ordinal, bool is_checkpoint) {
        std::vector<device::Address> arguments;
        std::ranges::transform(launch.arguments, std::back_inserter(arguments), &Region::base);
        write(replay::LaunchEntry{ordinal, number(&module), launch.grid, launch.block, launch.dynamic_shared_bytes,
                                  arguments.size(),
                                  launch.grid_barrier != nullptr ? launch.grid_barrier->base : device::Address{},
                                  machine_.clock, machine_.heap, machine_.memory.addresses_used(Storage::device_heap),
                                  is_checkpoint},
              std::as_bytes(std::span(arguments)), std::as_bytes(std::span(launch.kernel->routine->source->name)));
    }

    device::Machine& machine_;
    std::ofstream file_;
    bool is_frugal_;
    std::uint64_t largest_file_ = largest_file();
    std::uint64_t spent_ = 0;
    std::int64_t credit_ = first_credit;
    std::uint64_t latest_ = 0;
    std::chrono::steady_clock::time_point kept_at_;
    bool has_every_launch_ = false;  // since the last checkpoint

    std::size_t regions_seen_ = 0;
    std::vector<const Region*> unborn_;
    std::set<const Region*> born_;  // and not released
    std::vector<const Region*> released_;
    RegionChanges by_host_;
    RegionChanges by_kernels_;
    std::map<const Region*, std::vector<std::size_t>> hashes_;  // of the pages of memory that the host can reach
    std::uint64_t hashed_bytes_ = 0;
    std::uint64_t unhashed_bytes_ = 0;
    std::set<const Module*> modules_;
    std::vector<std::byte> textures_;
};

Journal::Journal(device::Machine& machine) {
    const trace::Settings& settings = recorder::session().settings;
    if (settings.keeping != trace::Keeping::none) writer_ = std::make_unique<Writer>(machine, settings);
}

Journal::~Journal() = default;

void Journal::host_wrote(const Region& region, std::uint64_t offset, std::uint64_t size) {
    if (writer_) writer_->host_wrote(region, offset, size);
}

// The child of a fork writes nothing.
void Journal::keep(const Module& module, const device::Launch& launch, std::uint64_t number) {
    if (writer_ && recorder::session().recorder.is_writing()) writer_->keep(module, launch, number);
}

void Journal::launch_ran(std::uint64_t number, const device::Report& report) {
    if (writer_) writer_->launch_ran(number, report);
}

}  // namespace structlab::runtime
