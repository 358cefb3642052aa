// What mends a group of races that are one mistake.
#pragma once

#include "analysis/rules/rule.h"

namespace structlab::analysis {

using Races = std::vector<Timed<trace::Race>>;

// A plain read that comes before an atomic operation on the same place, as a test of whether that is needed.
bool is_test_before_atomic(const trace::Race& race);

// `shown` is one of the group at its greatest distance. The group has the harmless races of the same lines too.
std::string cure_for(const Words& words, const Races& group, const Timed<trace::Race>& shown);
bool needs_barrier(const Facts& facts, const Races& group, const Timed<trace::Race>& shown);
Repairs repairs_of_race(const Facts& facts, const Races& group, const Timed<trace::Race>& shown);

// The access that writes, and the other; of two that write, the later one first.
inline std::pair<const trace::RacingAccess&, const trace::RacingAccess&> writer_and_other(const trace::Race& race) {
    using trace::AccessKind;
    const bool is_later = race.later.kind == AccessKind::write || race.earlier.kind == AccessKind::read ||
                          race.later.kind == race.earlier.kind;
    return {is_later ? race.later : race.earlier, is_later ? race.earlier : race.later};
}

}  // namespace structlab::analysis
