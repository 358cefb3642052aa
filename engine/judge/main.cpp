// structlab-judge FOLDER: runs an answer, and then the exercise's criteria on what came of it (course/judge_call.h).
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "analysis/source/tokens.h"
#include "judge/hearing.h"

namespace structlab::judge {
namespace {

namespace fs = std::filesystem;
using course::Exercise;
using course::Outcome;

// Stops at the first run that cannot be judged.
Outcome run_trials(const Exercise& exercise, const StagedProgram& program, const course::Attempt& attempt,
                   const std::vector<Planned>& plan, std::vector<Trial>& trials) {
    for (const Planned& planned : plan) {
        trials.push_back(run_trial(exercise, program, attempt, planned, static_cast<int>(trials.size()) + 1));
        const analysis::Status status = trials.back().run->status;
        if (status == analysis::Status::compile_error) return Outcome::compile_error;
        if (status == analysis::Status::limit) return Outcome::limit;
        if (status == analysis::Status::unsupported) return Outcome::unsupported;
    }
    return Outcome::pass;
}

void run_criteria(const Exercise& exercise, Hearing& state) {
    const auto add = [&](const std::string& name, int points, const std::function<Judged()>& judge) {
        state.begin(name, points);
        if (state.can_judge()) state.losses.back() = judge();
    };
    const course::UsualPoints& points = exercise.lab.points;
    if (exercise.has_criteria_file()) {
        run_cases(exercise.id);
    } else {
        add("The results are right", points.results, [&] { return judge_results(state.trials); });
        if (points.kernel > 0)
            add("A kernel computed them", points.kernel, [&] { return judge_kernel_work(state.kernel_work()); });
        if (points.mistakes > 0)
            add("The run has no mistakes", points.mistakes, [&] { return judge_findings(state.trials); });
        if (points.freed > 0)
            add("All device memory is freed", points.freed, [&] { return judge_leaks(state.trials); });
    }
    for (const course::Technique& technique : exercise.lab.techniques)
        add(technique.name, technique.points, [&] { return judge_technique(state.trials, technique); });
}

// A run that crashes never shows what was mended further on.
std::vector<std::string> memory_calls_in(const course::AnswerFiles& files) {
    std::vector<std::string> names;
    for (const auto& [path, text] : files) {
        for (const std::string_view word : analysis::words_in(text)) {
            if (word.starts_with("cudaM") || word.starts_with("cudaFree") || word.starts_with("cudaHost") ||
                word.starts_with("cudaGetSymbol"))
                names.emplace_back(word);
        }
    }
    return names;
}

// A starter with a pitfall is itself a real kernel with one slip, and an edit that changes nothing must not be paid so.
bool behaves_as_a_starter(const Exercise& exercise, const StagedProgram& answer, const std::vector<Planned>& plan,
                          const std::vector<Trial>& trials) {
    const auto behaves_as = [&](const fs::path& starter) {
        if (memory_calls_in(answer.files) != memory_calls_in(files_of_answer(exercise, starter))) return false;
        const course::Attempt attempt{.file = starter};
        const StagedProgram program(exercise, attempt);
        std::vector<Trial> starters;
        return run_trials(exercise, program, attempt, plan, starters) == Outcome::pass &&
               std::ranges::equal(trials, starters, {}, behaviour_of, behaviour_of);
    };
    const auto has_its_finding = [&](const Trial& trial) {
        return std::ranges::count(trial.run->findings, exercise.starter_finding, &analysis::Finding::code) > 0;
    };
    return (std::ranges::any_of(trials, has_its_finding) && behaves_as(exercise.starter)) ||
           std::ranges::any_of(exercise.earlier_starters, behaves_as);
}

void bound_by_the_starter(const Exercise& exercise, const StagedProgram& program, const std::vector<Planned>& plan,
                          Hearing& state) {
    course::Verdict& verdict = state.verdict;
    if (verdict.outcome != Outcome::wrong && verdict.outcome != Outcome::undecided) return;
    if (is_unchanged(exercise, program.files)) {
        verdict.bounds = {.most = 0, .reason = "This is the starter, unchanged, which earns nothing."};
    } else if (verdict.bounds.most == 1 && behaves_as_a_starter(exercise, program, plan, state.trials)) {
        verdict.bounds = {.most = course::most_without_kernel_work,
                          .reason = fmt::format(
                              "This does just what the starter does, with the same mistake, so it earns at most {}%.",
                              100 * course::most_without_kernel_work)};
    } else {
        return;
    }
    verdict.outcome = Outcome::wrong;
    verdict.problem.clear();
    for (course::Criterion& criterion : verdict.criteria) criterion.is_waived = false;
}

// Gives where its wrong result lies.
course::Spot show_a_trial(const Exercise& exercise, const course::Attempt& attempt, Hearing& state) {
    const auto lost = std::ranges::find_if(state.losses, [](const Judged& loss) { return loss.has_value(); });
    const Loss first = (lost != state.losses.end() ? *lost : std::nullopt).value_or(Loss{&state.trials.front()});
    const bool is_chosen = attempt.shown_trial > 0 && attempt.shown_trial <= std::ssize(state.trials);
    const Trial& shown = is_chosen ? state.trials[attempt.shown_trial - 1] : *first.trial;
    state.verdict.run = shown.run;
    state.verdict.trial = shown_trial(exercise, shown, attempt.seed);
    return &shown == first.trial ? first.wrong_result : course::Spot();
}

void judge(const fs::path& folder) {
    const course::Order order = course::read_order(folder);
    const course::Attempt& attempt = order.attempt;
    const Exercise exercise = course::load_exercise(fs::absolute(order.exercise));
    const Trials* made = exercise.has_criteria_file() ? &load_criteria(exercise) : nullptr;
    Hearing& state = hearing();
    course::Verdict& verdict = state.verdict;
    if (attempt.file.empty()) {
        if (!order.recording_folder.empty()) record_solution(exercise, attempt, order.recording_folder);
        verdict.outcome = Outcome::compile_error;
        run_criteria(exercise, state);
        return write_verdict(verdict, {}, folder);
    }
    const std::vector<Planned> plan = plan_trials(exercise, made, attempt);
    if (plan.empty() || attempt.shown_trial > std::ssize(plan))
        throw base::Error(
            fmt::format("{} has no trial {}: it has {}", exercise.id, std::max(attempt.shown_trial, 1), plan.size()));
    const StagedProgram program(exercise, attempt);
    verdict.notes = program.notes;
    state.are_kernels_skipped = attempt.skips_kernels;
    verdict.outcome = run_trials(exercise, program, attempt, plan, state.trials);
    if (state.can_judge() && !exercise.lab.techniques.empty()) verdict.notes.push_back(counts_in_words(state.trials));
    run_criteria(exercise, state);
    const bool has_run = state.can_judge();
    settle(verdict, state.losses, state.work);
    bound_by_the_starter(exercise, program, plan, state);
    if (has_run && !std::ranges::all_of(plan, [](const Planned& each) { return each.expected.has_value(); })) {
        verdict.outcome = Outcome::undecided;
        verdict.problem = fmt::format(
            "The results were not compared: this copy of the exercise knows the right ones only for seed {}.",
            exercise.lab.recorded_seed.value_or(1));
        verdict.criteria.front().passed = false;
    }
    const course::Spot wrong_result = show_a_trial(exercise, attempt, state);
    write_verdict(verdict, wrong_result, folder);
}

}  // namespace
}  // namespace structlab::judge

int main(int count, char** arguments) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Bubblewrap leaves a process for init to collect, and the init of a container may never do that.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    try {
        if (count != 2)
            throw structlab::base::Error("structlab-judge is run by `structlab check` and `structlab grade`");
        structlab::judge::judge(arguments[1]);
        while (waitpid(-1, nullptr, WNOHANG) > 0) {
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
