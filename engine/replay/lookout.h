// Finds the moments that a wish asks for, as they go by.
#pragma once

#include <algorithm>
#include <functional>

#include "trace/block_record.h"

namespace structlab::replay {

class Lookout {
public:
    explicit Lookout(const std::vector<trace::ThreadMoment>& moments) {
        for (const trace::ThreadMoment& moment : moments) sought_.push_back({{moment}});
    }

    // `sees` completes the sighting and gives true, if its moment is now.
    void look(std::uint32_t barriers, const std::function<bool(trace::Sighting&)>& sees) {
        for (auto each = sought_.begin(); each != sought_.end(); ++each) {
            Sought* before = each != sought_.begin() && (each - 1)->sighting.moment.meets_next ? &*(each - 1) : nullptr;
            if (each->is_found || (before != nullptr && before->barriers != barriers) || !sees(each->sighting))
                continue;
            each->barriers = barriers;
            each->is_found = !each->sighting.moment.meets_next;
            if (before != nullptr) before->is_found = true;
        }
    }

    [[nodiscard]] bool has_found_any() const { return std::ranges::any_of(sought_, &Sought::is_found); }
    [[nodiscard]] bool has_found_all() const { return std::ranges::all_of(sought_, &Sought::is_found); }
    [[nodiscard]] std::vector<trace::Sighting> sightings() const {
        std::vector<trace::Sighting> found;
        for (const Sought& each : sought_) {
            if (each.is_found) found.push_back(each.sighting);
        }
        return found;
    }

private:
    struct Sought {
        trace::Sighting sighting;
        std::optional<std::uint32_t> barriers{};  // when it was last seen
        bool is_found = false;
    };
    std::vector<Sought> sought_;
};

}  // namespace structlab::replay
