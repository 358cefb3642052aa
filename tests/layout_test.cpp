// The geometry of pictures, and what they say of each state of memory.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <random>

#include "base/text.h"
#include "tests/support/pictures.h"
#include "tests/support/support.h"
#include "viewer/export/html.h"
#include "viewer/layout/details.h"
#include "viewer/layout/palette.h"
#include "viewer/layout/run_view.h"
#include "viewer/layout/text.h"
#include "viewer/layout/tokens.h"

namespace structlab::tests {
namespace {

using namespace viewer;

RunView view_of(const std::string& name) { return RunView(analyse_case("hard_pictures.cu", name)); }
RunView view_of_lesson(const std::string& program) { return RunView(analyse({.file = root() / "lessons" / program})); }
Scene scene_of(const RunView& view) {
    return draw(*view.run, view.picture, Columns(view.picture, 1000), view.moment());
}
bool says(const Scene& scene, const std::string& text) {
    return std::ranges::count(scene.texts, text, &Text::text) > 0;
}

const Card& card_named(const RunView& view, const std::string& handle, bool is_variable) {
    const auto found = std::ranges::find_if(view.run->model.objects, [&](const analysis::Object& object) {
        return object.handle == handle && object.is_variable() == is_variable;
    });
    REQUIRE(found != view.run->model.objects.end());
    return *view.picture.card_of(&*found);
}

double luminance(std::uint32_t colour) {
    const auto channel = [&](int shift) {
        const double value = (colour >> shift & 0xFF) / 255.0;
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * channel(24) + 0.7152 * channel(16) + 0.0722 * channel(8);
}

}  // namespace

TEST_CASE("Hard shapes and random graphs are drawn without a flaw", "[layout]") {
    std::vector<std::string> names{"nesting", "owners", "list",  "cycle",  "table",
                                   "million", "names",  "stack", "states", "crowded"};
    for (int seed = 1; seed <= 24; ++seed) names.push_back(std::to_string(seed));
    for (const std::string& name : names) {
        INFO(name);
        const auto run = analyse_case("hard_pictures.cu", name);
        REQUIRE(run->model.steps.size() > 5);
        check_pictures(*run);
    }
}

TEST_CASE("Each state of memory has a look of its own", "[layout]") {
    RunView view = view_of("states");
    view.go_to_line({0, line_tagged(*view.run, "all at once")});
    const Scene scene = scene_of(view);
    for (const char* text : {"not copied", "never set", "?", "null", "ø", "freed", "padding"}) {
        INFO(text);
        CHECK(says(scene, text));
    }
    for (const Pattern pattern : {Pattern::hatched, Pattern::crossed, Pattern::dotted})
        CHECK(std::ranges::count(scene.boxes, pattern, &Box::pattern) > 0);
    CHECK(std::ranges::count(scene.arrows, Stroke::dangling, &Arrow::stroke) == 1);
    view.go_to(view.step_count());
    CHECK(says(scene_of(view), "leaked"));
    CHECK(card_named(view, "lost", false).top > view.picture.band_top);
    CHECK(view.picture.band_top > card_named(view, "d_part", false).top);
}

TEST_CASE("The element that matters is shown in a long array", "[layout]") {
    RunView view = view_of("million");
    const Scene scene = scene_of(view);
    CHECK((says(scene, "0") && says(scene, "999999") && says(scene, "1000000")));
    CHECK(scene.parts.size() < 40);
    view.go_to(view.step - 1);
    CHECK((!view.picture.is_packed && says(scene_of(view), "999999") && !says(scene_of(view), "1000000")));
}

TEST_CASE("A crowded run shows what the device reaches, and the rest can be found", "[layout]") {
    RunView view = view_of("crowded");
    CHECK(view.picture.height < 1200);
    const std::string words = memory_in_words(view);
    CHECK_THAT(words, ContainsSubstring("*d_owners") && ContainsSubstring("HOST   values") &&
                          ContainsSubstring("more like *owners[") && ContainsSubstring("+ 20") &&
                          !ContainsSubstring("HOST   *rows[7]"));
    view.go_to(view.key_step - 49);
    CHECK_THAT(memory_in_words(view), ContainsSubstring("49 more launches are queued"));

    view.show(view.search("ROWS[7]", 1).at(0));
    CHECK(details_of(view.run->model, view.selected.value_or(Part{}), view.time()).name == "*rows[7]");
    view.go_to(view.step - 1);
    CHECK_THAT(memory_in_words(view), ContainsSubstring("HOST   *rows[7]"));
    view.toggle_all();
    CHECK(view.picture.cards.size() > 280);
    view.toggle_all();
    const Fold run = *std::ranges::find_if(view.picture.cards, [](const Card& card) {
                          return card.fold && card.fold->text.find("like") != std::string::npos;
                      })->fold;
    view.open_fold(run);
    CHECK(std::ranges::all_of(run.objects, [&](const auto* object) { return view.picture.card_of(object); }));
    CHECK(html_of_run(view_of("crowded"), "", false).size() < 3'000'000);
}

TEST_CASE("Loops are collapsed on the timeline, and every call can still be reached", "[layout]") {
    const RunView view = view_of("crowded");
    const analysis::Model& model = view.run->model;
    const auto first_call = view.timeline.next_call(0, true);
    CHECK((first_call > model.steps.size() / 2 && view.timeline.place_of(first_call) < 0.35F));
    std::size_t reached = 0;
    for (trace::StepIndex step = 0; view.timeline.next_call(step, true) != step; ++reached)
        step = view.timeline.next_call(step, true);
    CHECK(reached == model.calls.size() + model.launches.size());
    for (trace::StepIndex step = 0; step < model.steps.size(); step += 7)
        CHECK(view.timeline.step_nearest(view.timeline.place_of(step)) == step);
    CHECK(view.timeline.loop_at(view.timeline.past_loop(100, true)) == nullptr);
    const Scene line = view.timeline.draw({0, 0, 900, 40}, view.step);
    CHECK((says(line, "cudaMalloc") && says(line, "launch") && says(line, "kernel") && line.boxes.size() < 600));
    CHECK(split(view.timeline.in_words(0), "\n").size() < 30);
}

TEST_CASE("A dim3 takes one row, and an object from a kernel's new has its own class", "[layout]") {
    RunView view = view_of("matrix");
    view.show(view.search("blocks", 1).at(0));
    CHECK((card_named(view, "blocks", true).is_compact && says(scene_of(view), "{255, 1, 1}")));
    view = view_of("shapes");
    view.go_to_line({0, line_tagged(*view.run, "all set")});
    CHECK_THAT(memory_in_words(view), ContainsSubstring("(Circle, 24 B, device heap)") &&
                                          ContainsSubstring("radius         4.0") && ContainsSubstring("──▶ **shape"));
}

TEST_CASE("The source's numbers are those of the story that is being told", "[layout]") {
    RunView view = view_of_lesson("shallow-copy/broken.cu");
    CHECK(view.story_marks().back().text == view.finding()->story.back().text);
    view.move_selection(true);
    REQUIRE(view.story_marks().size() == view.why_selected().size());
    CHECK(view.story_marks().back().text == view.why_selected().back().text);
}

TEST_CASE("A line that is broken loses nothing, and each row fits", "[layout]") {
    std::mt19937 random(4);
    for (int round = 0; round < 300; ++round) {
        std::string line(random() % 40, ' ');
        for (auto count = random() % 120; count > 0; --count) line += std::array{" ", "a", "b", "(", "é"}[random() % 5];
        const std::size_t width = 16 + random() % 60;
        std::string kept;
        for (const LinePiece& piece : broken(line, width)) {
            const std::string row = line.substr(piece.begin, piece.end - piece.begin);
            if (piece.indent + row.size() > width || !base::is_utf8(row)) FAIL(line);
            kept += row;
        }
        std::erase(line, ' ');
        std::erase(kept, ' ');
        REQUIRE(kept == line);
    }
}

TEST_CASE("A fault shows the thread's walk, and only its last pointer is illegal", "[layout]") {
    const RunView view = view_of("nesting");
    const Scene scene = scene_of(view);
    CHECK((says(scene, "hop 1") && says(scene, "hop 4") && !says(scene, "hop 5") && says(scene, "read")));
    CHECK(std::ranges::count(scene.arrows, Stroke::bold, &Arrow::stroke) == 3);
    CHECK(std::ranges::count(scene.arrows, Ink::alarm, &Arrow::ink) == 1);
    CHECK_THAT(view.walk_in_words(),
               ContainsSubstring("drawing  →  d_drawing->layers") && ContainsSubstring("points[1].x"));
}

TEST_CASE("A copy moves its bytes to a card level with the original, and a field can be selected", "[layout]") {
    RunView view = view_of_lesson("shallow-copy/broken.cu");
    CHECK(card_named(view, "mesh", true).top == card_named(view, "d_mesh", false).top);
    const analysis::Finding& finding = *view.finding();
    view.move_selection(true);
    REQUIRE(view.selected);
    const Details details = details_of(view.run->model, view.selected.value_or(Part{}), view.time());
    CHECK_THAT(details.summary,
               ContainsSubstring("d_mesh->heights: float*, 8 B = host") && ContainsSubstring("→ *mesh.heights"));
    CHECK_THAT(std::string(view.run->source.line(details.declared)), ContainsSubstring("float* heights;"));
    CHECK(details.written == finding.cause);
    view.follow_pointer();
    CHECK(details_of(view.run->model, view.selected.value_or(Part{}), view.time()).summary ==
          "mesh.heights[0]: float, 4 B = 2.0");
    CHECK(byte_in_hex(view.run->model, {finding.focus.target.object, 3}, view.time()) == "40");

    view.go_to_line(finding.cause);
    const Scene scene = scene_of(view);
    REQUIRE(scene.flights.size() == 1);
    CHECK((says(cargo_of(scene, scene.flights[0]), "heights") && says(scene, "16 B copied")));
    CHECK(std::ranges::count(scene.arrows, Ink::alarm, &Arrow::ink) == 0);
}

TEST_CASE("The walk is found where the kernel copied the struct first, and the device says what it is doing",
          "[layout]") {
    RunView view = view_of_lesson("nested-structs/broken.cu");
    CHECK_THAT(view.walk_in_words(), ContainsSubstring("g.shapes  →  group.shapes[1].points  →  edge[1].x"));
    const auto status = [&](std::size_t step) {
        const Scene scene =
            draw_status(view.run->model, Columns(view.picture, 1000), static_cast<trace::StepIndex>(step));
        return scene.texts.empty() ? "" : scene.texts[0].text;
    };
    CHECK(status(1).empty());
    CHECK(status(view.key_step - 1) == "width is queued");
    CHECK(status(view.key_step) == "width stops at a fault");
    view = view_of_lesson("unchecked-launch/broken.cu");
    CHECK(status(view.key_step) == "× launch refused");
    CHECK(status(view.key_step + 1).empty());
}

TEST_CASE("A container is folded until it is asked for", "[layout]") {
    RunView view = view_of("million");
    CHECK(card_named(view, "values", true).is_compact);
    CHECK_THAT(details_of(view.run->model, scene_of(view).parts.at(1), view.time()).summary,
               ContainsSubstring("size 1000000"));
    view.toggle_unfolded();
    CHECK(card_named(view, "values", true).rows.size() >= 3);
}

TEST_CASE("A folded container's arrow leads to its elements, and not to its allocator", "[layout]") {
    const Scene scene = scene_of(RunView(analyse({.file = root() / "tests/cases/stale-pointer-after-resize/bad.cu"})));
    CHECK(std::ranges::any_of(scene.arrows, [](const Arrow& arrow) {
        return arrow.from.object->handle == "nodes" && arrow.ink == Ink::device;
    }));
}

TEST_CASE("Every ink for text has a contrast of 4.5 on every ground", "[layout]") {
    const bool is_light = GENERATE(false, true);
    for (const Ink ink : {Ink::text, Ink::muted, Ink::faint, Ink::host, Ink::device, Ink::both, Ink::alarm,
                          Ink::caution, Ink::keyword, Ink::literal}) {
        for (const Ink ground : {Ink::panel, Ink::card, Ink::well}) {
            const double one = luminance(value_of(ink, is_light)) + 0.05;
            const double other = luminance(value_of(ground, is_light)) + 0.05;
            CAPTURE(is_light, ink, ground);
            CHECK(std::max(one, other) / std::min(one, other) >= 4.5);
        }
    }
    for (const bool is_changed : {false, true}) {
        const double text = luminance(value_of(Ink::text, is_light)) + 0.05;
        const double hottest = luminance(value_of(heat_of(1, is_changed), is_light)) + 0.05;
        CHECK(std::max(text, hottest) / std::min(text, hottest) >= 4.5);
    }
}

}  // namespace structlab::tests
