// What the text and the numbers say about how a size in bytes was worked out.
#pragma once

#include "analysis/rules/rule.h"

namespace structlab::analysis {

struct SizeSlip {
    std::string code;
    std::string lesson;
    Line at;  // where the size was computed
    StepIndex step = 0;
    std::string remark;  // a predicate for the story
    std::string fix;
};

// `size` was used at this step for memory that holds `element`s. Gives the slip that the evidence shows: the size of
// a pointer, or of another type, in place of the element's. With `wanted`, the number of elements that were meant,
// also a count that was given for bytes.
std::optional<SizeSlip> find_size_slip(const Inquiry& inquiry, StepIndex step, std::uint64_t size, TypeId element,
                                       std::uint64_t wanted = 0);

void blame(const Inquiry& inquiry, Finding& finding, const SizeSlip& slip);

// Whether the allocation's own size is at fault, given that `needed` bytes of it were used. If so, makes it the cause.
bool blame_allocation(const Inquiry& inquiry, Finding& finding, const Object& object, std::uint64_t needed);

}  // namespace structlab::analysis
