#include "course/judge_call.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/process.h"
#include "toolchain/installation.h"

namespace structlab::course {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, file, seed, real_gpu, shown_as, is_grading, shown_trial, skips_kernels,
                                   keeping)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, exercise, attempt, recording_folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, object, offset, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, outcome, criteria, problem, bounds, notes, trial)

namespace {

namespace fs = std::filesystem;

// CBOR, because a path need not be UTF-8.
void write_message(const fs::path& file, const nlohmann::json& message) {
    std::string bytes;
    nlohmann::json::to_cbor(message, bytes);
    base::write_file(file, bytes);
}

nlohmann::json read_message(const fs::path& file) { return nlohmann::json::from_cbor(base::read_file(file)); }

std::optional<analysis::Finding> moment_of(const analysis::Analysis& run, const Spot& wrong_result) {
    const analysis::Object* object = run.model.object(wrong_result.object);
    for (const analysis::Finding& finding : run.findings) {
        if (counts(finding) && (object == nullptr || !finding.is_unreleased_memory())) return finding;
    }
    if (object == nullptr) return std::nullopt;
    const trace::StepIndex step = run.model.step_at(wrong_result.time);
    return analysis::Finding{.message = "This result is wrong",
                             .cause = run.model.steps[step]->at,
                             .symptom = run.model.steps[step]->at,
                             .step = step,
                             .time = run.model.steps[step].end,
                             .focus = {.target = {object, wrong_result.offset}, .label = "wrong result"},
                             .subjects = {object}};
}

}  // namespace

bool counts(const analysis::Finding& finding) { return finding.is_mistake() || finding.is_unreleased_memory(); }

Verdict call_judge(const Order& order) {
    const auto folder = std::make_shared<std::pair<base::ScratchFolder, fs::path>>();
    const base::ScratchFolder& scratch = folder->first;
    nlohmann::json message = order;
    if (order.attempt.sandbox) message["sandbox"] = *order.attempt.sandbox;
    write_message(scratch.path() / "order", message);
    const base::Finished finished =
        base::run_command({.arguments = {toolchain::program_folder() / "structlab-judge", scratch.path()}});
    if (finished.exit_code > 128)
        return {.problem = std::string("the judge was ended by a signal: ") + strsignal(finished.exit_code - 128)};
    if (finished.exit_code != 0)
        return {.problem = finished.errors.substr(0, finished.errors.find_last_not_of('\n') + 1)};
    const nlohmann::json answer = read_message(scratch.path() / "verdict");
    Verdict verdict = answer;
    if (order.attempt.file.empty()) return verdict;
    trace::Trace run = trace::load(scratch.path() / "trace");
    run.has_fixed_limits = true;
    folder->second = scratch.path() / "journal";
    if (fs::exists(folder->second)) run.journal = {folder, &folder->second};
    verdict.run = analysed_with_lessons(std::move(run));
    if (verdict.outcome != Outcome::pass) verdict.moment = moment_of(*verdict.run, answer.at("spot"));
    return verdict;
}

Order read_order(const fs::path& folder) {
    const nlohmann::json message = read_message(folder / "order");
    Order order = message;
    if (message.contains("sandbox")) order.attempt.sandbox = message["sandbox"].get<toolchain::Sandbox>();
    return order;
}

void write_verdict(const Verdict& verdict, const Spot& wrong_result, const fs::path& folder) {
    nlohmann::json message = verdict;
    message["spot"] = wrong_result;
    write_message(folder / "verdict", message);
    if (verdict.run) trace::save(verdict.run->trace, folder / "trace");
    if (verdict.run && verdict.run->trace.journal) fs::rename(*verdict.run->trace.journal, folder / "journal");
}

}  // namespace structlab::course
