// A block barrier that some threads reach, and others pass by without having returned.
#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

// Threads that only end are as good as returned, unless the others needed their share of the work.
bool is_harmless(const Model& model, const Timed<trace::Divergence>& divergence) {
    return divergence->ends_at_once && during(model.faults, divergence.step).empty() &&
           std::ranges::all_of(during(model.races, divergence.step), [](const auto& race) { return race->same_value; });
}

struct SkippedBarrier {
    Timed<trace::Divergence> divergence;
    bool does_no_harm;

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        constexpr trace::Triple first_of_second_warp{32, 0, 0};
        Diagnosis diagnosis(does_no_harm ? Pattern::barrier_skipped_at_end : Pattern::barrier_divergence,
                            symptom_at(divergence, divergence->barrier));
        const bool is_one_warps = divergence->passing.thread == first_of_second_warp;
        diagnosis.repairs =
            either({lift_barrier(facts.source, divergence->barrier),
                    is_one_warps ? narrow_barriers_to_warp(facts.source, divergence->barrier) : Repairs()});
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& /*diagnosis*/) const {
        const StepIndex step = divergence.step;
        words.message = "Only some threads of the block reach this barrier, and the others pass it by";
        words.fix =
            "Every thread of the block must come to the same __syncthreads(), equally often. Move it out of the branch "
            "or the loop, and keep only the work inside. For the threads of one warp, use __syncwarp().";
        words.on_hardware = does_no_harm ? "The others end at once, and a barrier does not wait for threads that have "
                                           "ended. It becomes a mistake as soon as anything follows."
                                         : "On a real GPU this is undefined. It may hang, or let threads through "
                                           "before the others have done their work.";
        const std::string passing = words.thread(step, divergence->passing);
        constexpr auto arrival = trace::ThreadMoment::Kind::arrival;
        if (divergence->branch)
            words.tell({arrival, divergence->passing, divergence->branch}, step,
                       fmt::format("led {} round the barrier.", passing));
        words.tell({arrival, divergence->waiting, divergence->barrier}, step,
                   fmt::format("made {} wait for the whole block.", words.thread(step, divergence->waiting)));
        if (divergence->other_barrier && divergence->other_barrier != divergence->barrier)
            words.tell(divergence->other_barrier, step,
                       fmt::format("is another barrier, at which {} waited instead.", passing));
    }
};

}  // namespace

void find_divergent_barriers(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    for (const auto& divergence : model.divergences) {
        const bool harmless = is_harmless(model, divergence);
        // Once the threads are out of step, every later barrier is the wrong one for some of them.
        if (divergence->barrier &&
            inquiry.is_first("barrier in " + model.steps[divergence.step]->function, {}, harmless ? 1 : 0))
            inquiry.report(SkippedBarrier{divergence, harmless});
    }
}

}  // namespace structlab::analysis
