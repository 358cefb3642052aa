// Where the data of a run came from, and where it went. One pass over the trace gives every byte the store that first
// made it, and carries that along with each copy, whatever its type and however large its object.
#pragma once

#include <functional>
#include <span>

#include "analysis/finding.h"
#include "course/results.h"

namespace structlab::judge {

struct Origin {
    enum class Kind : std::uint8_t {
        unwritten,
        given,  // a line of the driver's, or of another given file's
        host,   // a line of the student's
        kernel
    };
    Kind kind = Kind::unwritten;
    trace::Line at;
    analysis::Time time = 0;
    bool was_on_device = false;
};

// A value that the student's host code stored. The trace does not say what from.
struct Assigned {
    double value = 0;
    trace::Line at;
    bool is_a_kernels = false;  // one had stored such a value before
};

// Of data that kernels did not make. Addresses and zeros are left out.
struct Intake {
    double given = 0;  // how many values are a given file's, by copies alone
    std::vector<Assigned> assigned;
    double unrecorded = 0;  // how many more were assigned, past the bytes that the trace keeps
};

struct Stored {
    double value = 0;
    analysis::Place place;
    trace::Line at;
};

struct Delivery {
    analysis::Place place;  // none if the result was not in memory that the trace follows
    Origin origin;
    analysis::Time time = 0;  // of the write that put it there
};

struct Flow {
    std::vector<Delivery> deliveries;  // one for each result
    Intake reached;                    // all that was in the objects that kernels read from
    Intake read;                       // just what they read
    std::vector<double> given_values;
    std::vector<Stored> stored;  // by kernels
    std::vector<double> totals;  // of what one launch stored in one object, and in each member of its elements
    bool has_unrecorded_stores = false;
    bool has_kernel_read = false;
    bool has_kernel_stored = false;
    bool has_lost_sight = false;  // data went where the trace does not follow
    analysis::Time first_fetch = analysis::never;
    analysis::Time last_kernel = 0;
};

// One value for all the types that could hold a number.
double canonical(double value);

// Bytes of no type are read as whichever type gives a value that `is_familiar`.
Flow flow_of(const analysis::Analysis& run, std::span<const course::Result> results,
             const std::function<bool(double)>& is_familiar);

}  // namespace structlab::judge
