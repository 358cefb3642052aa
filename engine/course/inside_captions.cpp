#include "course/inside_captions.h"

#include <algorithm>

#include "analysis/inside/launches.h"
#include "analysis/steps.h"
#include "course/insides.h"

namespace structlab::course {
namespace {

std::optional<trace::StepIndex> step_of_caption(const analysis::Model& model, const Caption& caption) {
    std::size_t seen = 0;
    for (trace::StepIndex step = 0; step < model.steps.size(); ++step) {
        if (analysis::step_label(model, step) == caption.step && ++seen == caption.nth) return step;
    }
    return std::nullopt;
}

std::optional<InsideCaption> placed_inside(const analysis::Analysis& run, const Caption& caption) {
    const std::optional<trace::StepIndex> step = step_of_caption(run.model, caption);
    const std::optional<analysis::NumberedLaunch> launch = step ? launch_of(run.model, *step) : std::nullopt;
    if (!step || !launch || caption.thread >= trace::count_of((*launch)->block)) return std::nullopt;
    const analysis::Block block(record_of(run, {.launch = launch->number}), (*launch)->block);
    for (const analysis::FinishedLine& line : finished_lines(block, caption.thread)) {
        if (run.source.line(line.at).find(caption.after) == std::string_view::npos) continue;
        const analysis::ThreadValues values(block, caption.thread, line.step);
        analysis::StackFrame frame = values.stack[values.stack.size() - line.depth];
        std::erase_if(frame.locals, [&](std::uint32_t local) { return block.record->locals[local].is_parameter; });
        return InsideCaption{*step, launch->number, caption.thread, line, caption.text, values.locals_in(frame)};
    }
    return std::nullopt;
}

}  // namespace

std::vector<InsideCaption> captions_inside(const Lesson& lesson, const analysis::Analysis& run, bool fixed) {
    std::vector<InsideCaption> placed;
    if (!run.trace.journal || run.model.gpu != nullptr) return placed;
    for (const Caption& caption : lesson.captions) {
        if (caption.in_fixed != fixed || caption.after.empty()) continue;
        if (std::optional<InsideCaption> one = placed_inside(run, caption)) placed.push_back(std::move(*one));
    }
    return placed;
}

}  // namespace structlab::course
