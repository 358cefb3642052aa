// The values in a block's areas at one step. Moving it costs as much as the writes in between.
#pragma once

#include "analysis/inside/block.h"

namespace structlab::analysis {

class BlockMemory {
public:
    // Before the first step.
    explicit BlockMemory(const Block& block);

    void go_to(BlockStep step);
    // Up to eight bytes.
    [[nodiscard]] Value read(Place place, std::uint64_t count) const;

private:
    struct Page {
        std::array<std::uint8_t, trace::page_bytes> bytes{};
        std::array<std::uint8_t, trace::page_bytes / 8> unset{};
    };
    // What a lane's write replaced, eight bytes at a time.
    struct Undo {
        std::uint64_t bits = 0;
        std::uint32_t access = 0;
        std::uint32_t page = 0;
        std::uint16_t offset = 0;
        std::uint8_t count = 0;
        std::uint8_t unset = 0;
    };

    [[nodiscard]] std::optional<std::uint32_t> page_of(Place place) const;
    // Exchanges the bytes, and their state, with those in memory.
    void swap(Undo& change);
    void apply(std::uint32_t index);

    const Block& block_;
    std::vector<Page> pages_;
    std::vector<Undo> undos_;
    std::uint32_t applied_ = 0;  // accesses
};

}  // namespace structlab::analysis
