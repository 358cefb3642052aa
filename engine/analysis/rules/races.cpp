// Races between the threads of one launch. All those that share a line or an object are one mistake.
#include "analysis/rules/race_cures.h"

namespace structlab::analysis {
namespace {

using trace::AccessKind;
using trace::Distance;
using trace::Race;

bool are_related(const Race& one, const Race& other) {
    const auto has_line = [&](Line at) { return at == other.earlier.at || at == other.later.at; };
    return one.object == other.object || has_line(one.earlier.at) || has_line(one.later.at);
}

// Takes the first race, and all that hang together with it, out of the list.
Races take_group(Races& rest) {
    Races group{rest.front()};
    rest.erase(rest.begin());
    for (std::size_t next = 0; next < group.size(); ++next) {
        const Race& member = *group[next];
        const auto related =
            std::ranges::stable_partition(rest, [&](const auto& race) { return !are_related(member, *race); });
        group.insert(group.end(), related.begin(), related.end());
        rest.erase(related.begin(), related.end());
    }
    return group;
}

bool has_read(const Timed<Race>& race) {
    return race->earlier.kind == AccessKind::read || race->later.kind == AccessKind::read;
}

bool has_plain_write(const Timed<Race>& race) {
    return race->earlier.kind == AccessKind::write || race->later.kind == AccessKind::write;
}

// The greatest distance decides the cure. A read says more than a second write.
auto rank_of(const Timed<Race>& race) {
    return std::tuple(!race->same_value, race->distance == Distance::blocks, race->distance == Distance::warps,
                      has_read(race), never - race.time);
}

const char* threads_of(Distance distance) {
    if (distance == Distance::lanes) return "Threads of one warp";
    return distance == Distance::warps ? "Threads of one block" : "Threads of different blocks";
}

const char* verb_of(AccessKind kind) {
    if (kind == AccessKind::atomic) return "updates";
    return kind == AccessKind::write ? "writes" : "reads";
}

std::string what_happens(const Words& words, const trace::RacingAccess& writer, const trace::RacingAccess& other) {
    const std::string line = words.mention(writer.at);
    if (writer.at != other.at)
        return fmt::format("{} {} it while {} {} it", line, verb_of(writer.kind), words.mention(other.at),
                           verb_of(other.kind));
    if (writer.kind == other.kind) return fmt::format("at {}, each {} it", line, verb_of(writer.kind));
    return fmt::format("at {}, one {} it while another {} it", line, verb_of(writer.kind), verb_of(other.kind));
}

struct RaceGroup {
    const Races& group;
    const Races& later;  // the launch's races that are in no group yet
    const Timed<Race>& race;

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        const auto& [writer, other] = writer_and_other(*race);
        Diagnosis diagnosis(Pattern::same_value_race, {other.at, race.step, group.front().time});
        diagnosis.cause = writer.at;
        if (race->same_value) return diagnosis;
        const bool only_tests = is_test_before_atomic(*race) && std::ranges::none_of(group, has_plain_write);
        diagnosis.pattern = only_tests                          ? Pattern::test_before_atomic
                            : needs_barrier(facts, group, race) ? Pattern::missing_barrier
                                                                : Pattern::data_race;
        diagnosis.target = {facts.model.object(race->object), race->offset};
        diagnosis.repairs = repairs_of_race(facts, group, race);
        for (const Timed<Race>& each : group) diagnosis.subjects.insert(facts.model.object(each->object));
        // Threads that read a stale count go on to store in the same slot.
        for (const Timed<Race>& each : later) {
            const auto reads_it = [&](const Timed<Race>& another) {
                return another->object == each->object && has_read(another);
            };
            if (has_read(race) && std::ranges::none_of(later, reads_it))
                diagnosis.subjects.insert(facts.model.object(each->object));
        }
        return diagnosis;
    }

    void tell_access(Words& words, const trace::RacingAccess& access, const char* ending) const {
        const char* verb = access.kind == AccessKind::write ? "wrote" : "read";
        using Kind = trace::ThreadMoment::Kind;
        const bool meets_next = &access == &race->earlier && access.by.block == race->later.by.block;
        words.tell({access.kind == AccessKind::read ? Kind::read : Kind::write, access.by, access.at,
                    words.model.object(race->object)->birth->address + race->offset, meets_next},
                   race.step,
                   fmt::format("{} {} in {}{}", access.kind == AccessKind::atomic ? "atomically updated" : verb,
                               words.path, words.thread(race.step, access.by), ending));
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        const auto& [writer, other] = writer_and_other(*race);
        words.path = words.name({words.model.object(race->object), race->offset});
        tell_access(words, race->earlier, ".");
        tell_access(words, race->later, ", and nothing orders the two.");
        if (race->same_value) {
            words.message = fmt::format("Several threads may store the same value in {}, in no order", words.path);
            words.fix = "This does no harm as long as the value is the same. One thread would be enough.";
            return;
        }
        words.label = "threads race here";
        words.message = fmt::format("{} race on {}: {}", threads_of(race->distance), words.path,
                                    what_happens(words, writer, other));
        words.fix = cure_for(words, group, race);
        words.on_hardware = diagnosis.pattern == Pattern::test_before_atomic
                                ? "A real GPU gives no error. It does no harm there if an old value only leads to an "
                                  "atomic operation that changes nothing."
                                : "A real GPU gives no error. The result depends on which thread comes first, so it "
                                  "may be right in one run and wrong in the next.";
        // A given kernel races only if it is launched wrongly.
        if (words.is_given(diagnosis.cause))
            words.tell(words.line_of(words.asked(race.step)), words.asked(race.step), "launched those threads.");
    }
};

}  // namespace

void find_data_races(Inquiry& inquiry) {
    const Races& all = inquiry.model.races;
    for (auto next = all.begin(); next != all.end();) {
        Races rest;
        // Where no line is the user's, the race is in a library's own kernel.
        for (const StepIndex step = next->step; next != all.end() && next->step == step; ++next) {
            if ((*next)->earlier.at && (*next)->later.at) rest.push_back(*next);
        }
        while (!rest.empty()) {
            const Races group = take_group(rest);
            const Timed<Race>& shown = *std::ranges::max_element(group, {}, rank_of);
            if (inquiry.is_first(shown->same_value ? "same value" : "race", writer_and_other(*shown).first.at))
                inquiry.report(RaceGroup{group, rest, shown});
        }
    }
}

}  // namespace structlab::analysis
