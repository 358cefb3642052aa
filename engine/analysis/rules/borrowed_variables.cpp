// A pointer to a thread's local variable, or a block's shared one, that is used by another or after its end.
#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

struct BorrowedVariable {
    Timed<trace::Fault> fault;
    const Object* variable;

    [[nodiscard]] bool has_ended() const { return fault->kind == trace::FaultKind::ended_variable; }

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        Diagnosis diagnosis(has_ended() ? Pattern::use_after_scope : Pattern::foreign_pointer,
                            symptom_of(facts, fault));
        if (!fault->walk.empty()) diagnosis.pointer = facts.model.place_at(fault->walk.front().holder, fault.time);
        diagnosis.subjects = {variable};
        if (variable != nullptr && variable->birth->at) diagnosis.cause = variable->birth->at;
        if (fault->computed_at) diagnosis.cause = fault->computed_at;
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        const bool is_shared_memory = variable != nullptr && variable->storage() == Storage::shared;
        const char* what = is_shared_memory ? "another block's shared variable" : "another thread's local variable";
        if (has_ended())
            what = is_shared_memory ? "a shared variable of a block that has finished"
                                    : "a local variable of a function that has returned";
        words.path = variable != nullptr ? variable->handle : "";
        words.label = has_ended() ? "its variable has ended" : "not this one's to follow";
        words.message = fmt::format("The kernel followed {} to {}{}",
                                    diagnosis.pointer ? words.name(diagnosis.pointer) : "a pointer",
                                    variable != nullptr ? variable->handle + ", " : "", what);
        words.fix = is_shared_memory
                        ? "Shared memory belongs to one block, and ends with it. Copy the values to global memory for "
                          "other blocks and launches."
                        : "A local variable belongs to one thread, and ends with its function. Hand over the values "
                          "and not their address, or keep them in the caller's variable or in shared or global memory.";
        words.on_hardware =
            fmt::format("A real GPU usually gives no error: the address leads into the memory of the {} that uses it.",
                        is_shared_memory ? "block" : "thread");
        if (variable != nullptr) words.tell_allocation(*variable);
        if (fault->computed_at)
            words.tell(fault->computed_at, fault.step,
                       has_ended() ? "stored its address in memory that outlasts it."
                                   : fmt::format("stored its address, in {}.", words.thread(fault.step, fault->owner)));
        words.tell(diagnosis.symptom, fmt::format("{} through that address, in {}.", fault->is_write ? "wrote" : "read",
                                                  words.thread(fault.step, {fault->block, fault->thread})));
    }
};

}  // namespace

void find_borrowed_variables(Inquiry& inquiry) {
    for (const auto& fault : inquiry.model.faults) {
        const bool is_borrowed =
            fault->kind == trace::FaultKind::ended_variable || fault->kind == trace::FaultKind::others_variable;
        if (is_borrowed && fault->at && inquiry.is_first("borrowed", fault->at))
            inquiry.report(BorrowedVariable{fault, inquiry.model.object(fault->object)});
    }
}

}  // namespace structlab::analysis
