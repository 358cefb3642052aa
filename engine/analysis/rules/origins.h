// Where a pointer came from: the places that held it, back to the one where it was first stored.
#pragma once

#include "analysis/rules/rule.h"

namespace structlab::analysis {

struct Link {
    Place place;
    const Write* write = nullptr;  // null if nothing ever wrote the place
    Line at;
    StepIndex step = 0;

    [[nodiscard]] bool is(trace::Writer writer) const { return write != nullptr && (*write)->writer == writer; }
};

// Oldest first; the last link is the place asked about.
using History = std::vector<Link>;
History history_of(const Inquiry& inquiry, Place pointer, Time time);
// What the link's write left in the pointer.
std::uint64_t value_of(const Model& model, const Link& link);
// The target as the pointer's type sees it: `stops[2]` for a Stop*, and `stops[2].minutes` for an int*.
std::string pointee_name(const Model& model, Place pointer, Place target);

// The pointer, in an argument or in memory, that a kernel's bad access went through.
Place pointer_behind(const Inquiry& inquiry, const Timed<trace::Fault>& fault);
// The host's pointer that a line used to reach the address, or the same object.
Place host_pointer_behind(const Inquiry& inquiry, std::uint64_t address, Line at, Time time);

// The link at which the pointer first came within a kernel's reach, or null.
const Link* crossing_to_device(const History& history);
// The first and the last links, and those that moved the pointer or crossed between host and device.
// `what` is "the address of ...".
void tell_history(const Inquiry& inquiry, Finding& finding, const History& history, const std::string& what);

}  // namespace structlab::analysis
