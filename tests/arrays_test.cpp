// Whole arrays: the values that are kept of them, the grid that shows them, and moving about in one.
#include <cmath>
#include <random>

#include "tests/support/support.h"
#include "viewer/layout/details.h"
#include "viewer/layout/svg.h"
#include "viewer/layout/text.h"
#include "viewer/runs.h"

namespace structlab::tests {
namespace {

using namespace viewer;

RunView view_with_arrays(const std::string& name, std::uint64_t mebibytes = trace::usual_array_mebibytes) {
    return RunView(analyse_case("hard_pictures.cu", name, {.array_mebibytes = mebibytes}));
}

// At the last step of the tagged line.
ArrayView& opened_at(RunView& view, const std::string& tag, const std::string& name) {
    std::size_t step = view.step_count() - 1;
    while (step > 0 && view.run->model.steps[step]->at.line != line_tagged(*view.run, tag)) --step;
    view.close_array();
    start_as_asked(view, {.step = step, .array = name});
    return view.array.value();
}

std::string at_cursor(const RunView& view) {
    return details_of(view.run->model, view.array.value().cursor(), view.time()).summary;
}

}  // namespace

TEST_CASE("All of a 256 by 256 matrix is there at each step, on both sides", "[layout]") {
    RunView view = view_with_arrays("matrix");
    CHECK(opened_at(view, "allocated", "d_out").summary() == "256 rows of 256, at a guess · 65536 never written");
    CHECK(opened_at(view, "allocated", "in").summary() == "256 rows of 256, at a guess · from 0 to 65535");
    CHECK_THAT(opened_at(view, "the kernel", "d_out[200][7]").summary(),
               ContainsSubstring("from 0 to 130558 · 65280 just changed · 256 never written · 1 NaN or infinite, the "
                                 "first at [156][64]"));
    CHECK(at_cursor(view) == "d_out[51207]: float, 4 B = 1.0241e+05");
    const ArrayValues values(view.run->model, view.array->array(), view.step);
    std::uint64_t right = 0;
    for (std::uint64_t index = 0; index < std::uint64_t{255} * 256; ++index)
        right += values.cell(index, 0).number == 2.0 * static_cast<double>(index) ? 1 : 0;
    CHECK(right == 255 * 256 - 1);
    CHECK_THAT(memory_in_words(view), ContainsSubstring("\n[200][0] ") && ContainsSubstring("nan*"));
    CHECK(svg_of_step(view, false).size() < 300'000);

    view.array->set_columns("512");
    view.array->go_to("100, 7");
    CHECK_THAT(at_cursor(view), ContainsSubstring("d_out[51207]"));
    for (const char* wrong : {"65536", "0, 512", "128 0", "-1", "x", "", "1,2,3"})
        CHECK_THROWS_AS(view.array->go_to(wrong), base::Error);
    CHECK_THROWS_WITH(view.array->set_columns("0"), "a row of *d_out can have from 1 to 65536 elements");
    view.close_array();
    CHECK(view.selected.value_or(Part{}).place.offset == 51207 * sizeof(float));
    CHECK((view.open_array() && view.array->columns() == 512));

    // The loop's launches are past what is kept of every write, and its result is there all the same.
    opened_at(view, "the loop's kernel", "d_out[65535]");
    CHECK(at_cursor(view) == "d_out[65535]: float, 4 B = 39.0");
    view.go_to(view.step - 1);
    CHECK_THAT(view.array->summary(), ContainsSubstring("not recorded at this step"));
    opened_at(view, "fetched", "out[65535]");
    CHECK(at_cursor(view) == "out[65535]: float, 4 B = 39.0");
}

TEST_CASE("The values of large arrays keep to their budget, and change no finding", "[layout]") {
    const RunView without = view_with_arrays("matrix", 0);
    for (const std::uint64_t mebibytes : {1, 2, 16}) {
        const RunView view = view_with_arrays("matrix", mebibytes);
        std::uint64_t kept = 0;
        for (const analysis::Object& object : view.run->model.objects) {
            for (const auto& contents : object.contents) kept += contents->bytes.values.size();
        }
        CHECK((kept <= mebibytes << 20 && (kept > 0) == (mebibytes > 1)));
        CHECK((view.step_count() == without.step_count() && complaints(*view.run) == complaints(*without.run)));
    }
    RunView large = view_with_arrays("million");
    start_as_asked(large, {.array = "d_values"});
    CHECK_THAT(large.array->summary(), ContainsSubstring("not recorded: that takes --array-limit 31"));
}

TEST_CASE("An array's width comes from its type or its pitch, and a struct's members are columns", "[layout]") {
    RunView view = view_with_arrays("shapes");
    CHECK_THAT(opened_at(view, "all set", "board[99][59]").summary(), ContainsSubstring("100 rows of 60, by its type"));
    CHECK(at_cursor(view) == "board[99][59]: int, 4 B = 9959");
    CHECK(opened_at(view, "all set", "pitched[99][59]").summary() == "100 rows of 60, by its pitch · from 0 to 9959");
    CHECK_THAT(at_cursor(view), ContainsSubstring("= 9959"));
    CHECK_THAT(opened_at(view, "all set", "cleared[9999]").summary(), ContainsSubstring("all -1"));
    opened_at(view, "all set", "points[20]").move(1, 1);
    CHECK(at_cursor(view) == "points[21].y: float, 4 B = -21.0");
    CHECK_THROWS_WITH(start_as_asked(view, {.array = "pitch"}), "pitch is no array, and points to none");
    CHECK_THROWS_WITH(start_as_asked(view, {.find = "zzz"}), "nothing in this run is named zzz");
}

TEST_CASE("A grid of any shape stays in its room, costs by its pixels, and shows its one NaN", "[layout]") {
    std::mt19937 random(16);
    for (int round = 0; round < 40; ++round) {
        const CellIndex extent{1 + random() % (1U << random() % 15), 1 + random() % (1U << random() % 15)};
        const CellIndex odd{random() % extent.row, random() % extent.column};
        const Rect room{10, 20, 60.0F + static_cast<float>(random() % 300), 60.0F + static_cast<float>(random() % 200)};
        CAPTURE(round, extent.row, extent.column);
        const GridLayout layout(extent.row, extent.column, room);
        std::uint64_t reads = 0;
        Scene scene;
        paint_grid({.cell =
                        [&](CellIndex at) {
                            ++reads;
                            return GridCell{.number = at == odd ? NAN : static_cast<double>(at.row ^ at.column)};
                        }},
                   layout, scene);
        CHECK(room.inset(-0.1F, -0.1F).with(layout.rect()) == room.inset(-0.1F, -0.1F));
        CHECK(layout.cell_at(layout.rect_of(odd).centre()) == odd);
        CHECK((reads <= 1 << 16 && static_cast<float>(scene.boxes.size()) < room.width() * room.height() / 5));
        if (extent.row * extent.column <= 1 << 16) CHECK(std::ranges::count(scene.boxes, Ink::alarm, &Box::fill) == 1);
    }
    CHECK((brief_number(299312.5, 6) == "2.99e5" && brief_number(-12, 3) == "-12" && brief_number(1234, 1).empty()));
}

}  // namespace structlab::tests
