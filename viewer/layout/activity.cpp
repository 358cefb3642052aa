#include "viewer/layout/activity.h"

#include <algorithm>

namespace structlab::viewer {
namespace {

using analysis::Model;
using analysis::Object;
using analysis::Place;
using analysis::Time;

constexpr std::size_t most_copies = 8;
constexpr std::uint64_t compared_bytes = 256;

template <class Event>
auto during(const std::vector<analysis::Timed<Event>>& events, trace::StepIndex step) {
    return std::ranges::equal_range(events, step, {}, &analysis::Timed<Event>::step);
}

bool has_same_bytes(const Model& model, const Object& one, const Object& other, Time time) {
    for (std::uint64_t offset = 0; offset < std::min(one.size(), compared_bytes); ++offset) {
        const analysis::Value value = model.read({&one, offset}, 1, time);
        if (value.bits != trace::unwritten_byte && value.bits != model.read({&other, offset}, 1, time).bits)
            return false;
    }
    return true;
}

// The runtime gets an argument from a temporary, so the variable is known by its name in the launch and by its bytes.
const Object* original_of(const analysis::Analysis& run, const Object& argument, const analysis::StepInfo& step) {
    const Model& model = run.model;
    if (!model.type(argument.element).has_fields()) return nullptr;
    const auto found = std::ranges::find_if(model.objects, [&](const Object& object) {
        return object.is_alive(step.end) && object.size() == argument.size() && object.is_host_only() &&
               object.is_variable() && run.source.mentions(step->at, object.handle) > 0 &&
               has_same_bytes(model, object, argument, step.end);
    });
    return found == model.objects.end() ? nullptr : &*found;
}

}  // namespace

Activity activity_at(const analysis::Analysis& run, trace::StepIndex step) {
    const Model& model = run.model;
    const analysis::StepInfo& info = model.steps[step];
    Activity activity;
    const auto live_place = [&](std::uint64_t address, Time time) {
        const Place place = model.place_at(address, time);
        return place && place.object->is_alive(time) ? place : Place{};
    };
    for (const auto& transfer : during(model.transfers, step)) {
        const Place to = live_place(transfer->target, info.end);
        if (transfer->source == 0 || !to || transfer->size == 0) continue;
        activity.copies.push_back({live_place(transfer->source, info.end), to, transfer->size});
        if (activity.copies.size() == most_copies) break;
    }
    if (info.launch != nullptr) {
        for (const trace::ObjectId id : info.launch->arguments) {
            const Object* argument = model.object(id);
            const Object* original = argument != nullptr ? original_of(run, *argument, info) : nullptr;
            if (original != nullptr) activity.copies.push_back({{original, 0}, {argument, 0}, argument->size()});
        }
    }
    for (const auto& touch : during(model.touches, step)) {
        if (touch->by_host) continue;
        Touched& touched = activity.touched[model.object(touch->object)];
        touched.low = std::min(touched.low, touch->low);
        touched.high = std::max(touched.high, touch->high);
        (touch->is_write ? touched.was_written : touched.was_read) = true;
    }
    for (const analysis::Finding& finding : run.findings) {
        if (finding.step > step || (finding.code != "leak" && finding.code != "never-freed")) continue;
        for (const Object* subject : finding.subjects) {
            if (!subject->is_variable() && subject->death.event == nullptr)
                activity.unreleased.emplace(subject, &finding);
        }
    }
    return activity;
}

std::vector<Place> walk_of(const Model& model, const analysis::Finding& finding) {
    for (const auto& fault : during(model.faults, finding.step)) {
        if (fault->by_host || fault->at != finding.symptom) continue;
        std::vector<Place> walk;
        for (const trace::Hop& hop : fault->walk) {
            // In a loop the registers have moved on, so a hop counts only where memory bears it out.
            const Place holder = model.place_at(hop.holder, fault.time);
            if (!holder || model.read(holder, 8, fault.time).bits != hop.value) break;
            walk.insert(walk.begin(), holder);
        }
        if (!finding.focus.pointer || (!walk.empty() && walk.back() == finding.focus.pointer)) return walk;
    }
    return {};
}

bool was_changed(Place place, std::uint64_t size, trace::StepIndex step) {
    return std::ranges::any_of(during(place.object->writes, step), [&](const analysis::Write& write) {
        return write->writer != trace::Writer::glimpse && write->offset < place.offset + size &&
               place.offset < write->offset + write->size;
    });
}

bool was_left_out(const Model& model, Place place, std::uint64_t size, Time time) {
    constexpr int most_writes_since = 16;
    const std::vector<analysis::Write>& writes = place.object->writes;
    auto write = std::ranges::lower_bound(writes, time, {}, &analysis::Write::time);
    for (int count = 0; write != writes.begin() && count < most_writes_since; ++count) {
        const trace::Store& store = **--write;
        if (store.writer == trace::Writer::glimpse) continue;
        const std::uint64_t end = store.offset + store.size;
        if (store.source == 0 || store.offset > place.offset) {
            if (store.offset < place.offset + size && place.offset < end) return false;
            continue;
        }
        const Place original = model.place_at(store.source, write->time);
        return end < place.offset + size && original &&
               original.offset + (place.offset - store.offset) < original.object->size();
    }
    return false;
}

}  // namespace structlab::viewer
