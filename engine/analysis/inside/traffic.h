// What each line's requests to memory cost, and why.
#pragma once

#include <span>

#include "analysis/model.h"
#include "trace/traffic.h"

namespace structlab::analysis {

struct LineTraffic {
    std::string kernel;
    Line at;
    trace::Space space = trace::Space::global;
    bool is_write = false;  // an atomic operation is one
    trace::Cost cost;
    std::vector<std::string> reasons;  // one for each array, as `requests_in_words` gives it
    std::string when_optimised;        // what an optimised build may do otherwise, if anything shows
};

// In the order of the kernels' first requests, and then of the lines.
std::vector<LineTraffic> traffic_by_line(const Model& model, std::span<const trace::Traffic> instructions);

// "reads .x of each 32-byte Body in *bodies: 12% of what is fetched is used". The requests are of one kind and reach
// one object, if any is known, and `cost` is that of all that they stand for.
std::string requests_in_words(const Model& model, const Object* object, trace::Space space, trace::AccessKind kind,
                              std::span<const trace::WarpRequest> requests, const trace::Cost& cost);

// Of a file that the runtime wrote. Those that name no line of the run are left out.
std::vector<trace::Traffic> traffic_in(std::string_view bytes, const trace::Trace& run);

// Global memory, unless it is known to be another.
trace::Space space_at(Place place);
const char* name_of(trace::Space space);

}  // namespace structlab::analysis
