// The blocks of the grid and the threads of one block, to pick from, and what each warp's lanes are doing.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"

namespace structlab::viewer {
namespace {

using trace::lane_count;

constexpr float block_cell = 30;

// Those around the chosen one, within its layer.
void draw_blocks(const InsideView& view, const Rect& rect, Sheet& sheet) {
    const trace::Triple& grid = view.launch->grid;
    const trace::Triple own = view.first->who().block;
    const bool is_flat = grid[1] == 1;
    const std::uint64_t columns = is_flat ? std::min(grid[0], blocks_in_a_row) : grid[0];
    const std::uint64_t rows = is_flat ? (grid[0] + columns - 1) / columns : grid[1];
    const CellIndex centre = is_flat ? CellIndex{own[0] / columns, own[0] % columns} : CellIndex{own[1], own[0]};
    const CellIndex shown{std::min(rows, static_cast<std::uint64_t>(rect.height() / (block_cell - 4))),
                          std::min<std::uint64_t>(columns, blocks_in_a_row)};
    const auto start_of = [](std::uint64_t at, std::uint64_t count, std::uint64_t all) {
        return std::min(at - std::min(at, count / 2), all - count);
    };
    const float width = rect.width() / blocks_in_a_row;
    for (std::uint64_t row = 0; row < shown.row; ++row) {
        for (std::uint64_t column = 0; column < shown.column; ++column) {
            const auto y = static_cast<std::uint32_t>(start_of(centre.row, shown.row, rows) + row);
            const auto x = static_cast<std::uint32_t>(start_of(centre.column, shown.column, columns) + column);
            const trace::Triple block = is_flat ? trace::Triple{static_cast<std::uint32_t>(y * columns + x), 0, own[2]}
                                                : trace::Triple{x, y, own[2]};
            if (block[0] >= grid[0]) continue;
            const Rect box =
                Rect{0, 0, width - 3, block_cell - 7}.moved({rect.left + width * static_cast<float>(column),
                                                             rect.top + (block_cell - 4) * static_cast<float>(row)});
            const bool is_seconds = view.second && view.second->who().block == block && block != own;
            sheet.boxes.push_back({box, block == own ? Ink::button_lit : Ink::card,
                                   block == own ? Ink::text
                                   : is_seconds ? Ink::caution
                                                : Ink::none,
                                   4});
            sheet.write(box.centre(), is_flat ? std::to_string(block[0]) : fmt::format("{},{}", x, y),
                        block == own ? Ink::text : Ink::muted, 12, Face::mono, box.width(), Align::centre);
            sheet.targets.push_back(
                {box, [block](InsideView& chosen, Click) { chosen.choose({block, chosen.first->who().thread}); },
                 [name = short_index(block, grid)](Point) { return "block " + name + " (Shift with W, A, S, D)"; }});
        }
    }
}

// Filled if it took part in its warp's latest step, hollow if it sat that out, and a dash once it has ended.
void draw_thread(const InsideView& view, std::uint32_t thread, std::optional<BlockStep> latest, const Rect& box,
                 Sheet& sheet) {
    const analysis::Block& block = *view.first->block;
    const std::uint32_t warp = thread / lane_count;
    Ink ink = warp % 2 == 0 ? Ink::both : Ink::muted;
    if (view.second && view.second->block == view.first->block && view.second->thread / lane_count == warp)
        ink = ink_of_thread(view, true);
    if (view.first->thread / lane_count == warp) ink = ink_of_thread(view, false);
    const float rounding = box.width() > 8 ? 2 : 0;
    if (!latest) {
        sheet.boxes.push_back({box, Ink::card, Ink::none, rounding});
    } else if (block.has_ended(thread, view.first->step) &&
               !(block.takes_part(thread, *latest) && *latest == view.first->step)) {
        sheet.boxes.push_back({box.inset(0, box.height() / 2 - 0.75F), Ink::faint});
    } else if (block.takes_part(thread, *latest)) {
        sheet.boxes.push_back({box, ink, Ink::none, rounding});
    } else {
        sheet.boxes.push_back({box.inset(0.5F, 0.5F), box.width() > 6 ? Ink::none : Ink::rule,
                               box.width() > 6 ? Ink::faint : Ink::none, rounding});
    }
}

// Gives its bottom.
float draw_block(const InsideView& view, const Rect& rect, Sheet& sheet) {
    const analysis::Block& block = *view.first->block;
    const std::uint32_t count = block.thread_count();
    const bool keeps_shape =
        block.size[0] < count && block.size[0] <= 2 * lane_count && count / block.size[0] <= 2 * lane_count;
    const std::uint32_t columns =
        keeps_shape ? block.size[0] : std::min(count, count <= 128 ? lane_count / 2 : lane_count);
    const std::uint32_t rows = (count + columns - 1) / columns;
    const float side =
        std::min({rect.width() / static_cast<float>(columns), rect.height() / static_cast<float>(rows), 20.0F});
    const Point cell{std::min(rect.width() / static_cast<float>(columns), std::max(side, 10.0F)), side};
    const auto box_of = [&](std::uint32_t thread) {
        const std::uint32_t row = thread / columns;
        return Rect{0, 0, cell.x - (cell.x > 8 ? 2.0F : 1.0F), cell.y - (cell.y > 8 ? 2.0F : 1.0F)}.moved(
            {rect.left + cell.x * static_cast<float>(thread % columns), rect.top + cell.y * static_cast<float>(row)});
    };
    std::optional<BlockStep> latest;
    for (std::uint32_t thread = 0; thread < count; ++thread) {
        if (thread % lane_count == 0) latest = block.latest_of_warp(thread / lane_count, view.first->step);
        draw_thread(view, thread, latest, box_of(thread), sheet);
    }
    if (view.second && view.second->block == view.first->block)
        sheet.boxes.push_back(
            {box_of(view.second->thread).inset(-2.5F, -2.5F), Ink::none, Ink::text, 3, Pattern::solid, true});
    sheet.boxes.push_back({box_of(view.first->thread).inset(-2.5F, -2.5F), Ink::none, Ink::text, 3});
    const Rect all{rect.left, rect.top, rect.left + cell.x * static_cast<float>(columns),
                   rect.top + cell.y * static_cast<float>(rows)};
    sheet.thread_grid = all;
    sheet.thread_columns = columns;
    const auto thread_at = [=](Point at) {
        return std::min(static_cast<std::uint32_t>((at.y - all.top) / cell.y) * columns +
                            static_cast<std::uint32_t>((at.x - all.left) / cell.x),
                        count - 1);
    };
    sheet.targets.push_back(
        {all,
         [thread_at](InsideView& chosen, Click click) {
             const std::uint32_t thread = thread_at(click.at);
             click.is_second
                 ? chosen.choose_second(thread)
                 : chosen.choose({chosen.first->who().block, trace::index_of(thread, chosen.launch->block)});
         },
         [thread_at, size = block.size](Point at) {
             const std::uint32_t thread = thread_at(at);
             return fmt::format("thread {}: lane {} of warp {}\nShift and a click sets it beside the chosen one",
                                short_index(trace::index_of(thread, size), size), thread % lane_count,
                                thread / lane_count);
         }});
    return all.bottom;
}

}  // namespace

float draw_threads(const InsideView& view, const Rect& rect, Sheet& sheet) {
    sheet.panel(rect, "THREADS", Ink::both);
    const Rect inner = rect.inset(Sheet::padding + 2, 0);
    const float top = rect.top + 50;
    const float bottom = top + std::clamp(rect.height() * 0.22F, 80.0F, 190.0F);
    const float split = inner.left + std::min(inner.width() * 0.36F, 140.0F);
    const trace::Triple& grid = view.launch->grid;
    const std::uint64_t blocks = trace::count_of(grid);
    sheet.write({inner.left, top - 11}, fmt::format("{} block{}", blocks, blocks == 1 ? "" : "s"), Ink::muted, 13,
                Face::sans, split - inner.left);
    sheet.write({split + 8, top - 11}, "threads of block " + short_index(view.first->who().block, grid), Ink::muted, 13,
                Face::sans, inner.right - split - 8);
    draw_blocks(view, {inner.left, top, split, bottom}, sheet);
    const float rows_of_blocks =
        static_cast<float>(grid[1] == 1 ? (grid[0] + blocks_in_a_row - 1) / blocks_in_a_row : grid[1]);
    const float used = std::max(draw_block(view, {split + 8, top, inner.right, bottom}, sheet),
                                std::min(top + rows_of_blocks * (block_cell - 4), bottom));
    if (!view.first->visits.empty()) {
        const int active = std::popcount(view.first->block->step(view.first->step).lanes);
        sheet.write(
            {inner.right, rect.top + 20},
            fmt::format("warp {}: {} lane{} active", view.first->thread / lane_count, active, active == 1 ? "" : "s"),
            ink_of_thread(view, false), 13, Face::sans, inner.width() - 90, Align::right);
    }
    Rect room{inner.left, used + 4, inner.right, used + 38};
    sheet.paragraph(room, groups_in_words(warp_groups(view)), Ink::muted, 13);
    return used + 40;
}

}  // namespace structlab::viewer
