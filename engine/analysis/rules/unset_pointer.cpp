#include "analysis/rules/unset_pointer.h"

namespace structlab::analysis {
namespace {

// An allocation that was meant for one of these places, and went into a copy of it that the caller never sees.
const Holding* allocation_into_copy(const Inquiry& inquiry, const History& history, Time time) {
    const Model& model = inquiry.model;
    for (const Holding& holding : model.holdings) {
        const Object& holder = *holding.place.object;
        if (holding.from >= time || holding.target == nullptr ||
            holding.target->born_step != model.step_at(holding.from) || holding.target->is_variable() ||
            holder.storage() != Storage::stack || holder.born_step == holding.target->born_step) {
            continue;
        }
        const Link copied = history_of(inquiry, holding.place, holding.from).back();
        const bool is_copy = holder.birth->is_parameter || copied.write != nullptr;
        const trace::Step& entered = *model.steps[holder.born_step].step;
        const Line passed =
            holder.birth->is_parameter && !entered.callers.empty() ? entered.callers.front() : copied.at;
        for (const Link& link : history) {
            if (!is_copy || link.place.object == &holder || link.place.object->born > holding.from) continue;
            const std::string name = holder.birth->is_parameter && model.type(holder.element).has_fields()
                                         ? link.place.object->handle
                                         : inquiry.name(link.place);
            const bool is_same_member = !model.type(holder.element).has_fields() ||
                                        path_of(model, link.place).field == path_of(model, holding.place).field;
            if (is_same_member && inquiry.source.mentions(passed, name) >= 5) return &holding;
        }
    }
    return nullptr;
}

// The original was given its allocation, but only after it had been copied.
const Holding* late_allocation(const Inquiry& inquiry, const History& history, const Link& crossing) {
    for (const Holding& holding : inquiry.model.holdings) {
        const bool is_original = std::ranges::any_of(
            history, [&](const Link& link) { return &link < &crossing && link.place == holding.place; });
        if (is_original && holding.target != nullptr && !holding.target->is_host_only() &&
            holding.from > crossing.write->time)
            return &holding;
    }
    return nullptr;
}

}  // namespace

void explain_unset_pointer(const Inquiry& inquiry, Finding& finding, Place pointer, const std::string& user) {
    const Model& model = inquiry.model;
    finding.code = "unset-pointer";
    finding.lesson = "copy-before-malloc";
    finding.fix = "Allocate before the first use, and check that the address reaches this very pointer.";
    if (!pointer) {
        finding.message = user + " used a pointer that is null or was never set";
        return;
    }
    const Value value = model.read(pointer, sizeof(void*), finding.time);
    const bool is_null = value.is_known() && value.bits == 0;
    const History history = history_of(inquiry, pointer, finding.time);
    const Link& origin = history.front();
    const Link* crossing = crossing_to_device(history);
    finding.path = inquiry.name(pointer);
    finding.message = fmt::format("{} used {}, which {}", user, finding.path, is_null ? "is null" : "was never set");
    finding.focus = {pointer, {}, "leads nowhere"};
    finding.fix = fmt::format("Allocate memory for {} before its first use.", inquiry.name(origin.place));
    for (const Link& link : history) {
        if (link.place.object->storage() != Storage::argument) finding.subjects.insert(link.place.object);
    }
    // A null that was read from a device variable's stand-in follows from that reading.
    for (const auto& touch : model.touches) {
        const Object* object = model.object(touch->object);
        const auto is_set_there = [&](const Link& link) {
            return link.at == touch->at || inquiry.source.mentions(touch->at, inquiry.name(link.place)) >= 5;
        };
        if (object->stands_for != nullptr && !touch->is_write && std::ranges::any_of(history, is_set_there))
            finding.subjects.insert(object);
    }
    if (crossing != nullptr && crossing->write != nullptr) finding.cause = crossing->at;
    tell_history(inquiry, finding, history, is_null ? "null" : "a pointer that was never set");
    const auto insert_beat = [&](Line at, StepIndex step, const std::string& predicate) {
        inquiry.tell(finding, at, step, predicate);
        std::ranges::stable_sort(finding.story, {}, &Beat::step);
    };
    const trace::Call* setter = origin.is(trace::Writer::call) ? model.steps[origin.step].call : nullptr;
    if (setter != nullptr) {
        finding.cause = origin.at;
        finding.follows_any_error = setter->failed();
        finding.story.front().text = fmt::format(
            "{} {}, so {} is null.", inquiry.source.label(origin.at),
            setter->failed() ? "failed with " + setter->status : "asked for 0 bytes", inquiry.name(origin.place));
        finding.fix = "Check the size that is asked for, and the status that the allocation returns.";
    } else if (const Holding* lost = allocation_into_copy(inquiry, history, finding.time)) {
        const std::string copy = inquiry.name(lost->place);
        finding.cause = lost->target->birth->at;
        finding.subjects.insert(lost->target);
        insert_beat(finding.cause, lost->target->born_step,
                    fmt::format("stored the new address in {}, which is only a copy: {} did not change.", copy,
                                inquiry.name(origin.place)));
        finding.fix =
            lost->place.object->birth->is_parameter
                ? fmt::format("{} gets {} by value. Pass it by reference or by address, or return the new pointer.",
                              lost->place.object->birth->origin, lost->place.object->handle)
                : fmt::format("Store {} back where it came from, once it has its allocation.", copy);
    } else if (const Holding* late = crossing != nullptr && crossing->write != nullptr
                                         ? late_allocation(inquiry, history, *crossing)
                                         : nullptr) {
        const Write* write = model.last_write(late->place, late->from + 1);
        if (write != nullptr)
            insert_beat(inquiry.line_of(*write), write->step,
                        fmt::format("set {}, but the copy had been made by then.", inquiry.name(late->place)));
        finding.fix = "Fill in the struct's pointers first, and copy the struct last.";
    } else if (origin.write == nullptr && origin.place.object->is_device_only()) {
        finding.cause = origin.at;
        finding.follows_any_error = true;
        finding.fix = fmt::format("Copy a value into {} before a kernel reads it.", inquiry.name(origin.place));
    } else if (origin.is(trace::Writer::initial) && origin.place.object->is_device_only()) {
        finding.follows_any_error = true;
        finding.fix = fmt::format("Give {} a device address with cudaMemcpyToSymbol before the launch.",
                                  inquiry.name(origin.place));
    }
}

}  // namespace structlab::analysis
