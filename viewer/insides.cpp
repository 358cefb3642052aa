#include "viewer/insides.h"

#include <fmt/format.h>

#include "base/error.h"
#include "course/insides.h"

namespace structlab::viewer {

std::optional<analysis::NumberedLaunch> launch_to_enter(const RunView& view) {
    const analysis::Model& model = view.run->model;
    if (model.gpu != nullptr || model.launches.empty()) return std::nullopt;
    const bool is_work = model.steps[view.step]->kind == trace::StepKind::kernel;
    const std::size_t start =
        std::ranges::lower_bound(model.launches, is_work ? model.steps[view.step]->issued : view.step, {},
                                 &analysis::Timed<trace::Launch>::step) -
        model.launches.begin();
    for (std::size_t ahead = 0; ahead < model.launches.size(); ++ahead) {
        const std::size_t index = (start + ahead) % model.launches.size();
        const trace::Call* call = model.steps[model.launches[index].step].call;
        if (!model.launches[index]->declared || (call != nullptr && call->failed())) continue;
        const auto launch = analysis::launch_numbered(model, index + 1);
        return launch->work ? launch : std::nullopt;
    }
    return std::nullopt;
}

std::unique_ptr<InsideView> inside_of(const RunView& view, std::uint64_t launch,
                                      const std::optional<trace::Thread>& thread) {
    auto inside = std::make_unique<InsideView>(view.run);
    inside->captions = view.kernel_captions;
    const analysis::NumberedLaunch ran = analysis::launch_that_ran(view.run->model, launch);
    const analysis::Finding* finding = finding_inside(*view.run, ran, view.finding());
    const auto caption = std::ranges::find(view.kernel_captions, launch, &ThreadCaption::launch);
    if (!thread && caption != view.kernel_captions.end()) {
        inside->enter(launch, {{}, trace::index_of(caption->thread, ran->block)});
    } else if (thread || finding == nullptr) {
        inside->enter(launch, thread.value_or(trace::Thread{}));
    } else {
        inside->enter(*finding);
    }
    return inside;
}

std::unique_ptr<InsideView> inside_as_asked(const RunView& view, const Options& options) {
    std::unique_ptr<InsideView> inside = inside_of(view, options.launch.value(), options.thread);
    fetch_at_once(*inside);
    if (!inside->first) throw base::Error(inside->problem);
    if (!options.step) return inside;
    if (*options.step >= inside->first->visits.size())
        throw base::Error(fmt::format("there is no step {}: this thread has {}, counted from 0", *options.step,
                                      inside->first->visits.size()));
    inside->go_to_visit(*options.step);
    return inside;
}

SharedBlock fetched(const analysis::Analysis& run, const trace::BlockWish& wish, const trace::Triple& threads) {
    return std::make_shared<analysis::Block>(course::record_of(run, wish), threads);
}

void fetch_at_once(InsideView& view) {
    while (!view.errands.empty()) {
        for (const InsideView::Errand& errand : std::exchange(view.errands, {})) {
            try {
                errand.deliver(fetched(*view.run, errand.wish, errand.threads));
            } catch (const base::Error& error) {
                errand.refuse(error.what());
            }
        }
    }
}

}  // namespace structlab::viewer
