#include "course/scale.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace structlab::course {
namespace {

std::vector<double> weights_in(const Scale& scale, std::span<const Criterion> criteria) {
    std::vector<double> weights;
    weights.reserve(criteria.size());
    for (const Criterion& criterion : criteria) {
        const auto given = scale.weights.find(criterion.name);
        weights.push_back(given != scale.weights.end() ? given->second : criterion.points);
    }
    return weights;
}

}  // namespace

double Scale::whole_weight(std::span<const Criterion> criteria) const {
    const std::vector<double> each = weights_in(*this, criteria);
    return std::accumulate(each.begin(), each.end(), 0.0);
}

double Scale::worth_of(const Criterion& criterion, std::span<const Criterion> criteria) const {
    const double whole = whole_weight(criteria);
    return whole > 0 ? points * whole_weight({&criterion, 1}) / whole : 0;
}

bool Scale::requires_it(const Criterion& criterion) const { return std::ranges::count(required, criterion.name) > 0; }

Earned Scale::earned_by(std::span<const Criterion> criteria, const Bounds& bounds) const {
    for (const Criterion& criterion : criteria) {
        if (criterion.passed) continue;
        if (!partial_credit) return {0, "This exercise earns its points only if it passes whole."};
        if (requires_it(criterion)) return {0, "This exercise earns points only if “" + criterion.name + "” is met."};
    }
    const std::vector<double> each = weights_in(*this, criteria);
    return {std::round(points * share_of(criteria, bounds, each) * 100) / 100,
            applies(bounds, criteria, each) ? bounds.reason : ""};
}

}  // namespace structlab::course
