// The host touches memory that work which it has not waited for also touches.
#include <map>

#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

struct Use {
    trace::ObjectId object;
    std::uint64_t low;
    std::uint64_t high;
    bool is_write;
};

// What the work that each call asked for went on to do.
std::map<StepIndex, std::vector<Use>> uses_by_call(const Model& model) {
    std::map<StepIndex, std::vector<Use>> uses;
    for (const auto& touch : model.touches) {
        if (!touch->by_host)
            uses[model.steps[touch.step]->issued].push_back({touch->object, touch->low, touch->high, touch->is_write});
    }
    for (const auto& transfer : model.transfers) {
        const StepIndex issued = model.steps[transfer.step]->issued;
        for (const bool is_write : {false, true}) {
            const Place place =
                issued != 0 ? model.place_at(is_write ? transfer->target : transfer->source, transfer.time) : Place{};
            if (place)
                uses[issued].push_back(
                    {place.object->birth->id, place.offset, place.offset + transfer->size, is_write});
        }
    }
    return uses;
}

void report(Inquiry& inquiry, const Timed<trace::Touch>& touch, StepIndex asked, const Use& use) {
    const Model& model = inquiry.model;
    const Place place{model.object(touch->object), std::max(touch->low, use.low)};
    const trace::Launch* launch = model.steps[asked].launch;
    const std::string work = launch != nullptr ? launch->kernel : inquiry.call_name(asked);
    Finding& finding = inquiry.add("missing-synchronisation", touch, touch->at);
    finding.lesson = "read-before-sync";
    finding.path = inquiry.name(place);
    finding.message =
        fmt::format("The host {} {} without waiting for {}, which {} it", touch->is_write ? "wrote" : "read",
                    finding.path, work, use.is_write ? "writes" : "reads");
    finding.fix = "Wait first, with cudaDeviceSynchronize, or cudaStreamSynchronize on the stream that the work is in.";
    finding.on_hardware =
        "On a real GPU this is a race: there is no error, and short work may win it often enough to look right.";
    finding.focus = {{}, place, use.is_write ? "not ready" : "still needed"};
    finding.subjects = {place.object};
    inquiry.tell(finding, inquiry.line_of(asked), asked, fmt::format("queued {} and returned at once.", work));
    inquiry.tell(
        finding, touch->at, touch.step,
        fmt::format("{} {} while that was still pending.", touch->is_write ? "changed" : "read", finding.path));
}

}  // namespace

void find_missing_waits(Inquiry& inquiry) {
    const auto uses = uses_by_call(inquiry.model);
    for (const auto& touch : inquiry.model.touches) {
        for (const StepIndex asked : touch->pending) {
            const auto work = uses.find(asked);
            if (work == uses.end()) continue;
            const auto conflict = std::ranges::find_if(work->second, [&](const Use& use) {
                return use.object == touch->object && use.low < touch->high && touch->low < use.high &&
                       (use.is_write || touch->is_write);
            });
            if (conflict != work->second.end() && inquiry.is_first("wait", touch->at))
                report(inquiry, touch, asked, *conflict);
        }
    }
}

}  // namespace structlab::analysis
