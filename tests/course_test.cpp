// The course: that it is sound, that the soundness command would notice if it were not, and the learner's progress.
#include <algorithm>
#include <future>
#include <random>
#include <set>

#include "course/difference.h"
#include "course/inside_captions.h"
#include "course/soundness.h"
#include "course/workspace.h"
#include "grading/handout.h"
#include "tests/support/pictures.h"
#include "tests/support/support.h"

namespace structlab::tests {

TEST_CASE("Each lesson's finding leads back to it, and its pictures have no flaw", "[course]") {
    const course::Course whole = course::load_course(root());
    CHECK((whole.lessons.size() >= 40 && whole.exercises.size() >= 49));
    for (const course::Lesson& lesson : whole.lessons) {
        CHECK(whole.find_exercise(lesson.id) != nullptr);
        for (const course::OtherFix& other : lesson.other_fixes) CHECK(fs::is_regular_file(other.program));
        for (const bool fixed : {false, true}) {
            const auto run = analyse(lesson.request(fixed));
            INFO(lesson.program(fixed));
            if (!fixed && !lesson.finding.empty()) CHECK(run->findings.at(0).lesson == lesson.id);
            check_pictures(*run);
            const auto is_inside = [&](const course::Caption& each) {
                return each.in_fixed == fixed && !each.after.empty();
            };
            CHECK(std::ssize(captions_inside(lesson, *run, fixed)) ==
                  std::ranges::count_if(lesson.captions, is_inside));
        }
    }
    const std::vector<course::Stop> stops = whole.stops();
    for (std::size_t index = 0; index < stops.size(); ++index) {
        INFO(stops[index].id);
        CHECK(grading::is_built_in(*stops[index].exercise));
        const bool ends_chapter = index + 1 == stops.size() || stops[index + 1].chapter != stops[index].chapter;
        CHECK(stops[index].exercise->is_capstone == ends_chapter);
        CHECK((stops[index].exercise->has_solution() && stops[index].exercise->hints.size() == 3));
    }
}

TEST_CASE("The soundness check names what an author got wrong", "[course]") {
    const course::Course whole = course::load_course(root());
    course::Lesson lesson = whole.lesson("shallow-copy");
    lesson.finding = "leak";
    lesson.captions.at(0).nth = 9;
    lesson.choices.at(0).is_right = true;
    lesson.other_fixes = {{.program = lesson.program(false)},
                          {.program = lesson.program(true), .finding = "leak"},
                          {.program = lesson.program(true)},
                          {.text = "Only words."}};
    const std::vector<std::string> of_lesson = course::flaws_of(lesson);
    REQUIRE(of_lesson.size() == 5);
    CHECK_THAT(of_lesson[3], ContainsSubstring("broken.cu gets host-pointer-in-kernel"));
    CHECK(of_lesson[4] == "fixed.cu should get leak first, and gets no finding");
    CHECK_THAT(of_lesson[1], ContainsSubstring("should get only leak, and gets host-pointer-in-kernel"));
    CHECK_THAT(of_lesson[2], ContainsSubstring("'new[]' number 9 is on no step"));

    course::Exercise exercise = whole.exercise("shallow-copy");
    std::swap(exercise.starter, exercise.solution);
    const std::vector<std::string> of_exercise = course::flaws_of(exercise);
    REQUIRE(of_exercise.size() == 3);
    CHECK(of_exercise[0] == "the starter should be wrong, and it passes");
    CHECK_THAT(of_exercise[1], ContainsSubstring("the solution should pass with seed 1, and it fails"));
    CHECK_THAT(of_exercise[2], ContainsSubstring("needs one more right answer and two wrong ones"));
}

TEST_CASE("Progress of every format opens whole, and survives two writers", "[course]") {
    const ScratchFolder scratch;
    const fs::path file = scratch.path() / "progress.json";
    const course::Workspace workspace(scratch.path());
    write_file(file, read_file(root() / "tests/formats/progress-1.json"));
    workspace.update([](course::Progress& progress) { progress.skipped.insert("shallow-copy"); });
    CHECK(read_file(file) == read_file(root() / "tests/formats/progress-2.json"));
    write_file(file, "\xEF\xBB\xBF" + read_file(file) + "\r\n");
    CHECK(workspace.progress().skipped == std::set<std::string>{"shallow-copy"});
    const auto count = [&] {
        for (int round = 0; round < 50; ++round)
            workspace.update([](course::Progress& progress) { ++progress.hints_shown["static-member"]; });
    };
    auto other = std::async(std::launch::async, count);
    count();
    other.get();
    CHECK(workspace.progress().hints_shown.at("static-member") == 102);
    for (const auto& [text, message] :
         {std::pair("{\"passed\": [", "is damaged"), std::pair("{\"version\": 99}", "newer structlab")}) {
        write_file(file, text);
        CHECK_THROWS_WITH(count(), ContainsSubstring(message));
        CHECK(read_file(file) == text);
    }
}

TEST_CASE("The next exercise goes on from the learner's place, and skipped ones come last", "[course]") {
    const ScratchFolder scratch;
    course::Course three = course::load_course(root());
    three.exercises.resize(3);
    const course::Workspace workspace(scratch.path());
    const auto next_after = [&](const std::function<void(course::Progress&)>& change) {
        workspace.update(change);
        const course::Exercise* next = workspace.next_exercise(three);
        return next == nullptr ? -1 : next - three.exercises.data();
    };
    CHECK(next_after([&](course::Progress& progress) { progress.skip(three, three.exercises[1]); }) == 2);
    CHECK(next_after([&](course::Progress& progress) { progress.pass(three.exercises[2].id); }) == 0);
    CHECK(next_after([&](course::Progress& progress) { progress.pass(three.exercises[0].id); }) == 1);
    CHECK(next_after([&](course::Progress& progress) { progress.pass(three.exercises[1].id); }) == -1);
    CHECK(workspace.progress().skipped.empty());
}

TEST_CASE("A difference rebuilds both texts, and changes no more than it must", "[course]") {
    using Kind = course::DifferenceLine::Kind;
    std::mt19937 random(7);
    for (int round = 0; round < 200; ++round) {
        std::array<std::string, 2> texts;
        std::ptrdiff_t edits = 0;
        for (auto lines = random() % 12; lines > 0; --lines) {
            const std::string line = std::to_string(random() % 4) + "\n";
            const auto side = random() % 4;
            if (side != 0) texts[0] += line;
            if (side != 1) texts[1] += line;
            edits += side < 2 ? 1 : 0;
        }
        std::array<std::string, 2> rebuilt;
        const std::vector<course::DifferenceLine> lines = course::difference(texts[0], texts[1], 99);
        for (const course::DifferenceLine& line : lines) {
            if (line.kind != Kind::added) rebuilt[0] += line.text + "\n";
            if (line.kind != Kind::removed) rebuilt[1] += line.text + "\n";
        }
        CHECK((texts[0] == texts[1] ? lines.empty() : rebuilt == texts));
        CHECK(std::ssize(lines) - std::ranges::count(lines, Kind::same, &course::DifferenceLine::kind) <= edits);
    }
}

}  // namespace structlab::tests
