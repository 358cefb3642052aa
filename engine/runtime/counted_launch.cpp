#include "runtime/counted_launch.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "device/warp.h"

namespace structlab::runtime {
namespace {

using trace::AccessKind;
using trace::Storage;

constexpr std::uint64_t least_share_of_the_busiest = 100;

class Counter final : public device::Observer {
public:
    Counter(const trace::LaunchCounts& counts, std::uint32_t block_threads, std::string file)
        : counts_(counts), block_threads_(block_threads), file_(std::move(file)) {}

    [[nodiscard]] bool wants(const device::Site& /*site*/, Storage storage) const override {
        return storage != Storage::argument && storage != Storage::local && storage != Storage::constant;
    }
    void begin_block(const device::Block& block) override { by_thread_[block.slot].assign(block_threads_, 0); }
    void end_block(const device::Block& block) override {
        for (const std::uint64_t accesses : by_thread_[block.slot]) ++threads_by_accesses_[accesses];
    }

    void access(const device::WarpAccess& access) override {
        std::vector<std::uint64_t>& threads = by_thread_[access.warp.block->slot];
        device::for_each_lane(access.lanes, [&](unsigned lane) { ++threads[access.warp.thread_number(lane)]; });
        const AccessKind kind = access.site.code().kind;
        const int lanes = std::popcount(access.lanes);
        if (access.region.storage == Storage::shared) {
            counts_.shared_loads += kind != AccessKind::write ? lanes : 0;
            counts_.shared_stores += kind != AccessKind::read ? lanes : 0;
        } else {
            by_line_[kind][access.site.at] += lanes;
        }
    }

    void finish() override {
        counts_.global_loads = tally_of(AccessKind::read);
        counts_.global_stores = tally_of(AccessKind::write);
        counts_.global_atomics = tally_of(AccessKind::atomic);
        for (const auto& [accesses, threads] : threads_by_accesses_) {
            if (accesses > 0 && accesses * least_share_of_the_busiest >= threads_by_accesses_.rbegin()->first)
                counts_.working_threads += threads;
        }
        std::ofstream(file_, std::ios::binary | std::ios::app)
            .write(reinterpret_cast<const char*>(&counts_), sizeof counts_);
    }

private:
    trace::Tally tally_of(AccessKind kind) {
        trace::Tally tally;
        std::uint64_t most = 0;
        for (const auto& [at, count] : by_line_[kind]) {
            tally.count += count;
            if (count > most) tally.most_at = at;
            most = std::max(most, count);
        }
        return tally;
    }

    trace::LaunchCounts counts_;
    std::uint32_t block_threads_;
    std::string file_;
    std::map<std::uint32_t, std::vector<std::uint64_t>> by_thread_;  // by the block's slot
    std::map<std::uint64_t, std::uint64_t> threads_by_accesses_;
    std::map<AccessKind, std::map<trace::Line, std::uint64_t>> by_line_;
};

}  // namespace

std::unique_ptr<device::Observer> count_accesses(const device::Launch& launch, trace::LaunchCounts counts,
                                                 const std::string& file) {
    counts.threads = launch.blocks() * launch.block_threads();
    return std::make_unique<Counter>(counts, launch.block_threads(), file);
}

}  // namespace structlab::runtime
