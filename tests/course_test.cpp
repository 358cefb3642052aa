// Proves the course sound: every lesson and exercise behaves as its folder says.
#include <algorithm>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <future>

#include "course/verdict.h"
#include "course/workspace.h"
#include "tests/support/pictures.h"
#include "tests/support/support.h"

namespace structlab::tests {

using course::Outcome;

TEST_CASE("Each lesson shows its finding, its fix is clean, and both print what an H100 printed", "[course]") {
    const std::string recorded = read_file(root() / "tests/hardware/lessons.h100.txt");
    for (const course::Lesson& lesson : course::load_course(root()).lessons) {
        CHECK(std::ranges::count(lesson.choices, true, &course::Choice::is_right) == 1);
        for (const bool fixed : {false, true}) {
            const auto run = analyse(lesson.request(fixed));
            INFO(lesson.program(fixed) << "\n" << complaints(*run));
            REQUIRE(run->findings.size() == (fixed ? 0 : 1));
            if (!fixed) CHECK(run->findings[0].code == lesson.finding);
            if (!fixed) CHECK(run->findings[0].lesson == lesson.id);
            const std::vector<std::string> captions = lesson.captions_for(*run, fixed);
            CHECK(std::ssize(captions) - std::ranges::count(captions, "") ==
                  std::ranges::count(lesson.captions, fixed, &course::Caption::in_fixed));
            const std::string result = run->status == analysis::Status::compile_error
                                           ? "does not compile\n"
                                           : run->trace.standard_output + "exit 0\n";
            CHECK_THAT(recorded,
                       ContainsSubstring(fs::relative(lesson.program(fixed), root()).string() + "\n" + result));
            check_pictures(*run);
        }
    }
}

TEST_CASE("Each starter fails for its declared reason, and each solution passes", "[course]") {
    for (const course::Exercise& exercise : course::load_course(root()).exercises) {
        INFO(exercise.id);
        CHECK(exercise.hints.size() == 3);
        const course::Verdict starter = course::check(exercise, {exercise.starter});
        CHECK((starter.outcome == Outcome::wrong || starter.outcome == Outcome::compile_error));
        REQUIRE(starter.run);
        CHECK(starter.run->findings.at(0).code == exercise.starter_finding);
        CHECK(starter.run->findings[0].cause.file == 0);
        for (const std::uint64_t seed : {1, 2, 3})
            CHECK(course::check(exercise, {exercise.solution, seed}).outcome == Outcome::pass);
    }
}

// The first line of each says "// passes", or "// fails: " and a criterion that it must fail.
TEST_CASE("Other right answers pass, and wrong ones and cheats do not", "[course]") {
    const course::Course whole = course::load_course(root());
    for (const fs::path& folder : folders_in(root() / "solutions")) {
        if (!fs::exists(folder / "others")) continue;
        for (const fs::directory_entry& answer : fs::directory_iterator(folder / "others")) {
            const course::Verdict verdict = course::check(whole.exercise(folder.filename()), {answer.path()});
            const std::string expected = split(read_file(answer), "\n").at(0);
            INFO(answer.path() << "\n" << encode(verdict));
            CHECK(verdict.outcome == (expected == "// passes" ? Outcome::pass : Outcome::wrong));
            const auto is_named = [&](const course::Criterion& criterion) {
                return !criterion.passed && expected == "// fails: " + criterion.name;
            };
            CHECK((expected == "// passes" || std::ranges::any_of(verdict.criteria, is_named)));
        }
    }
}

TEST_CASE("Progress of format 1 opens whole, and survives two writers", "[course]") {
    const ScratchFolder scratch;
    fs::copy_file(root() / "tests/formats/progress-1.json", scratch.path() / "progress.json");
    const course::Workspace workspace(scratch.path());
    workspace.update([](course::Progress&) {});
    CHECK(read_file(scratch.path() / "progress.json") == read_file(root() / "tests/formats/progress-1.json"));
    const auto count = [&] {
        for (int round = 0; round < 50; ++round)
            workspace.update([](course::Progress& progress) { ++progress.hints_shown["static-member"]; });
    };
    auto other = std::async(std::launch::async, count);
    count();
    other.get();
    CHECK(workspace.progress().hints_shown.at("static-member") == 102);
    write_file(scratch.path() / "progress.json", "{\"passed\": [");
    CHECK_THROWS_WITH(count(), ContainsSubstring("is damaged"));
    CHECK(read_file(scratch.path() / "progress.json") == "{\"passed\": [");
}

}  // namespace structlab::tests
