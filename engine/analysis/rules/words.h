// The wording of one finding, and the sentences that many findings share. Nothing reads these words back.
#pragma once

#include <fmt/format.h>

#include "analysis/finding.h"
#include "analysis/provenance.h"
#include "base/text.h"

namespace structlab::analysis {

using base::counted;

constexpr const char* advice_on_copying_back =
    "Copy the struct back into a separate staging struct, or copy only its plain members. Then copy the array into the "
    "host's own.";

// Where and when a mistake showed.
struct Symptom {
    Line at;
    StepIndex step = 0;
    Time time = 0;
    const trace::Fault* fault = nullptr;
    const trace::Call* call = nullptr;  // one that failed

    [[nodiscard]] bool is_in_kernel() const { return fault != nullptr && !fault->by_host; }
};

template <class Event>
Symptom symptom_at(const Timed<Event>& when, Line at) {
    return {at, when.step, when.time};
}
Symptom symptom_of(const Facts& facts, const Timed<trace::Fault>& fault);
Symptom symptom_of(const Facts& facts, const Timed<trace::Call>& failed);

// "read through it", for Words::tell_outcome.
std::string use_of_pointer(const Symptom& symptom);

class Words : public Facts {
public:
    explicit Words(const Facts& facts) : Facts(facts) {}

    std::string message;
    std::string path;
    std::string fix;
    std::string on_hardware;
    std::string label;  // in the picture
    std::vector<Beat> story;

    // Adds "Line 12 <predicate>" to the story.
    void tell(Line at, StepIndex step, const std::string& predicate);
    void tell(const Symptom& symptom, const std::string& predicate);
    void tell(const trace::ThreadMoment& moment, StepIndex step, const std::string& predicate);
    void tell_allocation(const Object& object);
    // The first and the last links, and those that moved the pointer or crossed between host and device. `what` is
    // "the address of ...". With `left_behind`, the copy to the device is said to have left the pointer's target.
    void tell_history(const History& history, const std::string& what, bool left_behind = false);
    // The end of a story, for a fault or a failed call: who did it, and what the program is told. `deed` has no stop.
    void tell_outcome(const Symptom& symptom, const std::string& deed);

    // "line 12", for the middle of a sentence.
    [[nodiscard]] std::string mention(Line at) const { return "l" + source.label(at).substr(1); }
    // "The kernel", "The host", or the runtime function.
    [[nodiscard]] std::string actor(const Symptom& symptom) const;
    // "the thread with threadIdx (x 1, y 2) and blockIdx 4", in the dimensions of the launch that ran at the step.
    [[nodiscard]] std::string thread(StepIndex step, const trace::Thread& thread) const;
    // "host array", "device struct", "managed memory".
    [[nodiscard]] std::string kind_of(const Object& object) const;
    // The target as the pointer's type sees it: `stops[2]` for a Stop*, and `stops[2].minutes` for an int*.
    [[nodiscard]] std::string pointee_name(Place pointer, Place target) const;
    // The order in which to copy a struct whose member leads to `pointee`, level by level.
    [[nodiscard]] std::string deep_copy_order(const trace::Type& record, const trace::Field& member) const;
};

}  // namespace structlab::analysis
