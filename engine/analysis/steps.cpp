#include "analysis/steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "analysis/rows.h"
#include "analysis/shape.h"

namespace structlab::analysis {
namespace {

using trace::StepKind;

constexpr std::size_t most_names = 4;

template <class Event, class Visit>
void for_each(const Model& model, StepIndex step, Visit visit) {
    const StepInfo& info = model.steps[step];
    for (const trace::Event& event : std::span(model.trace.events).subspan(info.begin, info.end - info.begin)) {
        if (const auto* wanted = std::get_if<Event>(&event)) visit(*wanted);
    }
}

class NameList {
public:
    void add(std::string name) {
        if (names_.size() <= most_names && std::ranges::count(names_, name) == 0) names_.push_back(std::move(name));
    }
    [[nodiscard]] bool empty() const { return names_.empty(); }
    [[nodiscard]] std::string text() const {
        if (names_.size() == 1) return names_[0];
        return fmt::format("{} and {}", fmt::join(std::span(names_).first(names_.size() - 1), ", "),
                           names_.size() > most_names ? "more" : names_.back());
    }

private:
    std::vector<std::string> names_;
};

std::string name_at(const Model& model, std::uint64_t address, std::uint64_t size, Time time) {
    const Place place = model.place_at(address, time);
    if (!place || !place.object->is_alive(time)) return "a temporary";
    const Path path = path_of(model, place, size);
    return model.type(path.type).size < size && place.offset == 0 ? title_of(*place.object) : path.text;
}

std::string changes(const Model& model, StepIndex step) {
    std::vector<std::string> sentences;
    const StepInfo& info = model.steps[step];
    NameList declared;
    NameList written;
    for_each<trace::Birth>(model, step, [&](const trace::Birth& birth) {
        const Object& object = *model.object(birth.id);
        if (object.is_variable() && object.stands_for == nullptr && !birth.by_library) declared.add(object.handle);
        if (!object.is_variable() && sentences.size() < 2) {
            sentences.push_back(fmt::format("{} sets aside {} of {} for {}.", birth.origin, size_in_words(birth.size),
                                            object.storage() == Storage::host_heap ? "host memory" : region_of(object),
                                            object.handle));
        }
    });
    for_each<trace::Transfer>(model, step, [&](const trace::Transfer& transfer) {
        if (sentences.size() >= 2) return;
        const std::string target = name_at(model, transfer.target, transfer.size, info.end);
        sentences.push_back(transfer.source == 0
                                ? fmt::format("{} of {} are filled.", size_in_words(transfer.size), target)
                                : fmt::format("{} are copied from {} to {}.", size_in_words(transfer.size),
                                              name_at(model, transfer.source, transfer.size, info.end), target));
    });
    for_each<trace::Store>(model, step, [&](const trace::Store& store) {
        const Object& object = *model.object(store.object);
        const bool is_hosts =
            store.writer == trace::Writer::statement || store.writer == trace::Writer::nearby_statement;
        if (is_hosts && object.born_step != step)
            written.add(name_at(model, object.birth->address + store.offset, store.size, info.end));
    });
    for_each<trace::Death>(model, step, [&](const trace::Death& death) {
        if (!death.by.empty() && sentences.size() < 3)
            sentences.push_back(fmt::format("{} releases {}.", death.by, title_of(*model.object(death.id))));
    });
    if (!declared.empty()) sentences.push_back(fmt::format("New: {}.", declared.text()));
    if (!written.empty()) sentences.push_back(fmt::format("The host writes {}.", written.text()));
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string kernel_summary(const Model& model, StepIndex step) {
    std::array<NameList, 2> touched;
    for_each<trace::Touch>(model, step, [&](const trace::Touch& touch) {
        touched[touch.is_write ? 1 : 0].add(title_of(*model.object(touch.object)));
    });
    std::string text = model.steps[step]->function + " runs on the device.";
    if (!touched[0].empty()) text += fmt::format(" It reads {}.", touched[0].text());
    if (!touched[1].empty()) text += fmt::format(" It writes {}.", touched[1].text());
    return text;
}

}  // namespace

std::string step_label(const Model& model, StepIndex step) {
    const StepInfo& info = model.steps[step];
    if (info.launch != nullptr) return "launch";
    if (info.call != nullptr) return info.call->name;
    switch (info->kind) {
        case StepKind::start: return "start";
        case StepKind::kernel: return "kernel";
        case StepKind::transfer: return "transfer";
        case StepKind::main_returns: return "return";
        case StepKind::end:
            return model.end.event != nullptr && model.end->kind != trace::EndKind::exited ? "stopped" : "exit";
        default: break;
    }
    std::string label;
    for_each<trace::Birth>(model, step, [&](const trace::Birth& birth) {
        if (label.empty() || birth.name.empty()) label = birth.name.empty() ? birth.origin : birth.name;
    });
    for_each<trace::Death>(model, step, [&](const trace::Death& death) {
        if (label.empty()) label = death.by;
    });
    for_each<trace::Store>(model, step, [&](const trace::Store& store) {
        if (label.empty()) label = title_of(*model.object(store.object));
    });
    return label.empty() ? "…" : label;
}

std::string step_summary(const Model& model, StepIndex step) {
    const StepInfo& info = model.steps[step];
    if (info.call != nullptr && info.call->failed()) {
        return fmt::format("{} returns {}{}.", info.call->name, info.call->status,
                           info.call->inherited ? ", because of earlier work" : ": " + info.call->reason);
    }
    if (const trace::Launch* launch = info.launch) {
        const auto volume = [](const trace::Triple& size) { return std::uint64_t{size[0]} * size[1] * size[2]; };
        return fmt::format(
            "{} is queued, with {} × {} threads. Its arguments are copied now, byte for byte; the host does not wait "
            "for it.",
            launch->kernel, volume(launch->grid), volume(launch->block));
    }
    if (info->kind == StepKind::start) return "The program starts. " + changes(model, step);
    if (info->kind == StepKind::kernel) return kernel_summary(model, step);
    if (info->kind == StepKind::main_returns) return "main returns.";
    if (info->kind == StepKind::end) {
        const bool has_exited = model.end.event == nullptr || model.end->kind == trace::EndKind::exited;
        return has_exited ? fmt::format("The program ends with status {}.", model.trace.exit_code)
                          : fmt::format("The program stops here: {}.", model.end->detail);
    }
    std::string text = changes(model, step);
    if (text.empty() && info.call != nullptr) text = info.call->name + " returns cudaSuccess.";
    return info->summarised ? "Many statements, summarised. " + text : text;
}

}  // namespace structlab::analysis
