#include "analysis/inside/launches.h"

#include <fmt/format.h>

#include "analysis/rows.h"
#include "base/error.h"

namespace structlab::analysis {
namespace {

std::string extent_in_words(const trace::Triple& size) {
    if (size[2] > 1) return fmt::format("({}, {}, {})", size[0], size[1], size[2]);
    return size[1] > 1 ? fmt::format("({}, {})", size[0], size[1]) : std::to_string(size[0]);
}

}  // namespace

std::string NumberedLaunch::spelled() const {
    return fmt::format("{}<<<{}, {}>>>", launch->kernel, extent_in_words(launch->grid), extent_in_words(launch->block));
}

std::optional<NumberedLaunch> launch_numbered(const Model& model, std::uint64_t number) {
    if (number == 0 || number > model.launches.size()) return std::nullopt;
    const Timed<trace::Launch>& launch = model.launches[number - 1];
    NumberedLaunch found{number, launch.event, launch.step, std::nullopt};
    for (StepIndex step = launch.step; step < model.steps.size() && !found.work; ++step) {
        if (model.steps[step]->kind == trace::StepKind::kernel && model.steps[step]->issued == launch.step)
            found.work = step;
    }
    return found;
}

std::optional<NumberedLaunch> launch_of(const Model& model, StepIndex step) {
    const bool is_work = model.steps[step]->kind == trace::StepKind::kernel;
    const auto launches = during(model.launches, is_work ? model.steps[step]->issued : step);
    if (launches.empty()) return std::nullopt;
    return launch_numbered(model, launches.begin() - model.launches.begin() + 1);
}

NumberedLaunch launch_that_ran(const Model& model, std::uint64_t number) {
    const std::optional<NumberedLaunch> found = launch_numbered(model, number);
    const bool is_cut = model.detail_ends != never;
    if (!found && model.launches.empty() && !is_cut) throw base::Error("this run launched no kernel");
    if (found && found->work) return *found;
    if (const trace::Call* call = found ? model.steps[found->call].call : nullptr; call != nullptr && call->failed())
        throw base::Error(fmt::format("launch {}, {}, was refused with {}, so no thread ran", number, found->spelled(),
                                      call->status));
    if (is_cut)
        throw base::Error(
            fmt::format("the trace was full before launch {} ran; --trace-limit gives it more room", number));
    if (found)
        throw base::Error(fmt::format("launch {}, {}, never ran: the run had ended, or an earlier kernel had failed",
                                      number, found->spelled()));
    throw base::Error(
        fmt::format("there is no launch {}: this run has {}, counted from 1", number, model.launches.size()));
}

void require_within(const NumberedLaunch& launch, const trace::Thread& thread) {
    const auto require = [&](const char* what, const trace::Triple& index, const trace::Triple& size) {
        if (index[0] < size[0] && index[1] < size[1] && index[2] < size[2]) return;
        throw base::Error(fmt::format("launch {}, {}, has no {} {}: its last is {}", launch.number, launch.spelled(),
                                      what, index_in_words(index, size),
                                      index_in_words({size[0] - 1, size[1] - 1, size[2] - 1}, size)));
    };
    require("block", thread.block, launch->grid);
    require("thread", thread.thread, launch->block);
}

}  // namespace structlab::analysis
