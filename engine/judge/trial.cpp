#include "judge/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "course/judge_call.h"

namespace structlab::judge {
namespace {

using course::Result;

constexpr std::size_t longest_input_shown = 240;
constexpr std::size_t longest_output_shown = 1600;

// A format such as %g gives some values more places than others, and a round one fewer.
double grain_of(const std::vector<Result>& results) {
    std::vector<double> units;
    for (const Result& result : results) {
        if (result.unit > 0 && std::isfinite(result.unit)) units.push_back(result.unit);
    }
    std::ranges::sort(units);
    return units.empty() ? 0 : units[units.size() * 4 / 5];
}

void compare(Details& details, const course::Tolerance& tolerance) {
    const bool has_reals =
        std::ranges::any_of(details.plan.inputs, [](double input) { return input != std::floor(input); });
    const course::Comparison& comparison = details.comparison.emplace(details.expected, tolerance, has_reals);
    for (std::size_t index = 0; index < std::min(details.judged.size(), details.expected.size()); ++index) {
        if (comparison.agree(details.judged[index], details.expected[index])) continue;
        if (details.wrong_count++ == 0) details.first_wrong = index;
    }
    details.is_right = !details.first_wrong && details.judged.size() == details.expected.size();
}

std::vector<double> values_of(const std::vector<Result>& results) {
    std::vector<double> values(results.size());
    std::ranges::transform(results, values.begin(), &Result::value);
    return values;
}

std::string input_in_words(const Setup& setup) {
    std::string text;
    for (const std::string& argument : setup.arguments)
        text += (text.empty() ? "arguments: " : " ") + base::shell_word(argument);
    const std::string input = setup.input.substr(0, setup.input.find_last_not_of(" \r\n") + 1);
    text += (text.empty() || input.empty() ? "" : "\n") + input.substr(0, longest_input_shown + 1);
    if (text.size() > longest_input_shown)
        text = text.substr(0, std::min(text.find_last_of(" \n", longest_input_shown), longest_input_shown)) + " …";
    return base::printable(text);
}

std::string output_in_words(std::string text) {
    if (text.size() > longest_output_shown)
        text.replace(longest_output_shown / 2, text.size() - longest_output_shown, "\n…\n");
    return base::printable(text);
}

// The function that the given code calls, or main, or else the last one. Nothing if the answer has none.
trace::Line entry_of_answer(const analysis::Analysis& run) {
    std::unordered_set<std::string_view> called{"main"};
    std::vector<analysis::Phrase> names;
    for (const analysis::Statement* statement : run.source.all_statements()) {
        if (statement->kind != analysis::StatementKind::function) continue;
        if (!run.trace.sources[statement->whole.file()].is_given) {
            names.push_back(statement->signature().callee);
            continue;
        }
        for (const analysis::CallPhrase& call : statement->whole.calls()) called.insert(call.callee.name());
    }
    const auto entry =
        std::ranges::find_if(names, [&](const analysis::Phrase& name) { return called.contains(name.name()); });
    return entry != names.end() ? entry->line() : names.empty() ? trace::Line() : names.back().line();
}

}  // namespace

double Details::as_shown(double value) const { return canonical(grain > 0 ? std::round(value / grain) : value); }

Trial run_trial(const course::Exercise& exercise, const StagedProgram& program, const course::Attempt& attempt,
                Planned plan, int number) {
    const auto details = std::make_shared<Details>(Details{.number = number, .plan = std::move(plan)});
    const Setup& setup = details->plan.setup;
    // One too many is enough to tell.
    const std::size_t most = details->plan.expected ? details->plan.expected->size() + 1 : SIZE_MAX;
    Ran ran = program.run(
        setup, {.skips_kernels = attempt.skips_kernels,
                .counts = !exercise.lab.techniques.empty(),
                .counts_traffic = std::ranges::any_of(exercise.lab.techniques, &course::Technique::is_on_traffic),
                .keeping = attempt.keeping});
    details->judged = details->results = results_in(exercise, ran.results, most);
    // Only the virtual run knows what kernels touched.
    if (attempt.real_gpu) details->judged = results_in(exercise, program.run(setup, {.real_gpu = true}).results, most);
    details->expected = details->plan.expected.value_or(details->judged);
    details->counts = std::move(ran.counts);
    details->traffic = std::move(ran.traffic);
    details->grain = grain_of(details->results);
    details->results_without_kernels = [&exercise, &program, &setup, most] {
        return results_in(exercise, program.run(setup, {.skips_kernels = true}).results, most);
    };
    compare(*details, exercise.lab.tolerance);
    ran.trace.has_fixed_limits = true;
    const auto run = std::make_shared<analysis::Analysis>(std::move(ran.trace));
    details->is_right &= run->model.end.event != nullptr && run->model.end->kind == trace::EndKind::exited;
    return {details->plan.size,
            {details->plan.inputs, values_of(details->expected)},
            values_of(details->judged),
            run,
            details};
}

const Flow& flow_of(const Trial& trial) {
    const Details& details = *trial.details;
    if (details.flow) return *details.flow;
    std::unordered_set<double> inputs;
    std::unordered_set<double> results;
    for (const double input : details.plan.inputs) inputs.insert(canonical(input));
    for (const Result& result : details.expected) results.insert(details.as_shown(result.value));
    return details.flow.emplace(flow_of(*trial.run, details.results, [&](double value) {
        return inputs.contains(canonical(value)) ||
               (details.as_shown(value) != 0 && results.contains(details.as_shown(value)));
    }));
}

const analysis::Finding* mistake_in(const Trial& trial) {
    const auto found = std::ranges::find_if(trial.run->findings, [](const analysis::Finding& finding) {
        return course::counts(finding) && !finding.is_unreleased_memory();
    });
    return found == trial.run->findings.end() ? nullptr : &*found;
}

bool was_cut_short(const Trial& trial) {
    const analysis::Model& model = trial.run->model;
    const auto is_refused = [](const auto& call) { return call->kind == trace::CallKind::launch && call->failed(); };
    return model.end->kind != trace::EndKind::exited ||
           std::ranges::any_of(model.faults, [](const auto& fault) { return fault->fatal; }) ||
           (!trial.details->is_right &&
            (trial.run->trace.exit_code != 0 || std::ranges::any_of(model.calls, is_refused)));
}

trace::Line launch_line(const Trial& trial) {
    const analysis::Model& model = trial.run->model;
    const auto is_students = [&](trace::Line at) { return at && !model.trace.sources[at.file].is_given; };
    for (const auto& launch : model.launches) {
        if (is_students(model.steps[launch.step]->at)) return model.steps[launch.step]->at;
        if (is_students(launch->declared)) return launch->declared;
    }
    const auto first =
        std::ranges::find_if(model.steps, [&](const analysis::StepInfo& step) { return is_students(step->at); });
    return first != model.steps.end() ? (*first)->at : entry_of_answer(*trial.run);
}

std::string line_in_words(const Trial& trial, trace::Line at) { return "l" + trial.run->source.label(at).substr(1); }

course::ShownTrial shown_trial(const course::Exercise& exercise, const Trial& trial, std::uint64_t seed) {
    const Details& details = *trial.details;
    if (trial.run->trace.build != trace::BuildStatus::built) return {};
    if (details.plan.is_grading_only) return {details.number, true};
    return {
        details.number, false, input_in_words(details.plan.setup),
        output_in_words(trial.run->trace.standard_output + trial.run->trace.standard_error),
        fmt::format("structlab check {} --seed {} --trial {}", base::shell_word(exercise.id), seed, details.number)};
}

std::string behaviour_of(const Trial& trial) {
    using trace::CallKind;
    std::string text;
    bool is_about_order = false;
    for (const analysis::Finding& finding : trial.run->findings) {
        if (course::counts(finding)) text += fmt::format("{}\n", row_of(finding.pattern).name);
        is_about_order |= finding.pattern == analysis::Pattern::missing_wait;
    }
    for (const auto& call : trial.run->model.calls) {
        const bool only_asks = call->kind == CallKind::last_error || call->kind == CallKind::wait;
        if (call->kind != CallKind::other && (is_about_order || !only_asks))
            text += fmt::format("{} {} {}\n", call->name, call->size, call->status);
    }
    for (const Result& result : trial.details->results) text += result.in_words() + " ";
    return text;
}

}  // namespace structlab::judge
