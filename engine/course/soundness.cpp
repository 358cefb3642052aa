#include "course/soundness.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "course/inside_captions.h"
#include "course/judge_call.h"

namespace structlab::course {
namespace {

namespace fs = std::filesystem;
using Flaws = std::vector<std::string>;

// Those that `check` and `grade` use come first.
constexpr std::array<std::uint64_t, 5> solution_seeds{1, 20011, 2, 3, 4};
constexpr std::array<std::uint64_t, 3> other_seeds{1, 5, 6};
constexpr std::string_view passes = "// passes";
constexpr std::string_view fails = "// fails: ";
constexpr std::string_view fails_several = "// fails, among others: ";
constexpr std::string_view fails_as_starter = "// fails, as the starter does: ";

std::string findings_in_words(const analysis::Analysis& run) {
    std::string text;
    for (const analysis::Finding& finding : run.findings)
        text += fmt::format("{}{} (line {})", text.empty() ? "" : ", ", finding.code, finding.cause.line);
    return text.empty() ? "no finding" : text;
}

std::string outcome_in_words(const Verdict& verdict) {
    const auto failed = std::ranges::find(verdict.criteria, false, &Criterion::passed);
    if (!verdict.problem.empty()) return verdict.problem;
    return failed == verdict.criteria.end() ? "it passes"
                                            : fmt::format("it fails '{}': {}", failed->name, failed->detail);
}

bool fails_on(const Verdict& verdict, std::string_view name) {
    return (verdict.outcome == Outcome::wrong || verdict.outcome == Outcome::compile_error) &&
           std::ranges::any_of(verdict.criteria,
                               [&](const Criterion& each) { return !each.passed && each.name == name; });
}

void try_program(const Lesson& lesson, bool fixed, Flaws& flaws) {
    const analysis::Analysis run(toolchain::record(lesson.request(fixed)));
    const std::string name = lesson.program(fixed).filename();
    const bool is_sound = fixed || lesson.finding.empty();
    if (is_sound && !run.findings.empty()) flaws.push_back(name + " gets " + findings_in_words(run));
    if (!is_sound && (run.findings.size() != 1 || run.findings[0].code != lesson.finding))
        flaws.push_back(
            fmt::format("{} should get only {}, and gets {}", name, lesson.finding, findings_in_words(run)));
    std::vector<std::string> shown = lesson.captions_for(run, fixed);
    for (const InsideCaption& inside : captions_inside(lesson, run, fixed)) shown.push_back(inside.text);
    for (const Caption& caption : lesson.captions) {
        if (caption.in_fixed == fixed && std::ranges::count(shown, caption.text) == 0)
            flaws.push_back(fmt::format("the caption for '{}' number {}{} is on no step of {}", caption.step,
                                        caption.nth, caption.after.empty() ? "" : ", after '" + caption.after + "',",
                                        name));
    }
}

void try_other_fix(const Lesson& lesson, const OtherFix& other, Flaws& flaws) {
    if (other.program.empty()) return;
    const analysis::Analysis run(toolchain::record(lesson.request(other)));
    const std::string name = other.program.lexically_relative(lesson.folder);
    if (!other.finding.empty()) {
        if (run.findings.empty() || run.findings[0].code != other.finding)
            flaws.push_back(
                fmt::format("{} should get {} first, and gets {}", name, other.finding, findings_in_words(run)));
    } else if (!run.findings.empty()) {
        flaws.push_back(name + " gets " + findings_in_words(run));
    } else if (run.trace.exit_code != 0) {
        flaws.push_back(fmt::format("{} ends with status {}", name, run.trace.exit_code));
    }
}

std::string share_in_words(const Verdict& verdict) { return fmt::format("{:.0f}%", 100 * verdict.share()); }

void try_starter(const Exercise& exercise, Flaws& flaws) {
    const Verdict verdict = check(exercise, {.file = exercise.starter});
    if (!exercise.starter_fails.empty()) {
        if (verdict.outcome != Outcome::wrong || !fails_on(verdict, exercise.starter_fails))
            flaws.push_back(fmt::format("the starter should compile and fail '{}', and {}", exercise.starter_fails,
                                        outcome_in_words(verdict)));
    } else if (verdict.outcome != Outcome::wrong && verdict.outcome != Outcome::compile_error) {
        return flaws.push_back("the starter should be wrong, and " + outcome_in_words(verdict));
    } else if (!exercise.starter_finding.empty()) {
        const auto& found = verdict.run->findings;
        if (found.empty() || found[0].code != exercise.starter_finding) {
            flaws.push_back(fmt::format("the starter should get {} first, and gets {}", exercise.starter_finding,
                                        findings_in_words(*verdict.run)));
        } else if (verdict.run->trace.sources[found[0].cause.file].is_given) {
            flaws.emplace_back("the cause of the starter's finding is not in the student's file");
        }
    }
    if (flaws.empty() && verdict.share() > 0)
        flaws.push_back("the starter should earn nothing, and earns " + share_in_words(verdict));
}

// Gives the first verdict, unless it has found a flaw.
std::optional<Verdict> try_right_answer(const Exercise& exercise, const fs::path& file, const std::string& name,
                                        std::span<const std::uint64_t> seeds, Flaws& flaws) {
    std::optional<Verdict> first;
    for (const std::uint64_t seed : seeds) {
        Verdict verdict = check(exercise, {.file = file, .seed = seed, .is_grading = true});
        if (verdict.outcome != Outcome::pass) {
            flaws.push_back(fmt::format("{} should pass with seed {}, and {}", name, seed, outcome_in_words(verdict)));
            return std::nullopt;
        }
        if (!first) first = std::move(verdict);
    }
    return first;
}

bool finds_no_kernel_work(const Criterion& criterion) {
    return criterion.key == "computed-on-the-host" || criterion.key == "no-kernel-work";
}

void try_solution(const Exercise& exercise, Flaws& flaws) {
    const std::optional<Verdict> verdict =
        try_right_answer(exercise, exercise.solution, "the solution", solution_seeds, flaws);
    if (!verdict) return;
    if (!verdict->run->findings.empty())
        return flaws.push_back("the solution gets " + findings_in_words(*verdict->run));
    const Verdict idle = check(exercise, {.file = exercise.solution, .skips_kernels = true});
    const bool asks_for_kernel_work = exercise.has_criteria_file()
                                          ? std::ranges::any_of(idle.criteria, finds_no_kernel_work)
                                          : exercise.lab.points.kernel > 0;
    if (idle.outcome == Outcome::pass || (asks_for_kernel_work && idle.share() > most_without_kernel_work))
        flaws.push_back(
            fmt::format("with its kernels doing nothing, the solution still earns {}", share_in_words(idle)));
}

void try_wrong_answer(const Exercise& exercise, const fs::path& file, const std::string& claim, const std::string& name,
                      Flaws& flaws) {
    const Verdict verdict = check(exercise, {.file = file, .is_grading = true});
    const std::string criterion = claim.substr(claim.find(": ") + 2);
    if (!fails_on(verdict, criterion))
        return flaws.push_back(fmt::format("{} says '{}', and {}", name, claim, outcome_in_words(verdict)));
    if (verdict.outcome == Outcome::compile_error || claim.starts_with(fails_several)) return;
    if (claim.starts_with(fails_as_starter)) {
        if (verdict.share() > most_without_kernel_work)
            flaws.push_back(fmt::format("{} says that it mends nothing, and earns {}", name, share_in_words(verdict)));
        return;
    }
    const bool does_nothing = verdict.run->model.launches.empty() && verdict.run->findings.empty();
    if (does_nothing || finds_no_kernel_work(*std::ranges::find(verdict.criteria, criterion, &Criterion::name))) {
        if (verdict.share() > most_without_kernel_work)
            flaws.push_back(fmt::format("{} does no work in a kernel, and earns {}", name, share_in_words(verdict)));
    } else if (verdict.share() < least_after_one_slip) {
        flaws.push_back(fmt::format(
            "{} earns only {}. {} If it has more than one slip, start it with '{}', and if it mends nothing, with '{}'",
            name, share_in_words(verdict), verdict.bounds.reason, fails_several, fails_as_starter));
    }
}

void try_others(const Exercise& exercise, Flaws& flaws) {
    const fs::path folder = exercise.solution.parent_path() / "others";
    std::error_code missing;
    const std::set<fs::path> entries(fs::directory_iterator(folder, missing), fs::directory_iterator{});
    std::size_t right = 0;
    std::size_t wrong = 0;
    for (const fs::path& entry : entries) {
        const fs::path file = fs::is_directory(entry) ? entry / exercise.files.front() : entry;
        if (file.extension() != ".cu") continue;
        const std::string text = base::read_source(file);
        std::string claim = text.substr(0, text.find('\n'));
        claim.erase(claim.find_last_not_of(" \t") + 1);
        const std::string name = "others/" + file.lexically_relative(folder).string();
        if (claim == passes) {
            ++right;
            try_right_answer(exercise, file, name, other_seeds, flaws);
        } else if (claim.starts_with(fails) || claim.starts_with(fails_several) ||
                   claim.starts_with(fails_as_starter)) {
            ++wrong;
            try_wrong_answer(exercise, file, claim, name, flaws);
        } else {
            flaws.push_back(
                fmt::format("{} must start with '{}', or with '{}' and a criterion's name", name, passes, fails));
        }
    }
    // The usual criteria have been tried elsewhere.
    if (exercise.has_criteria_file() && (right < 1 || wrong < 2))
        flaws.push_back(fmt::format("{} needs one more right answer and two wrong ones, and has {} and {}",
                                    folder.string(), right, wrong));
}

}  // namespace

Flaws flaws_of(const Lesson& lesson) {
    Flaws flaws;
    if (lesson.choices.size() < 2 || std::ranges::count(lesson.choices, true, &Choice::is_right) != 1)
        flaws.emplace_back("the question needs one right choice, and at least one wrong one");
    for (const bool fixed : {false, true}) try_program(lesson, fixed, flaws);
    for (const OtherFix& other : lesson.other_fixes) try_other_fix(lesson, other, flaws);
    return flaws;
}

Flaws flaws_of(const Exercise& exercise) {
    Flaws flaws;
    try_starter(exercise, flaws);
    if (!exercise.has_solution()) return flaws;
    try_solution(exercise, flaws);
    try_others(exercise, flaws);
    return flaws;
}

}  // namespace structlab::course
