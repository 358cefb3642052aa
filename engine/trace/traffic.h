// What a warp's request to memory costs (docs/kernels.md). These are counts, and say nothing of time.
#pragma once

#include "trace/kernel_events.h"

namespace structlab::trace {

constexpr unsigned lane_count = 32;
constexpr std::uint64_t sector_bytes = 32;
constexpr std::uint64_t bank_count = 32;
constexpr std::uint64_t bank_bytes = 4;

enum class Space : std::uint8_t { global, shared, constant };

// Nothing for arguments and for a thread's own variables.
std::optional<Space> space_of(Storage storage);

// One instruction of one warp. Each address is a multiple of the size.
struct WarpRequest {
    std::uint32_t lanes = 0;
    std::uint32_t size = 0;
    std::array<std::uint64_t, lane_count> addresses{};  // of the lanes that take part
    bool names_shared = false;  // the instruction is for shared memory alone, as an optimised build's mostly are

    [[nodiscard]] bool has(unsigned lane) const { return (lanes >> lane & 1) != 0; }
};

struct Cost {
    std::uint64_t requests = 0;
    std::uint64_t sectors = 0;  // of global memory
    std::uint64_t bytes_used = 0;
    std::uint64_t passes = 0;  // of shared and constant memory
    std::uint64_t least_passes = 0;

    Cost& operator+=(const Cost& more);
    bool operator==(const Cost&) const = default;
    // Rounded down.
    [[nodiscard]] std::uint64_t percent_used() const {
        return sectors == 0 ? 100 : 100 * bytes_used / (sectors * sector_bytes);
    }
    [[nodiscard]] std::uint64_t conflicts() const { return passes - least_passes; }
};

Cost cost_of(Space space, const WarpRequest& request);

// One instruction's requests in all the launches of one kernel. Whoever asks gets these end to end in a file.
struct Traffic {
    std::array<char, 128> kernel{};
    Line at;
    Space space = Space::global;
    AccessKind kind = AccessKind::read;
    Cost cost;
    std::uint64_t repeats = 0;  // requests that were the same as the warp's last one there
    WarpRequest costliest;      // the first such
    std::uint64_t launch = 0;   // in which that was made, counted from 1
};

}  // namespace structlab::trace
