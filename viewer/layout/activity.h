// What one step did to memory, as far as a picture shows it.
#pragma once

#include <map>

#include "analysis/finding.h"

namespace structlab::viewer {

struct Copy {
    analysis::Place from;  // none where the source is not an object, such as a temporary
    analysis::Place to;
    std::uint64_t size = 0;
};

// What a kernel did to one object.
struct Touched {
    std::vector<const trace::Footprint*> footprints;
    bool was_read = false;
    bool was_written = false;

    [[nodiscard]] bool surely_reached(std::uint64_t offset, std::uint64_t size) const {
        return std::ranges::any_of(footprints,
                                   [&](const trace::Footprint* bytes) { return bytes->overlaps(offset, size); });
    }
};

struct Activity {
    std::vector<Copy> copies;
    std::map<const analysis::Object*, Touched> touched;
    std::map<const analysis::Object*, const analysis::Finding*> unreleased;  // leaked or never freed, by this step
};

Activity activity_at(const analysis::Analysis& run, trace::StepIndex step);

struct Touching : analysis::Place {
    bool is_all = false;  // the object as a whole, and no one byte of it
};
// What the step's first events made, ended, wrote, read or copied from, in their order.
std::vector<Touching> places_touched(const analysis::Model& model, trace::StepIndex step);

// The pointers that the faulting thread went through, from the kernel's argument on. Empty if there was no such thread.
std::vector<analysis::Place> walk_of(const analysis::Model& model, const analysis::Finding& finding);

struct DeviceStatus {
    std::string text;  // empty while the device is idle
    bool is_trouble = false;
};
DeviceStatus device_status(const analysis::Model& model, trace::StepIndex step);

bool was_changed(analysis::Place place, std::uint64_t size, trace::StepIndex step);
// Whether the last copy into the object stopped before the end of these bytes, though its source went on.
bool was_left_out(const analysis::Model& model, analysis::Place place, std::uint64_t size, analysis::Time time);

}  // namespace structlab::viewer
