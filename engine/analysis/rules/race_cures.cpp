#include "analysis/rules/race_cures.h"

namespace structlab::analysis {
namespace {

using trace::AccessKind;
using trace::Distance;
using trace::Race;
using trace::RacingAccess;
using trace::Sequence;

bool has_kinds(const Race& race, AccessKind one, AccessKind other) {
    return (race.earlier.kind == one && race.later.kind == other) ||
           (race.earlier.kind == other && race.later.kind == one);
}

// The two accesses in the order in which a thread comes to them. A warp's lanes run here in step, so theirs is the
// run's.
std::pair<RacingAccess, RacingAccess> in_program_order(const Race& race) {
    bool is_earlier_first = race.sequence == Sequence::unknown ? race.earlier.at <= race.later.at
                                                               : race.sequence == Sequence::earlier_first;
    if (race.distance == Distance::lanes) is_earlier_first = true;
    return is_earlier_first ? std::pair(race.earlier, race.later) : std::pair(race.later, race.earlier);
}

bool reads_first(const Race& race) { return in_program_order(race).first.kind == AccessKind::read; }

class Cure {
public:
    Cure(const Facts& facts, const Races& group, const Timed<Race>& shown)
        : words_(facts),
          group_(group),
          race_(*shown),
          step_(shown.step),
          object_(*facts.model.object(race_.object)),
          writer_(writer_and_other(race_).first),
          other_(writer_and_other(race_).second) {}

    [[nodiscard]] std::string text() const {
        if (has_kinds(race_, AccessKind::atomic, AccessKind::atomic))
            return "An atomic operation with block scope, such as atomicAdd_block, is atomic only within its block. "
                   "Use the plain one here.";
        if (is_update()) return for_update();
        std::string cure = race_.distance == Distance::blocks ? between_blocks() : within_block();
        const std::string other_cure = if_meant_otherwise();
        if (other_cure.empty()) return cure;
        cure.front() = static_cast<char>(std::tolower(cure.front()));
        return other_cure + " If not: " + cure;
    }

    [[nodiscard]] bool is_barrier() const {
        return !is_update() && race_.distance != Distance::blocks && !has_collision();
    }

    [[nodiscard]] Repairs repairs() const {
        if (is_update()) return may_lack_block_index() ? Repairs() : make_atomic(words_.source, writer_.at);
        if (!is_barrier()) return {};
        std::vector<Repairs> parts;
        for (const Race* race : races_that_need_barriers()) {
            const auto [first, second] = in_program_order(*race);
            if (needs_split(*race))
                return split_with_barrier(words_.source, first.at,
                                          words_.model.type(path_of(words_.model, {&object_, race_.offset}).type).name,
                                          barrier());
            parts.push_back(add_barrier(words_.source, first.at, second.at, barrier()));
        }
        return at_once(parts);
    }

private:
    template <class Test>
    [[nodiscard]] bool any(Test test) const {
        return std::ranges::any_of(
            group_, [&](const Timed<Race>& race) { return race->object == race_.object && test(*race); });
    }

    [[nodiscard]] std::string if_meant_otherwise() const {
        if (race_.signalled_at)
            return fmt::format(
                "If {} signals that the data is ready, put __threadfence() before it: without one, the flag may be "
                "seen first.",
                words_.mention(race_.signalled_at));
        const auto reads_back = [](const Race& race) {
            return race.distance != Distance::blocks && has_kinds(race, AccessKind::atomic, AccessKind::read) &&
                   !reads_first(race);
        };
        if (!has_kinds(race_, AccessKind::atomic, AccessKind::read) || !any(reads_back)) return "";
        return fmt::format("If {} wants what this thread's own atomic operation found, use the value that it returns.",
                           words_.mention(other_.at));
    }

    // Several threads read one place and then write it.
    [[nodiscard]] bool is_update() const {
        const auto is_read_then_write = [&](const Race& race) {
            return has_kinds(race, AccessKind::read, AccessKind::write) &&
                   writer_and_other(race).first.at == writer_.at &&
                   (reads_first(race) || race.earlier.at == race.later.at);
        };
        const auto collides = [&](const Race& race) {
            return has_kinds(race, AccessKind::write, AccessKind::write) && race.earlier.at == writer_.at &&
                   race.later.at == writer_.at;
        };
        const auto is_one_place = [&](const auto& touch) {
            return touch->object == race_.object && touch->is_write && touch->at == writer_.at &&
                   touch->high - touch->low <= sizeof(double);
        };
        const bool has_one_cell = race_.distance == Distance::blocks &&
                                  std::ranges::any_of(during(words_.model.touches, step_), is_one_place);
        return writer_.kind == AccessKind::write && any(is_read_then_write) && (any(collides) || has_one_cell);
    }

    // Blocks that differ in nothing but their blockIdx reached one element of an array.
    [[nodiscard]] bool may_lack_block_index() const {
        const auto is_wide = [&](const auto& touch) {
            return touch->object == race_.object && touch->at == writer_.at &&
                   touch->high - touch->low > sizeof(double);
        };
        const auto collides_in_block = [](const Race& race) {
            return race.distance != Distance::blocks && has_kinds(race, AccessKind::write, AccessKind::write);
        };
        return race_.distance == Distance::blocks && writer_.by.thread == other_.by.thread && !any(collides_in_block) &&
               std::ranges::any_of(during(words_.model.touches, step_), is_wide);
    }

    [[nodiscard]] std::string for_update() const {
        return fmt::format(
            "Make the update at {} one atomic operation, such as atomicAdd or atomicMax: between a plain read and its "
            "write, other threads' updates are lost.{}",
            words_.mention(writer_.at),
            may_lack_block_index()
                ? " If each thread was meant to have an element of its own, the index needs blockIdx."
                : "");
    }

    [[nodiscard]] std::string for_collision() const {
        const bool is_one_value =
            object_.storage() == Storage::shared && words_.model.type(object_.element).kind != trace::TypeKind::array;
        if (is_one_value)
            return fmt::format(
                "The whole block has one {}. Make it an ordinary local variable, or let one thread write it and put "
                "__syncthreads() after that.",
                object_.handle);
        return fmt::format(
            "Give each thread a place of its own: check the index{}. If they are meant to combine their values, use an "
            "atomic operation.",
            may_lack_block_index() ? ", which needs blockIdx" : "");
    }

    [[nodiscard]] std::string between_blocks() const {
        const auto [first, second] = in_program_order(race_);
        if (has_kinds(race_, AccessKind::write, AccessKind::write)) return for_collision();
        if (has_kinds(race_, AccessKind::write, AccessKind::atomic) && first.kind == AccessKind::write)
            return fmt::format(
                "Blocks run in any order, so {} may come after another block's update. Set it before the launch, with "
                "cudaMemset or a launch of its own.",
                words_.mention(first.at));
        if (is_test_before_atomic(race_))
            return fmt::format(
                "The plain read at {} may be out of date at once. Leave it out, and use the value that the atomic "
                "operation returns.",
                words_.mention(first.at));
        if (reads_first(race_))
            return fmt::format(
                "Write the results to a second buffer, and swap the two between launches: no barrier can keep another "
                "block from writing before {} has read.",
                words_.mention(first.at));
        return fmt::format(
            "No barrier makes one block wait for another. End the kernel after {}, and move {} into a second launch.",
            words_.mention(first.at), words_.mention(second.at));
    }

    [[nodiscard]] std::string barrier() const {
        return race_.distance == Distance::lanes ? "__syncwarp()" : "__syncthreads()";
    }

    // One statement reads what it then writes in another thread, and not only in the loop's next round.
    static bool needs_split(const Race& race) {
        const auto [first, second] = in_program_order(race);
        return first.at == second.at && first.kind == AccessKind::read &&
               (race.distance == Distance::lanes || !race.repeats);
    }

    [[nodiscard]] std::string barrier_for(const Race& race) const {
        const std::string barrier = this->barrier();
        const auto [first, second] = in_program_order(race);
        const std::string after = words_.mention(first.at);
        if (first.at < second.at)
            return fmt::format("put {} between {} and {}", barrier, after, words_.mention(second.at));
        if (second.at < first.at)
            return fmt::format("put {} after {}, before any thread comes to {}", barrier, after,
                               words_.mention(second.at));
        if (!needs_split(race)) return fmt::format("put {} inside the loop, after {}", barrier, after);
        return fmt::format("split {}: read into a local variable, then {}, then write", after, barrier);
    }

    // No barrier can come between stores that are made together, or only once.
    [[nodiscard]] bool has_collision() const {
        return any([](const Race& race) {
            return has_kinds(race, AccessKind::write, AccessKind::write) && race.earlier.at == race.later.at &&
                   !race.same_value && (race.in_one_store || !race.repeats);
        });
    }

    // Lanes show the true order of the lines, so their races go first. One barrier follows the last of the writes, and
    // another the last of the reads.
    [[nodiscard]] std::vector<const Race*> races_that_need_barriers() const {
        const bool has_lanes = std::ranges::any_of(
            group_, [](const auto& race) { return !race->same_value && race->distance == Distance::lanes; });
        std::vector<const Race*> last(2);
        for (const Timed<Race>& race : group_) {
            if (race->same_value || (has_lanes && race->distance != Distance::lanes)) continue;
            const Race*& kept = last[reads_first(*race) ? 1 : 0];
            if (kept == nullptr || in_program_order(*kept).first.at < in_program_order(*race).first.at)
                kept = race.event;
        }
        std::erase(last, nullptr);
        return last;
    }

    [[nodiscard]] std::string within_block() const {
        if (has_collision()) return for_collision();
        const std::vector<const Race*> last = races_that_need_barriers();
        const bool is_one_warp = race_.distance == Distance::lanes;
        std::string steps;
        for (const Race* race : last) steps += (steps.empty() ? "" : ", and ") + barrier_for(*race);
        steps.front() = static_cast<char>(std::toupper(steps.front()));
        steps += is_one_warp ? ". The threads of a warp need not run in step, so each exchange between them needs one."
                             : ". Every thread of the block must reach it, so keep it out of any branch.";
        if (object_.storage() != Storage::shared && reads_first(*last.back()))
            steps += " With more than one block, write to a second buffer instead.";
        return steps;
    }

    Words words_;
    const Races& group_;
    const Race& race_;
    StepIndex step_;
    const Object& object_;
    const RacingAccess& writer_;
    const RacingAccess& other_;
};

}  // namespace

bool is_test_before_atomic(const Race& race) {
    return has_kinds(race, AccessKind::read, AccessKind::atomic) && reads_first(race) &&
           race.distance == Distance::blocks;
}

std::string cure_for(const Words& words, const Races& group, const Timed<Race>& shown) {
    return Cure(words, group, shown).text();
}

bool needs_barrier(const Facts& facts, const Races& group, const Timed<Race>& shown) {
    return Cure(facts, group, shown).is_barrier();
}

Repairs repairs_of_race(const Facts& facts, const Races& group, const Timed<Race>& shown) {
    return Cure(facts, group, shown).repairs();
}

}  // namespace structlab::analysis
