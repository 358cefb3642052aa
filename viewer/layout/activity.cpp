#include "viewer/layout/activity.h"

#include <algorithm>
#include <span>

namespace structlab::viewer {
namespace {

using analysis::during;
using analysis::Model;
using analysis::Object;
using analysis::Place;
using analysis::Time;

constexpr std::size_t most_copies = 8;
constexpr std::uint64_t compared_bytes = 256;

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
               object.is_variable() && run.source.uses(step->at, object.handle) &&
               has_same_bytes(model, object, argument, step.end);
    });
    return found == model.objects.end() ? nullptr : &*found;
}

// The one pointer to an object that the kernel had: an argument, or one that it read.
Place only_way_to(const Model& model, const Object& object, trace::StepIndex step, Time time) {
    Place found;
    for (const analysis::Holding* holding : object.holders) {
        const Object& holder = *holding->place.object;
        const auto reads_it = [&](const auto& touch) {
            return model.object(touch->object) == &holder && !touch->is_write &&
                   touch->overlaps(holding->place.offset, 1);
        };
        const bool is_argument =
            holder.storage() == trace::Storage::argument && holder.birth->origin == model.steps[step]->function;
        if (!holding->spans(time) || (!is_argument && std::ranges::none_of(during(model.touches, step), reads_it)))
            continue;
        if (found) return {};
        found = holding->place;
    }
    return found;
}

// The device loses the trail where a kernel first copies a struct into a variable of its own.
std::vector<Place> completed(const Model& model, std::vector<Place> walk, trace::StepIndex step, Time time) {
    constexpr std::size_t longest = 8;
    while (!walk.empty() && walk.front().object->storage() != trace::Storage::argument && walk.size() < longest) {
        const Place before = only_way_to(model, *walk.front().object, step, time);
        if (!before || std::ranges::count(walk, before) > 0) break;
        walk.insert(walk.begin(), before);
    }
    return walk;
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
        touched.footprints.push_back(touch.event);
        (touch->is_write ? touched.was_written : touched.was_read) = true;
    }
    for (const analysis::Finding& finding : run.findings) {
        if (finding.step > step || !finding.is_unreleased_memory()) continue;
        for (const Object* subject : finding.subjects) {
            if (!subject->is_variable() && subject->death.event == nullptr)
                activity.unreleased.emplace(subject, &finding);
        }
    }
    return activity;
}

std::vector<Touching> places_touched(const Model& model, trace::StepIndex step) {
    constexpr std::size_t most_events = 200;
    const analysis::StepInfo& info = model.steps[step];
    std::vector<Touching> places;
    for (const trace::Event& event :
         std::span(model.trace.events).subspan(info.begin, std::min<std::size_t>(info.end - info.begin, most_events))) {
        if (const auto* birth = std::get_if<trace::Birth>(&event)) places.push_back({{model.object(birth->id)}, true});
        if (const auto* touch = std::get_if<trace::Touch>(&event))
            places.push_back({{model.object(touch->object), touch->low}});
        if (const auto* store = std::get_if<trace::Store>(&event)) {
            places.push_back({{model.object(store->object), store->offset}});
            const Object* source = store->source != 0 ? model.object_at(store->source, info.end) : nullptr;
            if (source != nullptr && source->is_alive(info.end)) places.push_back({{source}, true});
        }
        const auto* death = std::get_if<trace::Death>(&event);
        if (death != nullptr && !death->by.empty()) places.push_back({{model.object(death->id)}, true});
    }
    return places;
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
        const Place last = finding.focus.pointer;
        if (last && (walk.empty() || walk.back() != last)) walk = {last};
        return completed(model, walk, finding.step, fault.time);
    }
    return {};
}

DeviceStatus device_status(const Model& model, trace::StepIndex step) {
    const analysis::StepInfo& info = model.steps[step];
    if (info.call != nullptr && info.call->failed() && !info.call->inherited)
        return {"× " + info.call->name + " refused", true};
    if (info->kind == trace::StepKind::kernel) {
        const bool stops =
            std::ranges::any_of(during(model.faults, step), [](const auto& fault) { return fault->fatal; });
        return {info->function + (stops ? " stops at a fault" : " runs"), stops};
    }
    constexpr std::size_t furthest = 1000;
    for (std::size_t later = step + 1; later < std::min(step + furthest, model.steps.size()); ++later) {
        const trace::Step& next = *model.steps[later].step;
        if (next.kind == trace::StepKind::kernel) return {next.issued <= step ? next.function + " is queued" : ""};
    }
    return {};
}

bool was_changed(Place place, std::uint64_t size, trace::StepIndex step) {
    return std::ranges::any_of(during(place.object->writes, step), [&](const analysis::Write& write) {
        return write->writer != trace::Writer::glimpse && !write->is_summary &&
               write->run().overlaps(place.offset, size);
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
            if (store.run().overlaps(place.offset, size)) return false;
            continue;
        }
        const Place original = model.place_at(store.source, write->time);
        return end < place.offset + size && original &&
               original.offset + (place.offset - store.offset) < original.object->size();
    }
    return false;
}

}  // namespace structlab::viewer
