// Says which result is wrong, in the student's own names, and where its value came from.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/shape.h"
#include "judge/loss.h"

namespace structlab::judge {
namespace {

using analysis::Model;
using analysis::Object;
using course::Result;

bool is_given(const Model& model, trace::Line at) { return at && model.trace.sources[at.file].is_given; }

// The first pointer or reference to it that a function of the student's was given, or null.
const Object* parameter_for(const Model& model, const Object& object) {
    for (const analysis::Holding* holding : object.holders) {
        const Object& holder = *holding->place.object;
        if (holder.birth->is_parameter && holder.is_host_only() && !is_given(model, holder.birth->at) &&
            holding->value == object.birth->address && model.type(holder.element).is_address())
            return &holder;
    }
    return nullptr;
}

// A driver's memory is known to the student by what their function was given, and not by a variable of theirs that held
// its address for a while.
std::string in_students_names(const Model& model, analysis::Place place, std::uint64_t size) {
    const Object& object = *place.object;
    std::string path = path_of(model, place, size < object.size() ? size : 0).text;
    if (!is_given(model, object.birth->at)) return path;
    if (!object.is_variable() && !object.holders.empty()) {
        const Object* parameter = parameter_for(model, object);
        const analysis::Place holder = object.holders.front()->place;
        const bool is_member = !model.type(holder.object->element).is_address();
        const std::size_t at = path.find(object.handle);
        if (at == std::string::npos || (object.is_in_container && parameter == nullptr)) return path;
        if (parameter != nullptr && (!is_member || object.is_in_container))
            return path.replace(at, object.handle.size(), parameter->handle);
        if (holder.object->index >= object.index) return path;
        return path.replace(at, object.handle.size(), in_students_names(model, holder, sizeof(void*)));
    }
    const Object* parameter = parameter_for(model, object);
    if (parameter == nullptr || !path.starts_with(object.handle)) return path;
    const std::string rest = path.substr(object.handle.size());
    if (model.type(parameter->element).kind == trace::TypeKind::reference || rest.starts_with('['))
        return parameter->handle + rest;
    return rest.starts_with('.') ? parameter->handle + "->" + rest.substr(1) : "*" + parameter->handle;
}

std::string name_of_result(const Trial& trial, std::size_t index) {
    const std::vector<Result>& results = trial.details->results;
    if (index >= results.size()) return fmt::format("result {}", index);
    const Result& result = results[index];
    const Model& model = trial.run->model;
    if (const analysis::Place place = flow_of(trial).deliveries[index].place)
        return in_students_names(model, place, result.size);
    if (!result.text.empty()) {
        const auto first = std::ranges::find(results, result.line, &Result::line) - results.begin();
        return fmt::format("item {} on line {} of the output", index - first + 1, result.line);
    }
    const auto driver =
        std::ranges::find(model.trace.sources, true, &trace::Source::is_given) - model.trace.sources.begin();
    if (result.line != 0 && driver < std::ssize(model.trace.sources)) {
        const auto calls = trial.run->source.calls({static_cast<std::uint32_t>(driver), result.line}, "result");
        if (calls.size() == 1) return fmt::format("result {} ({})", index, calls.front().argument(0).text());
    }
    return fmt::format("{} {}", result.size == 0 && result.kind == Result::Kind::integer ? "byte" : "result", index);
}

// A kernel's store of that value, in a place that is like the result's own. Some values are rare enough by themselves.
const Stored* stored_like(const Trial& trial, const Result& wanted, analysis::Place place) {
    const Model& model = trial.run->model;
    const auto field_at = [&](analysis::Place at) {
        const trace::Field* field = path_of(model, at).field;
        return field != nullptr ? field->name : "";
    };
    const Details& details = *trial.details;
    const Stored* found = nullptr;
    for (const Stored& each : flow_of(trial).stored) {
        if (!details.comparison->agree({each.value, wanted.kind}, wanted)) continue;
        if (place && each.place.offset == place.offset && field_at(each.place) == field_at(place)) return &each;
        const bool is_rare = (std::abs(wanted.value) > 1000 || wanted.value != std::floor(wanted.value)) &&
                             details.as_shown(each.value) == details.as_shown(wanted.value);
        if (is_rare) found = &each;
    }
    return found;
}

// A common value is known by its company: a kernel stored it beside the result before it, or the one after.
const Stored* stored_in_a_row(const Trial& trial, std::size_t index) {
    const Details& details = *trial.details;
    const std::vector<Stored>& stored = flow_of(trial).stored;
    const auto shows = [&](std::size_t store, std::size_t result) {
        return store < stored.size() && result < details.judged.size() &&
               details.judged[result].kind != Result::Kind::word &&
               details.as_shown(stored[store].value) == details.as_shown(details.judged[result].value);
    };
    for (std::size_t at = stored.size(); at-- > 0;) {
        if (shows(at, index) && stored[at].value != 0 && (shows(at + 1, index + 1) || shows(at - 1, index - 1)))
            return &stored[at];
    }
    return nullptr;
}

// For a result that was printed or worked out on the spot, and that no kernel stored.
Complaint complaint_without_origin(const Trial& trial, const Stored* right) {
    const Flow& flow = flow_of(trial);
    if (flow.has_kernel_stored && flow.first_fetch == analysis::never && !flow.has_lost_sight) {
        return {" Nothing that a kernel stored came back to the host.", launch_line(trial),
                "After the kernel, copy its results from the device, and hand those back.", "results-not-fetched",
                "Results are left on the device"};
    }
    if (right != nullptr) {
        return {fmt::format(" A kernel stored the right value in {}, at {}.",
                            path_of(trial.run->model, right->place).text, line_in_words(trial, right->at)),
                right->at, "Follow that value from the device to where it is handed back.", "host-stores-another-value",
                "The host hands back the wrong values"};
    }
    return {"", launch_line(trial),
            "Work this result out by hand from the input, and follow it from the kernel to where it is handed back.",
            course::key_without_cause, "A wrong result, for which no cause was found"};
}

// The reason is to follow the sentence about the value.
Complaint complaint_by_origin(const Trial& trial, std::size_t index) {
    const Details& details = *trial.details;
    const Flow& flow = flow_of(trial);
    const Delivery delivery = index < flow.deliveries.size() ? flow.deliveries[index] : Delivery();
    Origin origin = delivery.origin;
    const bool is_number =
        details.expected[index].kind != Result::Kind::word && details.judged[index].kind != Result::Kind::word;
    if (!is_number)
        return {"", launch_line(trial), "Print just what the task asks for. Anything else can go to stderr.",
                "output-format", "The output is not in the form asked for"};
    const Stored* right =
        origin.kind != Origin::Kind::kernel ? stored_like(trial, details.expected[index], delivery.place) : nullptr;
    if (right != nullptr && origin.kind != Origin::Kind::host && !origin.was_on_device &&
        (delivery.place || flow.first_fetch == analysis::never)) {
        return {fmt::format(" The device has the right value in {}, where {} stored it, and it was never fetched.",
                            path_of(trial.run->model, right->place).text, line_in_words(trial, right->at)),
                right->at, "After the kernel, copy that value from the device to where the caller reads it.",
                "results-not-fetched", "Results are left on the device"};
    }
    if (const Stored* same = origin.kind != Origin::Kind::kernel && !origin.was_on_device
                                 ? stored_like(trial, details.judged[index], {})
                                 : nullptr)
        origin = {Origin::Kind::kernel, same->at};
    if (const Stored* same = delivery.place || origin.at || flow.first_fetch == analysis::never
                                 ? nullptr
                                 : stored_in_a_row(trial, index))
        origin = {Origin::Kind::kernel, same->at};
    const std::string line = origin.at ? line_in_words(trial, origin.at) : "a library's code";
    if (origin.kind == Origin::Kind::kernel) {
        return {fmt::format(" A kernel stored it, at {}.", line), origin.at,
                "Work this result out by hand from the input, and compare it with what that line computes and the "
                "elements that it reads.",
                "kernel-computes-another-value", "The kernel's formula or indices are wrong"};
    }
    if (origin.was_on_device) {
        return {" It came back from the device, where no thread had written it.", launch_line(trial),
                "Check that the launch has a thread for this element, that the guard lets it through, and that you "
                "fetch the array which the kernel wrote.",
                "element-not-computed", "No thread writes some of the results"};
    }
    if (origin.kind == Origin::Kind::host) {
        return {
            fmt::format(" The host stored it, at {}.", line), origin.at,
            "Check that this line takes its value from what was fetched after the kernel, and from the right element.",
            "host-stores-another-value", "The host hands back the wrong values"};
    }
    if (delivery.place) {
        return {" Nothing of yours wrote it.", launch_line(trial),
                "Have a kernel compute it, and then copy it back to where the caller reads it.", "result-never-written",
                "Some results are never handed back"};
    }
    return complaint_without_origin(trial, right);
}

std::string values_in_words(const Trial& trial, std::size_t index) {
    const Details& details = *trial.details;
    const Result& result = details.judged[index];
    Result expected = details.expected[index];
    const bool are_numbers = result.kind != Result::Kind::word && expected.kind != Result::Kind::word;
    const double allowance = are_numbers ? details.comparison->allowance(result, expected) : 0;
    if (expected.kind == Result::Kind::unknown) expected.kind = result.kind;
    return fmt::format(
        "{} is {}, and should be {}{}.", name_of_result(trial, index), result.in_words(), expected.in_words(),
        allowance > 0 && std::isfinite(allowance) ? fmt::format(" (give or take {:.2g})", allowance) : "");
}

Complaint complaint_about_ending(const Trial& trial) {
    const Details& details = *trial.details;
    const auto& end = trial.run->model.end;
    const std::size_t count = details.judged.size();
    const trace::Line at = end->at && !is_given(trial.run->model, end->at) ? end->at : launch_line(trial);
    if (end->kind != trace::EndKind::exited)
        return {fmt::format("the program crashed at {}.", line_in_words(trial, end->at)), at,
                "Mend what made it crash.", "crash", "The program crashes"};
    if (count < details.expected.size() && trial.run->trace.exit_code != 0) {
        return {
            fmt::format("the program gave up with status {} before it had its results.", trial.run->trace.exit_code),
            at, "Read what it printed, and find the test that made it give up.", "gave-up", "The program gives up"};
    }
    return {fmt::format("the number of results is {}, and should be {}.{}",
                        count < details.expected.size() ? std::to_string(count) : "too large", details.expected.size(),
                        details.first_wrong ? " Also, " + values_in_words(trial, *details.first_wrong) : ""),
            at, "Hand back exactly the results that the task asks for. Anything else that you print can go to stderr.",
            "number-of-results", "There are too few or too many results"};
}

Loss loss_in(const Trial& trial) {
    const Details& details = *trial.details;
    Loss loss{.trial = &trial, .blame = Loss::Blame::shared};
    if (trial.run->model.end->kind != trace::EndKind::exited || details.judged.size() != details.expected.size()) {
        loss.complaint = complaint_about_ending(trial);
    } else {
        const std::size_t index = details.first_wrong.value_or(0);
        loss.complaint = complaint_by_origin(trial, index);
        if (was_cut_short(trial)) loss.complaint.reason.clear();
        loss.complaint.reason.insert(0, values_in_words(trial, index));
        if (details.wrong_count > 1)
            loss.complaint.reason +=
                fmt::format(" {} of the {} results are wrong.", details.wrong_count, details.expected.size());
        const Flow& flow = flow_of(trial);
        if (index < flow.deliveries.size() && flow.deliveries[index].place) {
            const Delivery& delivery = flow.deliveries[index];
            loss.wrong_result = {delivery.place.object->birth->id, delivery.place.offset,
                                 std::max({delivery.time, flow.last_kernel, delivery.place.object->born})};
        }
    }
    loss.complaint.reason.insert(0, details.plan.name + ", ");
    if (const analysis::Finding* mistake = mistake_in(trial)) {
        loss.complaint = complaint_of(*mistake, fmt::format("{} {}: {}.", loss.complaint.reason,
                                                            trial.run->source.label(mistake->cause), mistake->message));
    }
    return loss;
}

}  // namespace

Judged judge_results(const std::vector<Trial>& trials) {
    const Trial* first = nullptr;
    for (const Trial& trial : trials) {
        if (trial.details->is_right || (first != nullptr && trial.details->plan.is_grading_only)) continue;
        if (mistake_in(trial) != nullptr) return loss_in(trial);
        if (first == nullptr) first = &trial;
    }
    return first != nullptr ? Judged(loss_in(*first)) : std::nullopt;
}

}  // namespace structlab::judge
