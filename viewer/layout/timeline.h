// A run's steps along a line. A loop's later rounds share a short stretch of it, and the host's statements give way to
// CUDA's calls, so that those can be seen and reached however long the run is.
#pragma once

#include <optional>

#include "analysis/finding.h"
#include "viewer/layout/scene.h"

namespace structlab::viewer {

class Timeline {
public:
    // Steps that all do again what an earlier one did. No finding shows in one.
    struct Loop {
        trace::StepIndex first = 0;
        trace::StepIndex last = 0;
        std::size_t calls = 0;
    };

    explicit Timeline(const analysis::Analysis& run);

    // From 0 to 1.
    [[nodiscard]] float place_of(trace::StepIndex step) const { return places_[step]; }
    [[nodiscard]] trace::StepIndex step_nearest(float place) const;
    [[nodiscard]] const Loop* loop_at(trace::StepIndex step) const;
    // A call to the runtime, or work that one asked for. The step itself if there is no other that way.
    [[nodiscard]] trace::StepIndex next_call(trace::StepIndex step, bool forwards) const;
    // The nearest step that way which is in no loop.
    [[nodiscard]] trace::StepIndex past_loop(trace::StepIndex step, bool forwards) const;

    // The line runs along the top of the rectangle, from edge to edge, with the labels below it.
    [[nodiscard]] Scene draw(const Rect& rect, std::optional<trace::StepIndex> current) const;
    // A line for each call, kernel, finding and loop.
    [[nodiscard]] std::string in_words(trace::StepIndex current) const;

    static constexpr float height = 40;
    static constexpr float line_y = 11;

private:
    friend class TimelinePainter;

    void find_loops();
    void place_steps();

    const analysis::Analysis* run_;
    std::vector<Loop> loops_;
    std::vector<trace::StepIndex> calls_;  // with the kernels
    std::vector<trace::StepIndex> kernels_;
    std::vector<trace::StepIndex> statements_;  // outside loops
    std::vector<float> places_;
};

}  // namespace structlab::viewer
