// A block's record while it is being made.
#pragma once

#include <unordered_map>

#include "trace/block_record.h"

namespace structlab::replay {

struct Draft : trace::BlockRecord {
    // Bytes that are the same are kept once.
    trace::DataIndex keep(std::span<const std::byte> bytes) {
        const auto [entry, is_new] =
            known_.try_emplace(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()), data.size());
        if (is_new) data.insert(data.end(), entry->first.begin(), entry->first.end());
        return entry->second;
    }
    // What happens between steps counts towards the one before.
    [[nodiscard]] std::uint32_t latest_step() const { return std::max<std::size_t>(steps.size(), 1) - 1; }
    [[nodiscard]] std::uint64_t bytes() const {
        return data.size() + std::span(steps).size_bytes() + std::span(assignments).size_bytes() +
               std::span(accesses).size_bytes() + std::span(activations).size_bytes();
    }

    // Begins the next stretch, and gives this one. The description of the code stays.
    trace::BlockRecord turn_over() {
        trace::BlockRecord done = std::move(static_cast<trace::BlockRecord&>(*this));
        static_cast<trace::BlockRecord&>(*this) = {.launch = done.launch,
                                                   .block = done.block,
                                                   .first_step = done.first_step + done.steps.size(),
                                                   .scopes = done.scopes,
                                                   .locals = done.locals,
                                                   .activations = {{}}};
        known_.clear();
        return done;
    }

private:
    std::unordered_map<std::string, trace::DataIndex> known_;
};

}  // namespace structlab::replay
