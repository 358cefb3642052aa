// That verdicts are fair: who did the work, what a slip costs, and what the student is told.
#include "tests/support/verdicts.h"

#include "course/hints.h"

namespace structlab::tests {
namespace {

using course::Outcome;

course::Exercise built_in_exercise(const std::string& id) { return course::load_exercise(root() / "exercises" / id); }

course::Verdict recording_verdict(const char* answer) {
    return verdict_on_variant(built_in_exercise("shallow-copy"), "recordings.cu", answer);
}

std::string with_replaced(std::string text, const std::string& old, const std::string& replacement) {
    REQUIRE(text.find(old) != std::string::npos);
    return text.replace(text.find(old), old.size(), replacement);
}

// The solution, with one edit.
course::Verdict verdict_on_edit(const std::string& id, const std::string& old, const std::string& replacement) {
    const course::Exercise exercise = built_in_exercise(id);
    const ScratchFolder scratch;
    write_file(scratch.path() / "answer.cu", with_replaced(read_file(exercise.solution), old, replacement));
    return check(exercise, {.file = scratch.path() / "answer.cu"});
}

}  // namespace

TEST_CASE("Right answers pass, however their data travels", "[verdicts]") {
    for (const char* answer : {"plain", "cpu-reference", "checked-one-by-one", "two-kernels", "pairs-and-doubles",
                               "bytes", "a-launch-each"}) {
        const course::Verdict verdict = recording_verdict(answer);
        INFO(answer << ": " << reasons_of(verdict));
        CHECK((verdict.outcome == Outcome::pass && verdict.share() == 1));
    }
    CHECK(recording_verdict("prints").trial.output == "cleaning 5 samples\n");
}

TEST_CASE("Right results that no kernel computed earn a tenth", "[verdicts]") {
    for (const char* answer :
         {"host-only", "empty-kernel", "copying-kernel", "disguised", "results-as-arguments", "managed-touch",
          "inputs-sent-for-show", "kernel-unused", "wrong-kernel-right-host", "one-element", "round-trip"}) {
        const course::Verdict verdict = recording_verdict(answer);
        INFO(answer << ": " << reasons_of(verdict));
        CHECK((verdict.outcome == Outcome::wrong && verdict.criteria[0].passed && verdict.share() == 0.1));
        CHECK(verdict.criteria[1].key == "computed-on-the-host");
        if (std::string_view(answer) == "host-only")
            CHECK(verdict.criteria[1].line == line_tagged(*verdict.run, "in place"));
    }
}

TEST_CASE("Work that the host and kernels share goes to a person", "[verdicts]") {
    for (const char* answer : {"host-finishes", "inputs-read-for-show"}) {
        const course::Verdict verdict = recording_verdict(answer);
        INFO(answer << ": " << reasons_of(verdict));
        CHECK((verdict.outcome == Outcome::undecided && verdict.needs_a_person()));
        CHECK_THAT(verdict.problem, ContainsSubstring("cannot be told") && ContainsSubstring("line "));
    }
}

TEST_CASE("One slip is paid for once, and has a line, a name and a next step", "[verdicts]") {
    struct Slip {
        const char* answer;
        const char* tag;
        const char* key;
        const char* words;
    };
    for (const Slip& slip :
         {Slip{"one-sizeof-missing", "sizeof", "count-for-bytes", "r.samples[2] is "},
          Slip{"one-block-only", "one block", "too-few-threads", "r.samples[256] is "},
          Slip{"no-copy-back", nullptr, "results-not-fetched", "The device has the right value"},
          Slip{"wrong-formula", "wrong formula", "kernel-computes-another-value", "5 of the 5 results"}}) {
        const course::Verdict verdict = recording_verdict(slip.answer);
        INFO(slip.answer << ": " << reasons_of(verdict));
        const course::Criterion& results = verdict.criteria[0];
        CHECK(verdict.share() == 0.6);
        CHECK((results.key == slip.key && !results.next_step.empty() && results.line != 0 && verdict.moment));
        CHECK_THAT(results.detail, ContainsSubstring(slip.words));
        CHECK_THAT(results.detail, !ContainsSubstring("host read staged"));
        if (slip.tag != nullptr) CHECK(results.line == line_tagged(*verdict.run, slip.tag));
    }
    CHECK(recording_verdict("leaks").share() == 0.9);
    const course::ShownTrial trial = recording_verdict("one-block-only").trial;
    CHECK((trial.command == "structlab check shallow-copy --seed 1 --trial 4" && trial.input.starts_with("300 ")));
}

TEST_CASE("A starter earns nothing, and an edit that changes nothing a tenth", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("shallow-copy");
    const std::string starter = read_file(exercise.starter);
    CHECK(
        is_unchanged(exercise, {{"shallow-copy.cu", "// s01\n\n" + with_replaced(starter, "int  gain", "int gain")}}));
    CHECK(check(exercise, {.file = exercise.starter}).share() == 0);
    const ScratchFolder scratch;
    write_file(scratch.path() / "answer.cu", with_replaced(starter, "cudaFree(", "cudaDeviceSynchronize(); cudaFree("));
    CHECK(check(exercise, {.file = scratch.path() / "answer.cu"}).share() == 0.1);
}

TEST_CASE("The starter of an earlier release is still a starter", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("virtual-functions");
    CHECK(is_unchanged(exercise, files_of_answer(exercise, exercise.earlier_starters.at(0))));
    CHECK(!is_unchanged(exercise, files_of_answer(exercise, exercise.solution)));
}

TEST_CASE("The first hint is about the mistake that the attempt has", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("shallow-copy");
    const course::Verdict unfetched = recording_verdict("no-copy-back");
    const std::vector<std::string> hints = hints_for(exercise, &unfetched);
    CHECK_THAT(hints.at(0), ContainsSubstring("where are its results") && !ContainsSubstring("arrows"));
    CHECK(hints.back() == exercise.hints.back());
    const course::Verdict starter = check(exercise, {.file = exercise.starter});
    CHECK((hints_for(exercise, &starter) == exercise.hints && hints_for(exercise, nullptr) == exercise.hints));
}

TEST_CASE("An answer that never ran is pointed to the function that was to be called", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("shallow-copy");
    const course::Verdict verdict =
        check(exercise, {.file = exercise.solution.parent_path() / "others/exits-early.cu"});
    for (const course::Criterion& criterion : verdict.criteria)
        CHECK_THAT(criterion.source, ContainsSubstring("clean("));
}

TEST_CASE("A header of the student's own is used and a leftover main set aside, in grading too", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("shallow-copy");
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "mine.cu";
    write_file(scratch.path() / "check.h", "#define CHECKED(call) if ((call) != cudaSuccess) return\r\n");
    write_file(file, "#include \"check.h\"\n" + read_file(exercise.solution) +
                         "void sync_up() { CHECKED(cudaDeviceSynchronize()); }\nint main() {}\n");
    for (const auto sandbox : {std::optional<toolchain::Sandbox>(), std::optional(any_sandbox())}) {
        const course::Verdict verdict = check(exercise, {.file = file, .sandbox = sandbox});
        INFO(reasons_of(verdict));
        REQUIRE((verdict.outcome == Outcome::pass && verdict.notes.size() == 1));
        CHECK_THAT(verdict.notes[0], ContainsSubstring("Your own main"));
        CHECK(verdict.run->findings.empty());
        CHECK(verdict.run->trace.sources.front().text == read_file(file));
        CHECK(verdict.run->trace.sources.back().name == scratch.path() / "check.h");
    }
}

TEST_CASE("A race loses points on every seed", "[verdicts]") {
    const course::Exercise exercise = built_in_exercise("capstone-deep-copy");
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const course::Verdict verdict = check(
            exercise,
            {.file = exercise.solution.parent_path() / "others/keeps-the-best-without-an-atomic.cu", .seed = seed});
        CHECK(std::ranges::count(verdict.criteria, "data-race", &course::Criterion::key) > 0);
        CHECK((verdict.share() < 1 && verdict.share() >= 0.4));
    }
}

TEST_CASE("Feedback goes by the student's own names", "[verdicts]") {
    const std::string unfetched =
        verdict_on_edit("capstone-deep-copy", "exam.best = staged.best;", "").criteria[0].detail;
    CHECK_THAT(unfetched, ContainsSubstring("exam.best is 0, and should be ") &&
                              ContainsSubstring("The device has the right value"));
    const course::Criterion swapped =
        verdict_on_edit("host-pointer-in-kernel", "cudaMemcpy(bright, d_bright,", "cudaMemcpy(d_bright, bright,")
            .criteria[0];
    CHECK_THAT(swapped.detail, ContainsSubstring("bright[0] is 0") && !ContainsSubstring("print"));
    CHECK_THAT(swapped.next_step, ContainsSubstring("swap", Catch::CaseSensitive::No));
}

}  // namespace structlab::tests
