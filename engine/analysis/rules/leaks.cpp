// CUDA allocations that were never freed. One that the program could still reach at the end is only a note.
#include "analysis/rules/lifetime.h"

namespace structlab::analysis {
namespace {

struct Reach {
    std::vector<bool> reached;
    bool is_certain = true;  // false if some memory that may hold pointers was not recorded in full
};

// Any word that looks like an address counts, whatever its type.
Reach reachable_at(const Model& model, Time time) {
    Reach reach{std::vector<bool>(model.objects.size())};
    std::vector<const Object*> open;
    const auto visit = [&](const Object* object) {
        if (object == nullptr || !object->is_alive(time) || reach.reached[object->index]) return;
        reach.reached[object->index] = true;
        open.push_back(object);
    };
    for (const Object& object : model.objects) {
        if ((object.is_variable() && object.storage() != Storage::argument) || object.birth->by_library) visit(&object);
    }
    while (!open.empty()) {
        const Object& object = *open.back();
        open.pop_back();
        const trace::Type& element = model.type(innermost_element(model, object.element));
        const bool may_hold_pointers = element.size == 0 || holds_pointers(model, object.element) ||
                                       (element.size == 8 && element.kind != trace::TypeKind::real);
        if (!may_hold_pointers && !element.has_fields()) continue;
        if (may_hold_pointers && object.size() > trace::captured_bytes) reach.is_certain = false;
        for (std::uint64_t offset = 0; offset + 8 <= std::min(object.size(), trace::captured_bytes); offset += 8) {
            visit(model.object_at(model.read({&object, offset}, 8, time).bits, time));
        }
    }
    return reach;
}

void explain_loss(const Inquiry& inquiry, Finding& finding, const Object& object) {
    const Model& model = inquiry.model;
    finding.severity = Severity::warning;
    finding.message = fmt::format("The last pointer to {} was lost before it was freed", title_of(object));
    finding.follows_any_error = true;
    const Holding* last = nullptr;
    for (const Holding* holding : object.holders) {
        if (holding->place.object->storage() != Storage::argument && (last == nullptr || holding->until >= last->until))
            last = holding;
    }
    if (last == nullptr) return;
    if (last->until == never) {  // what holds it is lost too
        finding.subjects.insert(last->place.object);
        return;
    }
    const Object& holder = *last->place.object;
    const std::string name = inquiry.name(last->place);
    finding.step = model.step_at(last->until);
    if (last->until != holder.death.time) {
        const Write* write = model.last_write(last->place, last->until + 1);
        finding.cause = finding.symptom = write != nullptr ? inquiry.line_of(*write) : inquiry.line_of(finding.step);
        finding.fix = fmt::format("Free {} before you store something else in it.", name);
        inquiry.tell(finding, finding.cause, finding.step, fmt::format("overwrote {}, the only pointer to it.", name));
    } else if (holder.is_variable()) {
        finding.fix = fmt::format("Free it before {} goes out of scope, or keep the pointer somewhere that lasts.",
                                  holder.handle);
        inquiry.tell(finding, holder.birth->at, finding.step,
                     fmt::format("declared {}, the last pointer to it, which ended with its scope in {}.", name,
                                 holder.birth->origin));
    } else {
        finding.cause = finding.symptom = inquiry.death_line(holder);
        finding.lesson = "free-inside-out";
        finding.fix = "Free from the inside out: what a struct points to first, and the struct last.";
        inquiry.tell(finding, finding.cause, finding.step,
                     fmt::format("freed {}, and with it {}, the only pointer to that memory.", title_of(holder), name));
    }
}

}  // namespace

void find_leaks(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    // After a kernel has crashed, nothing can be freed.
    const bool device_failed = std::ranges::any_of(model.faults, [](const auto& fault) { return fault->fatal; });
    if (model.end.event == nullptr || model.end->kind != trace::EndKind::exited || model.detail_ends != never ||
        device_failed || model.gpu != nullptr)
        return;
    const auto returned =
        std::ranges::find(model.steps, trace::StepKind::main_returns, [](const StepInfo& step) { return step->kind; });
    const Time time = returned != model.steps.end() ? returned->end : model.end.time;
    std::optional<Reach> reach;
    for (const Object& object : model.objects) {
        if (object.is_variable() || object.is_host_only() || object.death.event != nullptr ||
            object.birth->by_library || object.born >= time)
            continue;
        if (!reach) reach = reachable_at(model, time);
        const bool is_lost = !reach->reached[object.index] && reach->is_certain;
        if (!inquiry.is_first("leak", object.birth->at, is_lost ? 1 : 0)) continue;
        Finding& finding = inquiry.add(is_lost ? "leak" : "never-freed", model.end, object.birth->at);
        finding.severity = Severity::note;
        finding.path = object.handle;
        finding.message = fmt::format("{} was never freed", title_of(object));
        finding.fix = release_advice(inquiry, object);
        finding.subjects = {&object};
        finding.focus = {{}, {&object, 0}, is_lost ? "leaked" : "never freed"};
        inquiry.tell_allocation(finding, object);
        if (is_lost) explain_loss(inquiry, finding, object);
    }
}

}  // namespace structlab::analysis
