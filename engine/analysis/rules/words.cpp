#include "analysis/rules/words.h"

#include "analysis/rows.h"

namespace structlab::analysis {
namespace {

using trace::Writer;

std::string side_of(const Object& object) {
    if (object.storage() == Storage::constant) return "constant memory";
    return object.is_device_only() ? "the device" : "the host";
}

std::string describe_link(const Facts& facts, const Link& link, const std::string& what, bool is_first,
                          bool left_behind) {
    const Model& model = facts.model;
    const Object& object = *link.place.object;
    const std::string name = facts.name(link.place);
    if (link.write == nullptr)
        return fmt::format("{} {}, and nothing was ever stored in {}.", object.is_variable() ? "declared" : "allocated",
                           title_of(object), object.is_variable() && name == object.handle ? "it" : name);
    if (object.storage() == Storage::argument)
        return fmt::format("launched {} with {} as {}.", object.birth->origin, is_first ? what : "that pointer", name);
    if (is_first && link.is_new_parameter())
        return fmt::format("called {} with {} as {}.", object.birth->origin, what, name);
    const Place from = link.is(Writer::copy) ? model.place_at((*link.write)->source, link.write->time) : Place{};
    if (!from || from.object->is_device_only() == object.is_device_only())
        return is_first ? fmt::format("stored {} in {}.", what, name) : fmt::format("passed it on to {}.", name);
    return fmt::format("copied the {} of {} to {}{}.", counted((*link.write)->size, "byte"),
                       path_of(model, from, (*link.write)->size).text, side_of(object),
                       left_behind && !is_first
                           ? ": the address came along, and what it points to did not"
                           : fmt::format(", so {} holds {}", name, is_first ? what : "the same address"));
}

// Where a host statement made this pointer lead, if that is not where the one before it led.
Place moved_to(const Model& model, const Link& before, const Link& link) {
    if (!link.is(Writer::statement) && !link.is(Writer::nearby_statement)) return {};
    const Place place = model.place_at(value_of(model, link), link.write->time);
    const bool is_inside = place && place.offset < place.object->size();
    return is_inside && value_of(model, before) != value_of(model, link) ? place : Place{};
}

std::string faulting_thread(const Words& words, const Symptom& symptom) {
    const trace::Fault& fault = *symptom.fault;
    const trace::Launch* launch = words.model.asking_step(symptom.step).launch;
    const auto is_flat = [](const trace::Triple& size) { return size[1] <= 1 && size[2] <= 1; };
    if (launch != nullptr && (!is_flat(launch->block) || !is_flat(launch->grid)))
        return words.thread(symptom.step, {fault.block, fault.thread});
    return "thread " + index_in_words(fault.thread) +
           (fault.block == trace::Triple{} ? "" : " of block " + index_in_words(fault.block));
}

trace::ThreadMoment moment_of(const trace::Fault& fault) {
    using Kind = trace::ThreadMoment::Kind;
    const bool is_about_its_data =
        fault.kind == trace::FaultKind::undefined_use || fault.kind == trace::FaultKind::undefined_copy;
    Kind kind = fault.fatal ? Kind::stop : Kind::arrival;
    if (fault.size != 0 && !is_about_its_data) kind = fault.is_write ? Kind::write : Kind::read;
    return {kind, {fault.block, fault.thread}, fault.at, fault.address};
}

}  // namespace

Symptom symptom_of(const Facts& facts, const Timed<trace::Fault>& fault) {
    return {facts.line_of(fault), fault.step, fault.time, fault.event};
}

Symptom symptom_of(const Facts& facts, const Timed<trace::Call>& failed) {
    return {facts.line_of(failed.step), failed.step, failed.time, nullptr, failed.event};
}

std::string use_of_pointer(const Symptom& symptom) {
    if (!symptom.is_in_kernel()) return "used it, and the program crashed";
    if (symptom.fault->kind == trace::FaultKind::bad_call) return "called it";
    return symptom.fault->is_write ? "wrote through it" : "read through it";
}

void Words::tell(Line at, StepIndex step, const std::string& predicate) {
    story.push_back({at, source.label(at) + " " + predicate, step});
}

void Words::tell(const trace::ThreadMoment& moment, StepIndex step, const std::string& predicate) {
    tell(moment.at, step, predicate);
    story.back().moment = moment;
}

void Words::tell(const Symptom& symptom, const std::string& predicate) {
    tell(symptom.at, symptom.step, predicate);
    if (symptom.is_in_kernel() && model.steps[symptom.step]->kind == trace::StepKind::kernel)
        story.back().moment = moment_of(*symptom.fault);
}

void Words::tell_allocation(const Object& object) {
    if (!object.birth->at) return;
    if (object.is_variable()) {
        return tell(object.birth->at, object.born_step,
                    fmt::format("declared {}, of {}.", object.handle, counted(object.size(), "byte")));
    }
    const trace::Type& element = model.type(object.element);
    std::string room;
    if (element.size > 1) {
        const std::uint64_t count = model.element_count(object);
        room = fmt::format(", room for {} elements of type {}", count, element.name);
        if (count == 1) room = ", room for one " + element.name;
        if (count == 0) room = fmt::format(", less than the {} of one {}", element.size, element.name);
    }
    tell(object.birth->at, object.born_step,
         fmt::format("allocated {} for {}{}.", counted(object.size(), "byte"), object.handle, room));
}

void Words::tell_history(const History& history, const std::string& what, bool left_behind) {
    const Link* crossing = left_behind ? crossing_to_device(history) : nullptr;
    for (std::size_t index = 0; index < history.size(); ++index) {
        const Link& link = history[index];
        const bool crosses =
            index > 0 && history[index - 1].place.object->is_device_only() != link.place.object->is_device_only();
        const bool is_last = index + 1 == history.size() && link.place.object->storage() != Storage::stack;
        if (!link.at) continue;
        if (const Place moved = index > 0 ? moved_to(model, history[index - 1], link) : Place{}) {
            tell(link.at, link.step,
                 fmt::format("made {} point to {}.", name(link.place), pointee_name(link.place, moved)));
        } else if (index == 0 || crosses || (is_last && !link.is(Writer::kernel))) {
            tell(link.at, link.step, describe_link(*this, link, what, index == 0, &link == crossing));
        }
    }
}

void Words::tell_outcome(const Symptom& symptom, const std::string& deed) {
    if (symptom.call != nullptr)
        return tell(symptom, fmt::format("called {}, which did nothing and returned {}.", symptom.call->name,
                                         symptom.call->status));
    if (!symptom.is_in_kernel()) return tell(symptom, deed + ".");
    const trace::Fault& fault = *symptom.fault;
    std::string text = fmt::format("{} in {}", deed, faulting_thread(*this, symptom));
    if (!fault.fatal && fault.count > 1) text += fmt::format(", the first of {} such accesses", fault.count);
    text += ".";
    const auto told = std::ranges::find_if(
        std::ranges::lower_bound(model.calls, symptom.time, {}, &Timed<trace::Call>::time), model.calls.end(),
        [&](const auto& call) { return !fault.fatal || call->status == fault.status; });
    if (fault.fatal && told != model.calls.end()) {
        text += fmt::format(" The kernel stopped, and {} returned {}.", mention(line_of(told->step)), fault.status);
    } else if (fault.fatal) {
        text += " The kernel stopped, and the program never asked.";
    }
    tell(symptom, text);
}

std::string Words::actor(const Symptom& symptom) const {
    if (symptom.call != nullptr) return symptom.call->name;
    if (symptom.fault == nullptr) return call_name(symptom.step);
    if (symptom.fault->by_host && symptom.fault->kind == trace::FaultKind::unmapped && !symptom.fault->detail.empty())
        return symptom.fault->detail;
    return symptom.is_in_kernel() && model.steps[symptom.step]->kind == trace::StepKind::kernel ? "The kernel"
                                                                                                : "The host";
}

std::string Words::thread(StepIndex step, const trace::Thread& thread) const {
    const trace::Launch* launch = model.asking_step(step).launch;
    return fmt::format("the thread with threadIdx {} and blockIdx {}",
                       index_in_words(thread.thread, launch != nullptr ? launch->block : trace::Triple{}),
                       index_in_words(thread.block, launch != nullptr ? launch->grid : trace::Triple{}));
}

std::string Words::kind_of(const Object& object) const {
    std::string side = object.is_host_only() ? "host" : "device";
    if (object.storage() == Storage::managed) side = "managed";
    if (object.storage() == Storage::pinned) side = "pinned";
    const trace::Type& type = model.type(object.element);
    if (model.element_count(object) > 1 || type.kind == trace::TypeKind::array) return side + " array";
    return side + (type.size == 0 ? " block" : " " + type.name);
}

std::string Words::pointee_name(Place pointer, Place target) const {
    const std::optional<Leaf> leaf = leaf_at(model, pointer);
    return path_of(model, target, leaf ? model.type(model.type(leaf->type).target).size : 0).text;
}

std::string Words::deep_copy_order(const trace::Type& record, const trace::Field& member) const {
    const trace::Type& pointee = model.type(model.type(member.type).target);
    const auto inner = std::ranges::find_if(pointee.fields, [&](const trace::Field& field) {
        return field.kind == trace::FieldKind::member && model.type(field.type).kind == trace::TypeKind::pointer;
    });
    if (inner == pointee.fields.end() || pointee.name == record.name) return {};
    return fmt::format(
        " There are two levels to copy, from the inside out. First give each {0}'s {1} device memory of its own, and "
        "put those addresses in a staging array of {0} on the host. Then copy that array to the device, and store its "
        "address in the {2}'s {3}.",
        pointee.name, inner->name, record.name, member.name);
}

}  // namespace structlab::analysis
