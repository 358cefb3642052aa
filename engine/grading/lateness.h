// Whether work was late, and what that costs. Where a fact is lacking, the student pays the least that they could owe.
#pragma once

#include "grading/calendar.h"
#include "grading/shelf.h"

namespace structlab::grading {

// Each percentage is of the points that were earned.
struct LatePolicy {
    std::optional<Seconds> due;
    double percent = 0;          // once
    double percent_per_day = 0;  // for each day that has begun
    double most_percent = 100;
    Seconds grace = 0;

    [[nodiscard]] bool charges() const { return percent > 0 || percent_per_day > 0; }
    // A sentence for students; empty if lateness is free.
    [[nodiscard]] std::string in_words() const;
};

// What is known of when one student handed in.
struct Timing {
    bool is_marked_late = false;     // by Canvas, which does not say by how much
    std::optional<Seconds> late_by;  // by Moodle's own due date; 0 if it was on time
    std::optional<Seconds> handed_in;
    std::optional<Seconds> platform_due;  // their own date or extension in Moodle
    std::optional<Seconds> extension;
    std::optional<double> days_late;  // the instructor's word, which settles it
};

struct Lateness {
    bool is_late = false;
    std::optional<Seconds> by;
    double percent = 0;
    std::string doubt;  // what a person should look up, if anything

    // Such as "2 days 3 hours late"; empty if it was not.
    [[nodiscard]] std::string in_words() const;
};

STRUCTLAB_PACKED_AND_KEPT(Timing, is_marked_late, late_by, handed_in, platform_due, extension, days_late)
STRUCTLAB_PACKED_AND_KEPT(Lateness, is_late, by, percent, doubt)

// Nothing if no fact tells.
std::optional<Lateness> lateness_of(const LatePolicy& policy, const Timing& timing);

}  // namespace structlab::grading
