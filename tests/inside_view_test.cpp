// The viewer inside a launch: where it goes, and that its picture holds up.
#include <random>
#include <sstream>

#include "tests/support/insides.h"
#include "viewer/insides.h"
#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"
#include "viewer/runs.h"

namespace structlab::tests {
namespace {

using viewer::InsideView;

std::unique_ptr<InsideView> entered(const std::shared_ptr<const analysis::Analysis>& run, std::uint64_t launch = 1) {
    auto view = viewer::inside_of(viewer::RunView(run), launch);
    viewer::fetch_at_once(*view);
    INFO(view->problem);
    REQUIRE(view->first);
    return view;
}

void order(InsideView& view, const std::string& command) {
    view.obey(command);
    viewer::fetch_at_once(view);
}

std::string flaw_in(const viewer::Sheet& sheet, viewer::Point size) {
    std::vector<viewer::Rect> bounds;
    for (const viewer::Text& text : sheet.texts) {
        // Only the monospaced face has an exact width.
        viewer::Text narrowed = text;
        if (text.face != viewer::Face::mono) narrowed.size *= 0.8F;
        const viewer::Rect rect = narrowed.bounds().inset(0.5F, 0);
        if (rect.left < 0 || rect.top < 0 || rect.right > size.x || rect.bottom > size.y)
            return text.text + " is out of sight";
        const auto other =
            std::ranges::find_if(bounds, [&](const viewer::Rect& earlier) { return earlier.overlaps(rect); });
        if (other != bounds.end()) return text.text + " lies over " + sheet.texts[other - bounds.begin()].text;
        bounds.push_back(rect);
    }
    return {};
}

// Whatever a reader may do, at random.
void wander(InsideView& view, std::mt19937& random, bool is_checked) {
    const viewer::Point size = random() % 2 == 0 ? viewer::Point{1280, 720} : viewer::Point{1920, 1080};
    const viewer::Sheet sheet = draw_inside(view, size, true);
    const std::string words = inside_in_words(view);
    INFO(words);
    if (is_checked) REQUIRE_THAT(flaw_in(sheet, size), Catch::Matchers::Equals(""));
    const viewer::Target& target = sheet.targets[random() % sheet.targets.size()];
    if (target.tip) target.tip(target.rect.centre());
    if (target.scroll) target.scroll(view, random() % 2 == 0 ? 1 : -1);
    if (target.click) target.click(view, {target.rect.centre(), random() % 4 == 0});
    viewer::fetch_at_once(view);
}

}  // namespace

TEST_CASE("A race opens on its two threads, and an element leads to those that use it", "[inside]") {
    const auto run = kept_case("product");
    const auto view = entered(run);
    REQUIRE(view->is_at_finding());
    REQUIRE(view->second);
    CHECK(view->first->who().thread == trace::Triple{0, 4, 0});
    CHECK(view->first->line().line == line_tagged(*run, "one line"));
    CHECK(view->second->who().thread == trace::Triple{0, 0, 0});
    CHECK(view->second->line().line == line_tagged(*run, "refill"));
    const std::string words = inside_in_words(*view);
    CHECK_THAT(words, ContainsSubstring("  start = 0\n") && ContainsSubstring("  start = 8\n"));
    CHECK_THAT(words, ContainsSubstring("warp 0 at the barrier on line 23; warp 1 on line 24"));

    view->select_next_table(true);
    CHECK(element_in_words(*view, view->selected->element) == "top[0][0] = 2.0");
    CHECK(uses_in_words(*view->selected) == "Read 24 times and written 3 times in this block");
    view->go_to_next_use();
    CHECK(view->first->thread == 0);
    CHECK(element_in_words(*view, view->selected->element) == "top[0][0] = 0.0");
    view->go_to_barrier(true);
    CHECK(view->first->line().line == line_tagged(*run, "barrier"));
    view->step_by(-1);
    CHECK(view->first->line().line == line_tagged(*run, "refill"));

    view->selected.reset();
    view->go_to_line({0, line_tagged(*run, "result")});
    CHECK(view->table_of(view->focus().object)->columns == 24);
    order(*view, "index 575");
    CHECK(element_in_words(*view, view->selected->element) == "c[575] has no value yet");
    CHECK(uses_in_words(*view->selected) == "Never read and written once in this launch");
    view->go_to_next_use();
    viewer::fetch_at_once(*view);
    CHECK(view->first->who() == trace::Thread{{2, 2, 0}, {7, 7, 0}});
    CHECK_THAT(element_in_words(*view, view->selected->element), Catch::Matchers::StartsWith("c[575] = "));

    order(*view, "Block (1, 0) thread 2,1");
    CHECK(view->first->who() == trace::Thread{{1, 0, 0}, {2, 1, 0}});
    CHECK(view->first->line().line == line_tagged(*run, "result"));
    for (const char* wrong : {"block 3", "thread -1", "blok 1", "index 576", "launch 2", "width"}) {
        order(*view, wrong);
        CHECK(!view->problem.empty());
        CHECK(view->first->who() == trace::Thread{{1, 0, 0}, {2, 1, 0}});
        view->problem.clear();
    }
}

TEST_CASE("A fault opens on its thread, and a race between blocks on both", "[inside]") {
    const auto overrun = entered(kept_case("shift"));
    CHECK(overrun->first->who() == trace::Thread{{0, 2, 0}, {0, 7, 0}});
    overrun->step_by(-1);
    overrun->step_by(1);
    CHECK_THAT(narration_of(*overrun).at(1), ContainsSubstring("read from.pixels[576], which is outside *from.pixels"));

    const auto run = kept_case("tally");
    const auto race = entered(run);
    REQUIRE(race->second);
    CHECK(race->first->who().block[0] == 1);
    CHECK(race->second->who().block[0] == 0);
    race->go_to_line({0, line_tagged(*run, "member")});
    CHECK_THAT(inside_in_words(*race),
               ContainsSubstring("reads .mass of each 32-byte Body in *bodies: 12% of what is fetched is used"));
}

TEST_CASE("Wherever a reader wanders inside a launch, no text is lost or lies over another", "[inside]") {
    std::mt19937 random(1);
    for (const char* name : {"product", "shift", "tally", "grind", "crash"}) {
        const auto view = entered(kept_case(name), name == std::string("crash") ? 2 : 1);
        for (int move = 0; move < 25; ++move) wander(*view, random, true);
    }
}

TEST_CASE("A damaged block in a trace is refused or shown, and does no harm", "[inside]") {
    const std::string sound = read_file(root() / "tests/formats/version-2-blocks.trace");
    const std::size_t start = sound.find("[\"block\"");
    std::mt19937 random(1);
    int shown = 0;
    int refused = 0;
    for (int round = 0; round < 60; ++round) {
        std::string text = sound;
        const std::size_t table =
            text.find(std::array{"\"steps\"", "\"accesses\"", "\"assignments\"", "\"areas\"", "\"locals\"", "\"pages\"",
                                 "\"activations\"", "\"types\"", "\"scopes\""}[round % 9],
                      start);
        text[text.find_first_of("0123456789", table + random() % 200)] = static_cast<char>('1' + random() % 9);
        try {
            std::istringstream input(text);
            const auto view =
                viewer::inside_of(viewer::RunView(std::make_shared<analysis::Analysis>(trace::read(input))), 1);
            viewer::fetch_at_once(*view);
            for (int move = 0; move < 3 && view->first; ++move) wander(*view, random, false);
            ++shown;
        } catch (const trace::FormatError&) {
            ++refused;
        }
    }
    CHECK(shown > 0);
    CHECK(refused > 0);
}

TEST_CASE("Elements are numbered from the kernel's own pointer, and one struct has a row for each member", "[inside]") {
    const auto view = entered(kept_case("behind"));
    view->go_to_visit(2);
    const std::string words = inside_in_words(*view);
    CHECK_THAT(words, ContainsSubstring("It read middle[-2] = 1.0; wrote edges->right = 1.0."));
    CHECK_THAT(words, ContainsSubstring("middle = &middle[0]\n  edges = &edges[0]\n"));
    CHECK_THAT(words, ContainsSubstring("\n  [-3] 0.0 1.0 2.0 3.0"));
    CHECK_THAT(words, ContainsSubstring("  .right 1.0\n  .top 0.0\n  .bottom 0.0\n  .cells &middle[0]\n"));
    std::mt19937 random(1);
    for (int round = 0; round < 100; ++round) wander(*view, random, true);
}

TEST_CASE("A lesson's captions are on their thread's steps, and its launch opens on that thread", "[inside]") {
    const course::Course course = course::load_course(root());
    const viewer::RunView run = viewer::run_lesson(course.lesson("adding-to-a-member"), false, false);
    CHECK_THAT(run.caption_at(run.key_step), ContainsSubstring("Press I"));
    const auto view = viewer::inside_of(run, 1);
    viewer::fetch_at_once(*view);
    CHECK(narration_of(*view).back().starts_with("Each thread has its own price"));
    order(*view, "thread 2");
    view->step_by(1);
    CHECK(narration_of(*view).back().starts_with("Of thread 1: This thread stored"));
    CHECK_THAT(narration_of(*view)[1],
               ContainsSubstring("wrote till->takings, as did 2 other lanes, and it now holds 1.5"));
    view->step_by(1);
    CHECK(captions_now(*view).empty());

    const viewer::RunView fixed = viewer::run_lesson(course.lesson("fetching-results"), true, false);
    CHECK_THAT(fixed.captions[fixed.key_step], ContainsSubstring("The new prices replace the old ones"));
}

}  // namespace structlab::tests
