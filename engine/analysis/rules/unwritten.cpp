// Memory that is used, or fetched, before anything has written it.
#include <fmt/ranges.h>

#include <span>

#include "analysis/rules/sizes.h"

namespace structlab::analysis {
namespace {

using Fault = Timed<trace::Fault>;

// A result of unwritten data is a fault only once it is fetched. This gives the fault the step of the kernel that
// computed it.
Fault in_its_kernel(const Model& model, const Fault& fault) {
    return fault->used_in == 0 ? fault : Fault{fault.event, model.steps[fault->used_in].end - 1, fault->used_in};
}

// The last copy into the object, if it stopped short of the place.
const Write* short_copy(Place place, Time time) {
    const Write* found = nullptr;
    for (const Write& write : place.object->writes) {
        const bool moves_bytes = write->writer == trace::Writer::copy || write->writer == trace::Writer::fill;
        if (write.time < time && moves_bytes && write->offset + write->size <= place.offset) found = &write;
    }
    return found;
}

// A warm-up: the same kernel runs again on real data, and nothing was fetched in between.
bool is_warm_up(const Model& model, const Fault& fault, const Object& object) {
    const auto filled = std::ranges::find_if(object.writes, [&](const Write& write) {
        return write.time > fault.time && write->writer == trace::Writer::copy;
    });
    if (filled == object.writes.end()) return false;
    const auto is_fetch = [&](const auto& transfer) {
        return transfer.time > fault.time && transfer.time < filled->time &&
               model.lead_of(transfer->source, transfer.time) == Lead::device;
    };
    const auto is_rerun = [&](const auto& launch) {
        return launch.time > model.asking_step(filled->step).begin &&
               launch->kernel == model.steps[fault.step]->function;
    };
    return std::ranges::none_of(model.transfers, is_fetch) && std::ranges::any_of(model.launches, is_rerun);
}

std::string use_in_words(const trace::Fault& fault) {
    if (fault.by_host) return "read it";
    return fault.kind == trace::FaultKind::undefined_copy ? "passed it on as a result" : "computed with it";
}

void tell_copies(Words& words, const History& history) {
    for (const Link& link : std::span(history).subspan(1)) {
        const bool is_argument = link.place.object->storage() == Storage::argument;
        words.tell(link.at, link.step,
                   fmt::format("{} {}.", is_argument ? "launched the kernel with it, as" : "copied it to",
                               words.name(link.place)));
    }
}

struct UnwrittenUse {
    UnwrittenUse(const Facts& facts, const Fault& used, History route)
        : fault(used), history(std::move(route)), place(history.front().place), copy(short_copy(place, fault.time)) {
        const Model& model = facts.model;
        if (copy != nullptr)
            slip = find_size_slip(facts, {size_argument(facts, copy->step).phrase, facts.asked(copy->step)},
                                  (*copy)->size, place.object->element, model.element_count(*place.object));
        for (const auto& call : model.calls) {
            const bool moves_bytes = call->kind == trace::CallKind::copy || call->kind == trace::CallKind::fill;
            if (moves_bytes && call->size == 0 && call->target == place.object->birth->address &&
                call.time < fault.time)
                empty = &call;
        }
        for (const auto& transfer : model.transfers) {
            const bool is_outwards = transfer->source == place.object->birth->address && history.size() == 1;
            if (copy == nullptr && reversed == nullptr && transfer.time < fault.time && is_outwards)
                reversed = &transfer;
        }
    }

    Fault fault;
    History history;
    Place place;  // where nothing had written it first
    const Write* copy;
    std::optional<SizeSlip> slip;
    const Timed<trace::Transfer>* reversed = nullptr;  // a copy out of it, where one into it was needed
    const Timed<trace::Call>* empty = nullptr;         // a copy into it, or a fill, of no bytes

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        const Object& object = *place.object;
        Diagnosis diagnosis(
            object.storage() == Storage::shared ? Pattern::unwritten_shared_memory : Pattern::unwritten_data_used,
            symptom_of(facts, fault));
        diagnosis.target = place;
        diagnosis.subjects = {&object};
        diagnosis.cause = object.birth->at;
        if (slip) {
            slip->blame(diagnosis);
            diagnosis.severity = Severity::warning;
        } else if (copy != nullptr) {
            diagnosis.cause = facts.line_of(*copy);
            if ((*copy)->offset == 0) diagnosis.handover = handover_of(facts, size_argument(facts, copy->step));
        } else if (empty != nullptr) {
            const CallPhrase call = call_of(facts, empty->step);
            diagnosis.cause = facts.line_of(empty->step);
            diagnosis.handover = handover_of(facts, size_argument(facts, empty->step));
            if ((*empty)->fill_value != 0)
                diagnosis.repairs = at_once({rewrite(call.argument(1), call.argument(2).text()),
                                             rewrite(call.argument(2), call.argument(1).text())});
        } else if (reversed != nullptr) {
            diagnosis.cause = facts.line_of(reversed->step);
            if (object.is_device_only()) diagnosis.repairs = swap_ends(call_of(facts, reversed->step), true);
        } else if (accumulates(facts)) {
            diagnosis.repairs = clear(facts, object);
        }
        return diagnosis;
    }

    // The line adds to what is there, so zero is the value that it needs.
    [[nodiscard]] bool accumulates(const Facts& facts) const {
        const auto is_written = [&](const auto& touch) {
            return touch->object == fault->object && touch->is_write && touch->at == fault->at;
        };
        return std::ranges::any_of(during(facts.model.touches, fault.step), is_written) &&
               (facts.source.uses(fault->at, "atomicAdd") || facts.source.uses(fault->at, "+=") ||
                facts.source.uses(fault->at, "++")) &&
               (place.object->storage() == Storage::shared || facts.source.uses(fault->at, "atomicAdd"));
    }

    static Repairs clear(const Facts& facts, const Object& object) {
        if (object.storage() == Storage::shared)
            return object.birth->is_dynamic
                       ? Repairs()
                       : clear_shared(facts.source, object.birth->at, object.handle,
                                      facts.model.type(object.element).kind == trace::TypeKind::array);
        const CallPhrase call = call_of(facts, object.born_step);
        if (!call.argument(0).address_operand()) return {};
        return insert_after(facts.source, facts.source.statement_of(call.whole),
                            {fmt::format("cudaMemset({}, 0, {});", call.argument(0).address_operand().text(),
                                         call.argument(1).text())});
    }

    void advise(Words& words) const {
        const Object& object = *place.object;
        words.fix =
            "cudaMalloc does not clear memory or bring data along. Copy the data in, or cudaMemset it, before the "
            "launch.";
        words.on_hardware =
            "Fresh device memory is often zero on a real GPU, so this may work until the memory has been used before.";
        if (object.storage() == Storage::shared) {
            words.fix =
                "Shared memory does not start as zeros. Have the block set every element that it will read, and put "
                "__syncthreads() after that.";
            words.on_hardware =
                "On a real GPU it holds whatever an earlier block left there, which is often zero the first time.";
        } else if (!object.is_device_only()) {
            words.fix =
                fmt::format("{} does not clear memory. Give it a value before it is used.", object.birth->origin);
            words.on_hardware =
                "Fresh memory is often zero on a real system, so this may work until the memory has been used before.";
        }
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        words.path = words.name(place);
        words.label = "never written";
        words.message = fmt::format("The {} {}, which nothing had written",
                                    fault->by_host ? "host read" : "kernel used", words.path);
        advise(words);
        words.tell_allocation(*place.object);
        if (slip) {
            slip->describe(words);
        } else if (copy != nullptr) {
            words.fix = "Make the copy cover all that the kernel uses.";
            words.tell(words.line_of(*copy), copy->step,
                       fmt::format("wrote {} of it, stopping before {}.", counted((*copy)->size, "byte"), words.path));
        } else if (empty != nullptr) {
            words.tell(diagnosis.cause, empty->step, fmt::format("called {} for 0 bytes of it.", (*empty)->name));
            words.fix = (*empty)->fill_value != 0 ? "The value comes first, and then the number of bytes: swap the two."
                                                  : "Give that call the number of bytes that the kernel uses.";
        } else if (reversed != nullptr) {
            words.tell(diagnosis.cause, reversed->step, "copied out of it, where a copy into it was needed.");
            words.fix = "Check the direction of that copy. If it is as you meant it, give the memory its values first.";
        }
        tell_copies(words, history);
        words.tell_outcome(diagnosis.symptom, use_in_words(*fault));
    }
};

// Ordinary host memory that was never set, and was sent to the device like that.
struct NeverSetOnHost {
    Fault fault;
    History history;
    std::vector<Place> others;  // from the same line, and used by the same kernel

    [[nodiscard]] Place place() const { return history.front().place; }

    // The last statement that set some other part of it.
    [[nodiscard]] const Write* partial_setting() const {
        const Write* found = nullptr;
        for (const Write& write : place().object->writes) {
            if (write.time < history[1].write->time) found = &write;
        }
        return found;
    }

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        const Object& object = *place().object;
        Diagnosis diagnosis(Pattern::host_data_never_set, symptom_of(facts, fault));
        diagnosis.target = place();
        diagnosis.cause = object.birth->at;
        for (const Link& link : history) diagnosis.subjects.insert(link.place.object);
        const Write* partial = partial_setting();
        const Statement* setting = partial != nullptr ? statement_on(facts.source, facts.line_of(*partial)) : nullptr;
        const Statement* loop = setting != nullptr ? setting->enclosing(StatementKind::loop) : nullptr;
        if (loop == nullptr || (loop->whole[0].line <= object.birth->at.line &&
                                facts.in_one_function(loop->head.line(), object.birth->at)))
            return diagnosis;
        diagnosis.cause = path_of(facts.model, place()).field != nullptr ? setting->head.line() : loop->head.line();
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        const Object& object = *place().object;
        std::vector<std::string> names{words.name(place())};
        for (const Place other : others) names.push_back(words.name(other));
        words.path = names.front();
        words.label = "never set";
        words.message = fmt::format("The kernel used {}, which the host had never set", fmt::join(names, " and "));
        words.fix = fmt::format("Give {} a value before {} sends it to the device. {}", fmt::join(names, " and "),
                                words.mention(history[1].at),
                                object.is_variable() ? "A local variable does not start as zeros."
                                                     : "Neither malloc nor a plain new clears memory.");
        words.on_hardware =
            "On a real system it holds whatever was there before, which is often zero in a short program.";
        words.tell_allocation(object);
        if (const Write* partial = partial_setting())
            words.tell(diagnosis.cause != object.birth->at ? diagnosis.cause : words.line_of(*partial), partial->step,
                       fmt::format("set a part of it, but not {}.", words.path));
        tell_copies(words, history);
        words.tell_outcome(diagnosis.symptom, use_in_words(*fault));
    }
};

struct UnwrittenFetch {
    Timed<trace::Transfer> transfer;
    Place source;

    [[nodiscard]] Diagnosis diagnose(const Facts& facts) const {
        Diagnosis diagnosis(Pattern::unwritten_data_fetched, symptom_at(transfer, facts.line_of(transfer.step)));
        diagnosis.target = source;
        diagnosis.subjects = {source.object};
        diagnosis.spoiled = {facts.model.object_at(transfer->target, transfer.time)};
        diagnosis.handover =
            handover_of(facts, {call_of(facts, transfer.step).argument(1), facts.asked(transfer.step)});
        const bool is_read_later = std::ranges::any_of(facts.model.touches, [&](const auto& touch) {
            return touch.time > transfer.time && touch->object == source.object->birth->id && !touch->is_write;
        });
        if (is_read_later && !diagnosis.handover) diagnosis.repairs = swap_ends(call_of(facts, transfer.step), true);
        return diagnosis;
    }

    void describe(Words& words, const Diagnosis& diagnosis) const {
        words.path = source.object->handle;
        words.label = "never written";
        words.message = fmt::format("{} fetched {}, which nothing had written", words.call_name(transfer.step),
                                    path_of(words.model, source, transfer->size).text);
        words.fix =
            "Check the direction of the copy, and that a kernel which writes this memory runs before it. If that "
            "kernel does not always write it, give it a starting value.";
        words.on_hardware = "A real GPU returns whatever the memory held before, often zeros.";
        words.tell_allocation(*source.object);
        words.tell(diagnosis.symptom,
                   fmt::format("copied {} of it to the host, though no copy or kernel had stored anything there.",
                               counted(transfer->size, "byte")));
    }
};

bool is_a_use(const Model& model, const Fault& fault, const Object& object) {
    const Path path = path_of(model, object.at(fault->address));
    // A library reads its own scratch space beyond what it wrote, and discards that.
    if (object.storage() == Storage::shared && (object.birth->by_library || path.container != nullptr)) return false;
    if (fault->kind == trace::FaultKind::undefined_use)
        return !fault->by_host || (!model.type(path.type).has_fields() && model.type(path.type).size == fault->size);
    // A struct may be copied whole with a member that nobody needs. Numbers are results, once they reach the host.
    const Object* target = fault->kind == trace::FaultKind::undefined_copy && path.field == nullptr
                               ? model.object_at(fault->pointer, fault.time)
                               : nullptr;
    return target != nullptr &&
           (!target->is_device_only() || std::ranges::any_of(model.transfers, [&](const auto& transfer) {
               return transfer.time > fault.time && transfer->unwritten != 0 &&
                      fault->pointer - transfer->source < transfer->size;
           }));
}

bool has_finding_of_its_own(const Model& model, const Fault& fault) {
    // A pointer that was never set.
    const bool is_followed = std::ranges::any_of(during(model.faults, fault.step), [&](const auto& other) {
        const std::optional<Leaf> leaf = leaf_at(model, model.object(fault->object)->at(fault->address));
        return other->fatal && ((leaf && model.type(leaf->type).is_address()) ||
                                (!other->walk.empty() && other->walk.front().holder == fault->address));
    });
    // A read that only came before another thread's write.
    return is_followed || std::ranges::any_of(during(model.races, fault.step), [&](const auto& race) {
               return race->object == fault->object && !race->same_value &&
                      model.last_write(model.object(fault->object)->at(fault->address),
                                       model.steps[fault.step].begin) == nullptr;
           });
}

// Back along the copies that brought it, as it was when the kernel began.
History route_of(const Facts& facts, const Fault& fault) {
    const Place used = facts.model.object(fault->object)->at(fault->address);
    const bool starts_afresh = fault->by_host || used.object->storage() == Storage::shared;
    History history = history_of(facts, used, facts.model.steps[fault.step].begin);
    if (starts_afresh || history.front().write != nullptr) return {Link{used}};
    return history;
}

void find_uses(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    std::vector<NeverSetOnHost> never_set;
    for (const Fault& recorded : model.faults) {
        const Object* object = model.object(recorded->object);
        if (object == nullptr || !is_a_use(model, recorded, *object) ||
            !inquiry.is_first("use of unwritten", recorded->at,
                              object->storage() == Storage::argument ? 0 : object->index % 16))
            continue;
        const Fault fault = in_its_kernel(model, recorded);
        if (has_finding_of_its_own(model, fault) || is_warm_up(model, fault, *object)) continue;
        History history = route_of(inquiry, fault);
        const Place first = history.front().place;
        const auto alike = std::ranges::find(never_set, first.object->birth->at,
                                             [](const NeverSetOnHost& each) { return each.place().object->birth->at; });
        if (!first.object->is_host_only() || history.size() == 1) {
            if (inquiry.is_first("unwritten", first.object->birth->at))
                inquiry.report(UnwrittenUse(inquiry, fault, std::move(history)));
        } else if (alike == never_set.end()) {
            never_set.push_back({fault, std::move(history), {}});
        } else if (alike->place().object != first.object && alike->others.size() < 3 &&
                   std::ranges::count(alike->others, first.object, &Place::object) == 0) {
            alike->others.push_back(first);
        }
    }
    for (const NeverSetOnHost& each : never_set) inquiry.report(each);
}

}  // namespace

void find_unwritten_data(Inquiry& inquiry) {
    const Model& model = inquiry.model;
    find_uses(inquiry);
    for (const auto& transfer : model.transfers) {
        if (transfer->unwritten != transfer->size || transfer->size == 0) continue;
        const Place source = model.place_at(transfer->source, transfer.time);
        // Fetching the unused part of a buffer is harmless, so only one that is wholly unwritten counts.
        const bool is_untouched = source && source.object->is_device_only() && !source.object->birth->by_library &&
                                  (source.object->writes.empty() || source.object->writes.front().time > transfer.time);
        const bool goes_home = model.lead_of(transfer->target, transfer.time) != Lead::device;
        if (is_untouched && goes_home && inquiry.is_first("fetched", inquiry.line_of(transfer.step)))
            inquiry.report(UnwrittenFetch{transfer, source});
    }
}

}  // namespace structlab::analysis
