// What an assignment gives for an exercise, and so what a verdict earns in it. `check` and `grade` both go by this.
#pragma once

#include <map>

#include "course/verdict.h"

namespace structlab::course {

struct Earned {
    double points = 0;       // to the hundredth
    std::string adjustment;  // a sentence on why they are not the criteria's sum, if they are not
};

struct Scale {
    double points = 0;
    std::map<std::string, double> weights;  // by criterion, in place of its own points
    std::vector<std::string> required;      // criteria without which it earns nothing
    bool partial_credit = true;

    [[nodiscard]] double whole_weight(std::span<const Criterion> criteria) const;
    // Its part of the points, among those criteria.
    [[nodiscard]] double worth_of(const Criterion& criterion, std::span<const Criterion> criteria) const;
    [[nodiscard]] bool requires_it(const Criterion& criterion) const;
    // For an answer that ran.
    [[nodiscard]] Earned earned_by(std::span<const Criterion> criteria, const Bounds& bounds) const;
};

}  // namespace structlab::course
