// What a learner is told: findings, step summaries and failed criteria.
#include <algorithm>

#include "analysis/report.h"
#include "analysis/steps.h"
#include "course/verdict.h"
#include "tests/support/support.h"

namespace structlab::tests {
namespace {

struct Wording {
    const char* name;  // the case of wording.cu, and the tag of its cause
    const char* code;
    const char* lesson;
    std::vector<const char*> phrases;
};

// The whole report on one line, with single spaces.
std::string flat_report(const analysis::Analysis& run, const analysis::Finding& finding) {
    std::string text = report_text(run, finding, {});
    std::ranges::replace(text, '\n', ' ');
    text.erase(std::ranges::unique(text, [](char left, char right) { return left == ' ' && right == ' '; }).begin(),
               text.end());
    return text;
}

std::string summaries_of(const std::string& name) {
    const auto run = analyse_case("wording.cu", name);
    std::string text;
    for (trace::StepIndex step = 0; step < run->model.steps.size(); ++step)
        text += step_summary(run->model, step) + "\n";
    return text;
}

course::Verdict verdict_on(const std::string& id, const fs::path& answer = {}) {
    const course::Course course = course::load_course(root());
    const course::Exercise& exercise = course.exercise(id);
    return check(exercise, {.file = answer.empty() ? exercise.starter : answer});
}

std::string detail_of(const course::Verdict& verdict, const std::string& criterion) {
    const auto found = std::ranges::find(verdict.criteria, criterion, &course::Criterion::name);
    REQUIRE(found != verdict.criteria.end());
    return found->detail;
}

}  // namespace

TEST_CASE("A finding has the right cause, lesson and advice", "[wording]") {
    const std::vector<Wording> wordings{
        {"offset", "copy-out-of-bounds", "field-offset", {"used d_span + 8", "address: &d_span->items."}},
        {"next-member", "copy-out-of-bounds", "field-offset", {"room for one Span", "moves it n whole structs"}},
        {"starts-outside", "copy-out-of-bounds", "", {"room for 4 elements of type int", "starts outside"}},
        {"list", "host-pointer-in-kernel", "linked-list", {"host's nodes[2] in", "──▶ nodes[2] ✗", "by index"}},
        {"translated-null", "invalid-pointer", "", {"followed d_nodes[2].next, which holds no address"}},
        {"stand-in", "device-variable-on-host", "device-variable-on-host", {"HOST tally", "global", "left 3"}},
        {"function", "host-function-in-kernel", "virtual-functions", {"host address in chain.first"}},
        {"null-from-stand-in", "device-variable-on-host", "device-variable-on-host", {"given.first, which is null"}},
        {"this", "host-pointer-in-kernel", "lambda-captures-this", {"+8 this host"}},
        {"string", "invalid-symbol", "symbol-not-address", {"its name as a string"}},
        {"nested-vectors",
         "type-mismatch",
         "std-containers",
         {"of type std::vector<int>, into", "Flatten", "HOST rows"}},
        {"first-struct", "wrong-size", "one-for-many", {"only the first of the 4 elements of *d_pairs"}},
        {"memcpy", "device-pointer-on-host", "device-pointer-on-host", {"read *d_out, which", "are host code"}},
        {"derived", "device-pointer-on-host", "device-pointer-on-host", {"made last point to d_out[3]"}},
        {"grid", "launch-refused", "unchecked-launch", {"gave grid its value", "at least 1"}},
        {"kernel-new",
         "mismatched-free",
         "device-heap",
         {"came from a kernel's new", "line 28 releases this memory in a kernel"}},
        {"constant-member", "host-pointer-in-kernel", "constant-pointers", {"copy that to the symbol"}},
        {"flat-as-rows", "type-mismatch", "pointer-to-pointer", {"table of row pointers"}},
        {"carved", "misaligned-access", "layout-and-alignment", {"*d_block (char[35]"}},
    };
    for (const Wording& wording : wordings) {
        const auto run = analyse_case("wording.cu", wording.name);
        INFO(wording.name << "\n" << complaints(*run));
        const auto count = std::ranges::count_if(
            run->findings, [](const analysis::Finding& each) { return each.severity != analysis::Severity::note; });
        CHECK(count == 1);
        if (count == 0) continue;
        const analysis::Finding& finding = run->findings.front();
        CHECK(finding.code == wording.code);
        CHECK(finding.lesson == wording.lesson);
        CHECK(finding.cause.line == line_tagged(*run, wording.name));
        for (const char* phrase : wording.phrases) CHECK_THAT(flat_report(*run, finding), ContainsSubstring(phrase));
    }
}

TEST_CASE("Advice fits a reference member, a vector of rows, and an owner that is copied on the device", "[wording]") {
    CHECK_THAT(complaints(*analyse_case("wording.cu", "reference-member")), ContainsSubstring("amount is a reference"));
    CHECK_THAT(complaints(*analyse_case("wording.cu", "rows-as-one")), ContainsSubstring("Each inner container"));
    const ScratchFolder scratch;
    write_file(scratch.path() / "owner.cu",
               "struct Owner { int* data; ~Owner() { cudaFree(data); } };\n"
               "__global__ void use(Owner* owner) { Owner copy = *owner; copy.data[0] = 1; }\nint main() {}\n");
    CHECK(analyse({.file = scratch.path() / "owner.cu"})->findings.at(0).lesson == "destructor-by-value");
}

TEST_CASE("Fetching only the first of some numbers is no mistake", "[wording]") {
    CHECK(complaints(*analyse_case("wording.cu", "first-number")).empty());
}

TEST_CASE("A step's summary says what happened", "[wording]") {
    const std::vector<std::pair<const char*, const char*>> sentences{
        {"plain", "number is declared, and is now 4."},
        {"plain", "The host sets span.count to 4."},
        {"derived", "last is declared, and holds the address of d_out[3]."},
        {"heap", "From the device's heap it takes 12 B for d_span->items."},
        {"heap", "It gives *d_span->items back to the device's heap."},
        {"offset", "and does nothing: a device address is outside every live allocation."},
        {"grid", "has a dimension of 0. fill_numbers never runs"},
        {"grid", "cudaGetLastError returns cudaErrorInvalidValue, which an earlier call or launch left behind."},
        {"list", "cudaFree does nothing and returns cudaErrorIllegalAddress, because the kernel walk had stopped"},
        {"kernel-new", "and does nothing: *d_span->items came from a kernel."},
        {"derived", "The host tries to read d_out[3], which is in device memory."},
        {"stand-in", "The host reads its stand-in for tally"},
    };
    for (const auto& [name, sentence] : sentences) CHECK_THAT(summaries_of(name), ContainsSubstring(sentence));
}

TEST_CASE("Every step of every lesson has a label and something to say", "[wording]") {
    for (const course::Lesson& lesson : course::load_course(root()).lessons) {
        for (const bool fixed : {false, true}) {
            const auto run = analyse(lesson.request(fixed));
            for (trace::StepIndex step = 0; step < run->model.steps.size(); ++step) {
                INFO(lesson.program(fixed) << ", step " << step);
                CHECK(step_label(run->model, step) != "…");
                CHECK(step_summary(run->model, step) != "The host runs this line.");
            }
        }
    }
}

TEST_CASE("A failed criterion gives the real reason", "[wording]") {
    const std::string freed = "All device memory is freed";
    CHECK_THAT(
        detail_of(verdict_on("host-pointer-in-kernel"), freed),
        ContainsSubstring("The frees failed with cudaErrorIllegalAddress, because a kernel had stopped at line"));
    const course::Verdict crash = verdict_on("device-pointer-on-host");
    CHECK_THAT(detail_of(crash, freed), ContainsSubstring("The program crashed at line"));
    CHECK_THAT(detail_of(crash, "The results are right"), ContainsSubstring("the program crashed at line"));
    CHECK_THAT(detail_of(verdict_on("device-heap"), freed), ContainsSubstring("cudaFree could not release"));
    const course::Verdict leak = verdict_on("free-inside-out");
    CHECK_THAT(detail_of(leak, freed), ContainsSubstring("network.routes[0].minutes was not freed"));
    CHECK_THAT(detail_of(verdict_on("capstone-shared-reach"), "The results are right"),
               ContainsSubstring("gave up with status 1"));
}

TEST_CASE("Too few results from a program that ends normally are counted", "[wording]") {
    const ScratchFolder scratch;
    const fs::path answer = scratch.path() / "answer.cu";
    write_file(answer,
               "#include <vector>\n"
               "struct Exam { std::vector<std::vector<int>> marks; std::vector<int> totals; };\n"
               "void add_up(Exam& exam) { exam.totals = {1}; }\n");
    CHECK(detail_of(verdict_on("std-containers", answer), "The results are right")
              .starts_with("With size 2, the number of results is 1, and should be 2."));
}

}  // namespace structlab::tests
