#include "analysis/rules/lifetime.h"

#include "analysis/rules/copy_back.h"

namespace structlab::analysis {
namespace {

using trace::FaultKind;

std::string releaser_for(const Object& object) {
    switch (object.storage()) {
        case Storage::device_global:
        case Storage::managed: return object.is_variable() ? "" : "cudaFree";
        case Storage::pinned: return "cudaFreeHost";
        case Storage::device_heap: return "free in a kernel";
        case Storage::host_heap:
            return object.birth->origin.starts_with("new") ? "delete" + object.birth->origin.substr(3) : "free";
        default: return "";
    }
}

// Device code's new calls malloc, so only the source tells them apart.
bool is_kernels_new(const Inquiry& inquiry, const Object& object) {
    return object.storage() == Storage::device_heap && has_word(inquiry.source.statement(object.birth->at), "new");
}

std::string allocator_of(const Inquiry& inquiry, const Object& object) {
    if (object.storage() != Storage::device_heap) return object.birth->origin;
    return is_kernels_new(inquiry, object) ? "a kernel's new" : "a kernel's malloc";
}

// A destructor released it while another object of the same class still pointed to it: the two were copies.
bool blame_destructor(const Inquiry& inquiry, Finding& finding, const Object& object) {
    const Model& model = inquiry.model;
    const trace::Step& step = *model.steps[object.death.step].step;
    if (!step.function.starts_with('~') || step.callers.empty()) return false;
    const auto owner = std::ranges::find_if(object.holders, [&](const Holding* holding) {
        const Object& holder = *holding->place.object;
        return holder.is_host_only() && holding->spans(object.death.time) && holding->until >= finding.time &&
               path_of(model, holding->place).field != nullptr;
    });
    if (owner == object.holders.end()) return false;
    const std::string type = step.function.substr(1);
    // A named copy is blamed where it was made; a temporary one is made and destroyed on the same line.
    Line copied = step.callers.front();
    for (const Holding* holding : object.holders) {
        const Object& holder = *holding->place.object;
        if (holding == object.holders.front() || holder.storage() != Storage::stack ||
            holding->from > object.death.time || holder.death.step + 8 < object.death.step)
            continue;
        if (path_of(model, holding->place).field == path_of(model, (*owner)->place).field &&
            !holder.birth->is_parameter)
            copied = history_of(inquiry, holding->place, holding->from + 1).back().at;
    }
    finding.cause = copied;
    finding.lesson = "destructor-by-value";
    finding.fix = fmt::format(
        "Do not copy an owner. Delete the copy constructor of {}, and pass kernels a plain view: the pointer and the "
        "count.",
        type);
    inquiry.tell(finding, copied, object.death.step,
                 fmt::format("copied the {} object, so two of them held the same pointer.", type));
    inquiry.tell(finding, step.at, object.death.step, "freed it when one of the two was destroyed.");
    return true;
}

void tell_end(const Inquiry& inquiry, Finding& finding, const Object& object) {
    finding.subjects = {&object};
    if (!object.is_variable()) inquiry.tell_allocation(finding, object);
    if (object.death.event == nullptr || blame_destructor(inquiry, finding, object)) return;
    const Line at = inquiry.death_line(object);
    finding.cause = at;
    if (object.death->by == "cudaDeviceReset") {
        finding.fix = "cudaDeviceReset destroys every allocation. Call it last, if at all.";
        inquiry.tell(finding, at, object.death.step, "reset the device, which freed it.");
    } else if (object.birth->by_library || object.death->by == "realloc") {
        finding.fix =
            "A container moves its elements when it grows, and frees them when it ends. Take the raw pointer again "
            "after each change, and keep the container alive.";
        inquiry.tell(finding, at, object.death.step, "moved or destroyed the elements, and freed that memory.");
    } else if (const trace::Step& step = *inquiry.model.steps[object.death.step].step;
               (step.function.starts_with('~') || step.function == "operator()") && !step.callers.empty()) {
        finding.cause = step.callers.front();
        finding.fix = "Keep the owner alive for as long as anything uses its pointer.";
        inquiry.tell(finding, finding.cause, object.death.step,
                     fmt::format("ended the life of its owner, which freed it at line {}.", at.line));
    } else {
        inquiry.tell(finding, at, object.death.step, fmt::format("freed it with {}.", object.death->by));
    }
}

void find_dead_stack_copies(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    for (const auto& transfer : model.transfers) {
        for (const std::uint64_t address : {transfer->source, transfer->target}) {
            const Line at = inquiry.line_of(transfer.step);
            for (const Holding* holding : model.holdings_of(address)) {
                const Object* object = holding->target;
                if (object == nullptr || object->is_alive(transfer.time) || !object->is_host_only()) continue;
                // A stack address is used again and again, so the pointer must date from this variable's own life.
                const bool is_from_its_life =
                    holding->from > object->born && model.step_at(holding->from) <= object->death.step;
                if (!holding->spans(transfer.time) || !is_from_its_life || object->death.step > transfer.step) continue;
                if (inquiry.source.mentions(at, inquiry.name(holding->place)) < 3 || !inquiry.is_first("dead copy", at))
                    continue;
                Finding& finding = inquiry.add("", transfer, at);
                explain_use_after_end(inquiry, finding, *object, holding->place, inquiry.call_name(transfer.step));
                inquiry.tell(finding, at, transfer.step, "copied through it anyway.");
            }
        }
    }
}

void find_mismatched_deletes(Inquiry& inquiry) {
    for (const Object& object : inquiry.model.objects) {
        if (object.storage() != Storage::host_heap || object.death.event == nullptr || object.death->by.empty() ||
            object.birth->by_library)
            continue;
        const std::string by = object.death->by == "realloc" ? "free" : object.death->by;
        if (by == releaser_for(object) || !inquiry.is_first("delete", inquiry.death_line(object))) continue;
        Finding& finding = inquiry.add("", object.death, inquiry.death_line(object));
        explain_bad_release(inquiry, finding, object.birth->address, by);
        finding.severity = Severity::warning;
        finding.on_hardware = "With simple types this often goes unnoticed.";
        inquiry.tell(finding, finding.symptom, object.death.step, fmt::format("released it with {}.", by));
    }
}

}  // namespace

std::string release_advice(const Inquiry& inquiry, const Object& object) {
    if (is_kernels_new(inquiry, object)) return "Release it in a kernel, with the delete or delete[] that matches.";
    return fmt::format("Release it with {}.", releaser_for(object));
}

void explain_use_after_end(const Inquiry& inquiry, Finding& finding, const Object& object, Place pointer,
                           const std::string& user) {
    finding.code = "use-after-free";
    finding.path = pointer ? inquiry.name(pointer) : object.handle;
    finding.message = fmt::format("{} used {} after its memory had been freed", user, finding.path);
    finding.fix = "Free memory only after its last use, and set the pointer to null when you do.";
    finding.focus = {pointer, {&object, 0}, "freed"};
    if (object.storage() != Storage::stack) return tell_end(inquiry, finding, object);
    const Link origin = history_of(inquiry, pointer, finding.time).front();
    finding.code = "use-after-scope";
    finding.message = fmt::format("{} used {}, which points to {}, a variable that no longer exists", user,
                                  finding.path, object.handle);
    finding.fix = "Keep the data alive for as long as the pointer: declare it in the caller, or allocate it.";
    finding.cause = origin.at;
    finding.subjects = {&object};
    inquiry.tell(finding, origin.at, origin.step,
                 fmt::format("stored the address of {}, which lasts only as long as its scope in {}.", object.handle,
                             object.birth->origin));
}

void explain_bad_release(const Inquiry& inquiry, Finding& finding, std::uint64_t address, const std::string& releaser) {
    const Model& model = inquiry.model;
    const Place place = model.place_at(address, finding.time);
    const Place pointer = host_pointer_behind(inquiry, address, finding.symptom, finding.time);
    finding.code = "invalid-free";
    finding.message = fmt::format("{} was given a pointer that it cannot release", releaser);
    finding.fix = "Pass the very pointer that the allocation returned.";
    finding.focus = {pointer, place, "cannot be freed like this"};
    if (!place) return;
    const Object& object = *place.object;
    const std::string right = releaser_for(object);
    finding.path = pointer ? inquiry.name(pointer) : object.handle;
    finding.subjects = {&object};
    if (!object.is_alive(finding.time) && !object.is_variable()) {
        finding.code = "double-free";
        finding.focus.label = "freed already";
        finding.message = fmt::format("{} was freed a second time", finding.path);
        finding.fix = "Free each allocation once. Copies of a pointer all lead to the same one.";
        tell_end(inquiry, finding, object);
        if (finding.lesson.empty() && object.death->by != "cudaDeviceReset") finding.cause = finding.symptom;
        return;
    }
    inquiry.tell_allocation(finding, object);
    if (right.empty()) {
        finding.message = fmt::format("{} was given the address of {}, which is a variable and not an allocation",
                                      releaser, inquiry.name(place));
        if (model.type(path_of(model, place).type).is_address())
            finding.fix = fmt::format("Pass {} itself, without the &.", inquiry.name(place));
        const Value inside = model.read(place, sizeof(void*), finding.time);
        if (const Object* meant = model.object_at(inside.bits, finding.time)) finding.subjects.insert(meant);
    } else if (right != releaser && !(right == "cudaFree" && releaser == "cudaFreeAsync")) {
        finding.code = "mismatched-free";
        finding.lesson = object.storage() == Storage::device_heap ? "device-heap" : "pinned-memory";
        finding.message = fmt::format("{} came from {}, so {} cannot release it", finding.path,
                                      allocator_of(inquiry, object), releaser);
        finding.fix = release_advice(inquiry, object);
        if (!pointer) return;
        const History history = history_of(inquiry, pointer, finding.time);
        if (blame_copy_back(inquiry, finding, history)) {
            finding.story.clear();
            tell_history(inquiry, finding, history, "a device address");
        }
    } else {
        finding.message = fmt::format("{} was given a pointer {} into {}, not its start", releaser,
                                      counted(place.offset, "byte"), title_of(object));
    }
}

void find_lifetime_mistakes(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    for (const auto& fault : model.faults) {
        const Line at = inquiry.line_of(fault);
        const Object* object =
            fault->object != 0 ? model.object(fault->object) : model.object_at(fault->address, fault.time);
        const bool is_unmapped_now = fault->by_host && fault->kind == FaultKind::unmapped && object != nullptr &&
                                     !object->is_alive(fault.time) && !object->is_device_only();
        if (fault->kind == FaultKind::bad_free && inquiry.is_first("free", at)) {
            Finding& finding = inquiry.add("", fault, at);
            explain_bad_release(inquiry, finding, fault->address, fault->by_host ? fault->detail : "free in a kernel");
            if (fault->by_host)
                inquiry.tell(finding, at, fault.step,
                             fmt::format("passed it to {}, and the program crashed.", fault->detail));
            if (!fault->by_host) tell_kernel_fault(inquiry, finding, fault, "passed it to free");
        } else if ((fault->kind == FaultKind::freed || is_unmapped_now) && object != nullptr &&
                   inquiry.is_first("freed", at)) {
            Finding& finding = inquiry.add("", fault, at);
            const bool by_kernel = !fault->by_host && model.steps[fault.step]->kind == trace::StepKind::kernel;
            const Place pointer = by_kernel ? pointer_behind(inquiry, fault)
                                            : host_pointer_behind(inquiry, fault->address, at, fault.time);
            explain_use_after_end(inquiry, finding, *object,
                                  object->storage() == Storage::stack || pointer ? pointer : Place{},
                                  by_kernel ? "The kernel" : "The host");
            const char* verb = fault->is_write ? "wrote to it" : "read it";
            if (by_kernel) tell_kernel_fault(inquiry, finding, fault, verb);
            if (!by_kernel) inquiry.tell(finding, at, fault.step, fmt::format("{} afterwards.", verb));
            if (!fault->fatal)
                finding.on_hardware = "On a real system this usually works until the memory is handed out again.";
        }
    }
    find_dead_stack_copies(inquiry);
    find_mismatched_deletes(inquiry);
}

}  // namespace structlab::analysis
