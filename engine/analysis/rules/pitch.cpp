// Pitched memory used as if its rows lay end to end.
#include "analysis/rules/rule.h"

namespace structlab::analysis {
namespace {

bool is_padded(const Object* object) {
    return object != nullptr && object->birth->row_bytes != 0 && object->birth->pitch > object->birth->row_bytes &&
           object->size() > object->birth->pitch;
}

std::uint64_t dense_size(const Object& object) { return object.size() / object.birth->pitch * object.birth->row_bytes; }

template <class Event>
Finding& report(Inquiry& inquiry, const Timed<Event>& when, Line at, const Object& object, const std::string& user) {
    Finding& finding = inquiry.add("pitch-ignored", when, at);
    finding.path = object.handle;
    finding.message = fmt::format("{} treats the rows of {} as {} bytes apart, but they are {} apart", user,
                                  title_of(object), object.birth->row_bytes, object.birth->pitch);
    finding.on_hardware = "A real GPU gives no error: every row but the first is wrong.";
    finding.focus = {{}, {&object, object.birth->row_bytes}, "padding"};
    finding.subjects = {&object};
    inquiry.tell(finding, object.birth->at, object.born_step,
                 fmt::format("allocated rows of {} bytes, each padded to a pitch of {}.", object.birth->row_bytes,
                             object.birth->pitch));
    return finding;
}

bool is_given_pitch(const Model& model, const trace::Launch& launch, std::uint64_t pitch, Time time) {
    return std::ranges::any_of(launch.arguments, [&](trace::ObjectId id) {
        const Object& argument = *model.object(id);
        for (std::uint64_t offset = 0; offset + 4 <= argument.size(); offset += 4) {
            if (model.read({&argument, offset}, 4, time).bits == pitch) return true;
        }
        return false;
    });
}

}  // namespace

void find_pitch_mistakes(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    for (const auto& touch : model.touches) {
        const Object* object = model.object(touch->object);
        const StepInfo& launch = model.asking_step(touch.step);
        if (!is_padded(object) || launch.launch == nullptr || touch->high == 0) continue;
        // Wide loads may run a little over a row's end; ending exactly where unpadded rows would is no accident.
        const std::uint64_t in_row = (touch->high - 1) % object->birth->pitch;
        const bool ends_in_padding = in_row >= object->birth->row_bytes + 16 && in_row + 1 != object->birth->pitch &&
                                     touch->high <= dense_size(*object);
        if ((touch->high != dense_size(*object) && !ends_in_padding) || (in_row + 1 == object->birth->row_bytes) ||
            !inquiry.is_first("pitch", launch->at, touch->object))
            continue;
        Finding& finding = report(inquiry, touch, touch->at, *object, "The kernel");
        finding.time = model.steps[touch.step].begin;
        finding.fix =
            "Pass the pitch that the allocation returned, and find a row with (T*)((char*)base + row * pitch).";
        if (!is_given_pitch(model, *launch.launch, object->birth->pitch, launch.end)) {
            finding.cause = launch->at;
            inquiry.tell(finding, launch->at, model.steps[touch.step]->issued,
                         "launched the kernel without that pitch among its arguments.");
        }
        inquiry.tell(finding, touch->at, touch.step,
                     fmt::format("{} the padding between the rows.", touch->is_write ? "wrote into" : "read from"));
    }
    for (const auto& call : model.calls) {
        for (const auto& [address, span] :
             {std::pair(call->target, call->size), std::pair(call->source, call->source_size)}) {
            const Object* object =
                call->direction != trace::Direction::none ? model.object_at(address, call.time) : nullptr;
            if (!is_padded(object) || span != dense_size(*object) ||
                span % object->birth->pitch == object->birth->row_bytes ||
                (span % object->birth->pitch == 0 && !call->is_pitched && address != object->birth->address))
                continue;
            if (!inquiry.is_first("pitch", inquiry.line_of(call.step))) continue;
            Finding& finding = report(inquiry, call, inquiry.line_of(call.step), *object, call->name);
            finding.time = model.steps[call.step].begin;
            finding.fix =
                "Use cudaMemcpy2D, with the allocation's pitch for the device's end and the row's width for the "
                "host's.";
            inquiry.tell(finding, finding.symptom, call.step, "copied the rows as one unbroken block.");
        }
    }
}

}  // namespace structlab::analysis
