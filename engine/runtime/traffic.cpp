#include "runtime/traffic.h"

#include <fstream>

#include "device/access.h"
#include "device/checks/checks.h"

namespace structlab::runtime {

class TrafficTable::Watcher final : public device::Observer {
public:
    Watcher(TrafficTable& table, std::string kernel, std::uint64_t launch, std::string file)
        : table_(table), kernel_(std::move(kernel)), launch_(launch), file_(std::move(file)) {}

    [[nodiscard]] bool wants(const device::Site& site, trace::Storage storage) const override {
        return site.at && trace::space_of(storage) && device::is_load_or_store(*site.op);
    }

    void access(const device::WarpAccess& access) override {
        const trace::Space space = *trace::space_of(access.region.storage);
        if (!access.continues || site_ != &access.site || space != space_) count();
        site_ = &access.site;
        space_ = space;
        warp_ = {access.warp.block->number, access.warp.number};
        code_ = access.warp.grid->launch.kernel;
        request_.size = access.size;
        request_.names_shared = access.site.op->names_shared;
        if (request_.lanes == 0) {
            for (unsigned lane = 0; lane < device::warp_size; ++lane)
                request_.addresses[lane] = raw(access.address(lane));
        } else {
            device::for_each_lane(access.lanes,
                                  [&](unsigned lane) { request_.addresses[lane] = raw(access.address(lane)); });
        }
        request_.lanes |= access.lanes;
    }

    void finish() override {
        count();
        std::ofstream file(file_, std::ios::binary | std::ios::in | std::ios::out);
        for (const trace::Traffic& row : table_.rows_) file.write(reinterpret_cast<const char*>(&row), sizeof row);
    }

private:
    using WarpName = std::pair<std::uint64_t, std::uint32_t>;

    // An instruction's latest request, whose cost most of the next ones share.
    struct Latest {
        Row* row = nullptr;
        WarpName warp;
        trace::WarpRequest request;
        trace::Cost cost;
    };

    Row& row_of_request() {
        const auto [entry, is_new] =
            table_.index_.try_emplace({code_, site_->op, site_->users_call, space_}, table_.rows_.size());
        if (!is_new) return table_.rows_[entry->second];
        Row& row = table_.rows_.emplace_back(Row{{.at = site_->at, .space = space_, .kind = site_->code().kind}});
        kernel_.copy(row.kernel.data(), row.kernel.size() - 1);
        return row;
    }

    // How far all its lanes have moved, if they have moved alike.
    [[nodiscard]] std::optional<std::uint64_t> shift_since(const trace::WarpRequest& earlier) const {
        const std::uint64_t shift = request_.addresses[0] - earlier.addresses[0];
        std::uint64_t differences = request_.lanes ^ earlier.lanes;
        for (unsigned lane = 0; lane < device::warp_size; ++lane)
            differences |= (request_.addresses[lane] - earlier.addresses[lane]) ^ shift;
        return differences == 0 ? std::optional(shift) : std::nullopt;
    }

    void count() {
        if (request_.lanes == 0) return;
        Latest& latest = latest_[*site_];
        if (latest.row == nullptr || latest.row->space != space_) latest = {&row_of_request()};
        Row& row = *latest.row;
        const std::optional<std::uint64_t> shift = shift_since(latest.request);
        if (!shift || *shift % (space_ == trace::Space::global ? trace::sector_bytes : trace::bank_bytes) != 0)
            latest.cost = trace::cost_of(space_, request_);
        row.cost += latest.cost;
        if (shift == 0 && latest.warp == warp_) ++row.repeats;
        if (latest.cost.sectors + latest.cost.passes > row.most.sectors + row.most.passes) {
            row.most = latest.cost;
            row.costliest = request_;
            row.launch = launch_;
        }
        latest.warp = warp_;
        latest.request = request_;
        request_.lanes = 0;
    }

    TrafficTable& table_;
    std::string kernel_;
    std::uint64_t launch_;
    std::string file_;
    device::BySite<Latest> latest_;

    // The request that is being told of.
    const device::KernelCode* code_ = nullptr;
    const device::Site* site_ = nullptr;
    trace::Space space_ = trace::Space::global;
    WarpName warp_;
    trace::WarpRequest request_;
};

std::unique_ptr<device::Observer> TrafficTable::watch(const std::string& kernel, std::uint64_t launch,
                                                      const std::string& file) {
    return std::make_unique<Watcher>(*this, kernel, launch, file);
}

}  // namespace structlab::runtime
