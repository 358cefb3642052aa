#include "replay/watch.h"

#include "device/access.h"

namespace structlab::replay {
namespace {

// Of reads, and again of writes.
constexpr std::size_t most_watched = 64;

class ByteWatcher final : public device::Observer {
public:
    ByteWatcher(const trace::BlockWish& wish, trace::BlockRecord& record) : wish_(wish), record_(record) {}

    [[nodiscard]] bool wants(const device::Site& site, trace::Storage storage) const override {
        return site.at && device::is_load_or_store(*site.op) && storage != trace::Storage::shared &&
               storage != trace::Storage::local;
    }

    // The wish's own block is left out, since its record says more.
    void access(const device::WarpAccess& access) override {
        const std::uint64_t offset = access.region.offset_of(Address{wish_.watched_address}) - access.origin;
        if (offset >= std::uint64_t{access.spread.high} + access.size ||
            offset + wish_.watched_size <= access.spread.low)
            return;
        device::for_each_lane(access.lanes, [&](unsigned lane) {
            const std::uint64_t address = raw(access.address(lane));
            if (address >= wish_.watched_address + wish_.watched_size || address + access.size <= wish_.watched_address)
                return;
            const trace::Thread by = access.warp.thread(lane);
            if (by.block == wish_.block) return;
            if (++counts_[access.writes() ? 1 : 0] > most_watched) {
                record_.end = trace::BlockEnd::goes_on;
                return;
            }
            using Kind = trace::ThreadMoment::Kind;
            record_.sightings.push_back({{access.writes() ? Kind::write : Kind::read, by, access.site.at, address}});
        });
    }

private:
    const trace::BlockWish& wish_;
    trace::BlockRecord& record_;
    std::array<std::size_t, 2> counts_{};
};

}  // namespace

trace::BlockRecord watch_bytes(Restored& restored, const trace::BlockWish& wish) {
    trace::BlockRecord record{wish.launch, wish.block, 0, trace::BlockEnd::finished};
    ByteWatcher watcher(wish, record);
    device::run(restored.machine, *restored.code->program, restored.launch, std::array<device::Observer*, 1>{&watcher});
    return record;
}

}  // namespace structlab::replay
