// A copy whose range does not fit an object, whether the runtime refused it or carried it out.
#pragma once

#include "analysis/rules/rule.h"

namespace structlab::analysis {

struct CopySide {
    Place place;
    std::uint64_t size = 0;
    bool is_target = false;
    [[nodiscard]] bool overruns() const {
        return place && (place.offset > place.object->size() || size > place.object->size() - place.offset);
    }
};

// Fills in the finding, whose symptom and step are set. `side` is the one that does not fit.
void explain_copy_overrun(const Inquiry& inquiry, Finding& finding, const CopySide& side, const CopySide& other);

}  // namespace structlab::analysis
