#include "trace/traffic.h"

#include <algorithm>
#include <span>

namespace structlab::trace {
namespace {

using LaneAddresses = std::array<std::uint64_t, lane_count>;

// Those of `count` lanes, rising and each once.
std::span<const std::uint64_t> distinct(const WarpRequest& request, unsigned first, unsigned count,
                                        LaneAddresses& room) {
    auto* end = room.data();
    for (unsigned lane = first; lane < first + count; ++lane) {
        if (request.has(lane)) *end++ = request.addresses[lane];
    }
    if (!std::is_sorted(room.data(), end)) std::sort(room.data(), end);
    return {room.data(), std::unique(room.data(), end)};
}

std::uint64_t count_units(std::span<const std::uint64_t> rising, std::uint64_t unit) {
    std::uint64_t count = 0;
    for (std::size_t index = 0; index < rising.size(); ++index)
        count += index == 0 || rising[index] / unit != rising[index - 1] / unit ? 1 : 0;
    return count;
}

// The most words that one bank must give. Lanes that want the same word share it.
std::uint64_t deepest_bank(std::span<const std::uint64_t> rising) {
    std::array<std::uint8_t, bank_count> words{};
    for (std::size_t index = 0; index < rising.size(); ++index) {
        const std::uint64_t word = rising[index] / bank_bytes;
        if (index == 0 || word != rising[index - 1] / bank_bytes) ++words[word % bank_count];
    }
    return std::ranges::max(words);
}

bool is_in_pairs(const WarpRequest& request, unsigned distance) {
    for (unsigned lane = 0; lane < lane_count; ++lane) {
        const unsigned other = lane ^ distance;
        if (request.has(lane) && request.has(other) && request.addresses[lane] != request.addresses[other])
            return false;
    }
    return true;
}

// Wide requests are served by half or quarter warp. If neighbours want the same, an instruction that is for shared
// memory alone serves twice as many.
unsigned lanes_served_together(const WarpRequest& request) {
    if (request.size <= bank_bytes) return lane_count;
    const unsigned lanes = bank_count * bank_bytes / request.size;
    return request.names_shared && (is_in_pairs(request, 1) || is_in_pairs(request, 2)) ? 2 * lanes : lanes;
}

}  // namespace

std::optional<Space> space_of(Storage storage) {
    if (storage == Storage::argument || storage == Storage::local) return std::nullopt;
    if (storage == Storage::shared) return Space::shared;
    return storage == Storage::constant ? Space::constant : Space::global;
}

Cost& Cost::operator+=(const Cost& more) {
    requests += more.requests;
    sectors += more.sectors;
    bytes_used += more.bytes_used;
    passes += more.passes;
    least_passes += more.least_passes;
    return *this;
}

Cost cost_of(Space space, const WarpRequest& request) {
    Cost cost{.requests = 1};
    LaneAddresses room;
    if (space == Space::shared) {
        for (unsigned first = 0, count = lanes_served_together(request); first < lane_count; first += count) {
            const std::uint64_t passes = deepest_bank(distinct(request, first, count, room));
            cost.passes += passes;
            cost.least_passes += passes != 0 ? 1 : 0;
        }
        return cost;
    }
    const auto addresses = distinct(request, 0, lane_count, room);
    if (space == Space::constant) return {.requests = 1, .passes = addresses.size(), .least_passes = 1};
    cost.sectors = count_units(addresses, sector_bytes);
    cost.bytes_used = addresses.size() * request.size;
    return cost;
}

}  // namespace structlab::trace
