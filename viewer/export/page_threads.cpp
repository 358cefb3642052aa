#include "viewer/export/page_threads.h"

#include <span>

#include "base/error.h"
#include "viewer/insides.h"
#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"
#include "viewer/layout/palette.h"

namespace structlab::viewer {
namespace {

// The threads are in one half and memory is in the other, which a narrow page puts below it.
constexpr float half_width = 360;
constexpr float between_halves = 14;
constexpr float threads_height = 440;
constexpr float tallest_locals = 1000;
constexpr float height_of_an_area = 150;
constexpr std::size_t most_page_areas = 6;

constexpr std::size_t most_steps_of_a_thread = 150;
constexpr std::size_t most_page_launches = 8;
constexpr std::size_t most_entered_findings = 4;

class ThreadWriter {
public:
    Pieces pieces;
    std::size_t steps = 0;
    Json openings = Json::object();  // by launch: the thread of its first block that a lesson speaks of

    // The one that it follows, whose present step is the one to open on.
    void add(InsideView& inside) {
        const trace::Thread who = inside.first->who();
        if (!held_.emplace(inside.launch.number, who.block, who.thread).second) return;
        const std::size_t count = std::max<std::size_t>(inside.first->visits.size(), 1);
        const std::size_t start = inside.first->visits.empty() ? 0 : inside.first->visit_index();
        const std::size_t kept = std::min(count, most_steps_of_a_thread);
        const std::size_t first = std::min(start - std::min(start, kept / 2), count - kept);
        const trace::BlockRecord& record = *inside.first->block->record;
        Json thread{{"launch", inside.launch.number},
                    {"title", inside.launch.spelled()},
                    {"size", inside.launch->block},
                    {"block", who.block},
                    {"thread", who.thread},
                    {"start", start},
                    {"first", first},
                    {"count", count},
                    {"is_stretch", record.first_step > 0 || record.end == trace::BlockEnd::goes_on}};
        const Json opening = step_of(inside);
        for (std::size_t index = first; index < first + kept; ++index) {
            if (index != start) inside.go_to_visit(index);
            thread["steps"].push_back(index == start ? opening : step_of(inside));
        }
        threads_.push_back(std::move(thread));
        steps += kept;
    }

    // Whether it has a thread to show.
    bool fetch(InsideView& inside) {
        fetch_at_once(inside);
        if (!inside.first) refusals_[std::to_string(inside.launch.number)] = inside.problem;
        return inside.first.has_value();
    }

    Json finish() {
        return {{"threads", std::move(threads_)},  {"refusals", std::move(refusals_)},
                {"openings", std::move(openings)}, {"half", half_width},
                {"gap", between_halves},           {"pieces", std::move(pieces.all)}};
    }

private:
    Json step_of(const InsideView& inside) {
        const Follower& follower = *inside.first;
        Sheet left{{}, false};
        const float locals = draw_threads(inside, {0, 0, half_width, threads_height}, left);
        draw_locals(inside, {Sheet::padding, locals, half_width - Sheet::padding, tallest_locals}, left);
        float bottom = locals;
        for (const Box& box : std::span(left.boxes).subspan(1)) bottom = std::max(bottom, box.rect.bottom);
        left.boxes.front().rect.bottom = bottom += Sheet::padding;

        Sheet right{{}, false};
        right.pointers = left.pointers;
        const auto areas = static_cast<float>(std::clamp<std::size_t>(inside.tables.size(), 1, most_page_areas));
        const Rect requests = Rect{0, 0, half_width, requests_height}.moved({half_width + between_halves, 0});
        const Rect arrays{requests.left, requests.bottom + 8, requests.right,
                          requests.bottom + 44 + areas * height_of_an_area};
        draw_arrays(inside, arrays, right);
        const Scene pointers{.arrows = std::exchange(right.arrows, {})};
        right.panel(requests);
        if (!follower.visits.empty()) draw_requests(inside, requests, right);

        Json warps = Json::array();
        for (const WarpGroup& group : warp_groups(inside)) {
            if (group.at && group.end != trace::StepEnd::exit)
                warps.push_back(Json::array({key_of(group.at), warps_in_words(group.warps)}));
        }
        const bool waits =
            !follower.visits.empty() &&
            follower.block->step(follower.visits[follower.visit_index()].first).end == trace::StepEnd::barrier;
        const Rect& grid = left.thread_grid;
        const std::vector<const trace::MemoryAccess*> accesses = follower.accesses();
        const trace::MemoryAccess* request = accesses.empty() ? nullptr : accesses[inside.shown_request(accesses)];
        return {{"at", key_of(inside.line_in_frame())},
                {"says", narration_of(inside)},
                {"request", request != nullptr ? request_in_words(*follower.block, *request) : ""},
                {"captions", captions_now(inside)},
                {"finding", inside.is_at_finding() ? Json(inside.finding - inside.run->findings.data()) : Json()},
                {"barrier", waits},
                {"warps", warps},
                {"grid", {grid.left, grid.top, grid.width(), grid.height()}},
                {"columns", left.thread_columns},
                {"heights", {bottom, arrays.bottom}},
                {"left", pieces.runs_of(page_elements(left))},
                {"right", pieces.runs_of(page_elements(right))},
                {"pointers", pieces.runs_of(page_elements(pointers))},
                {"words", pieces.runs_of_lines(inside_in_words(inside))}};
    }

    std::set<std::tuple<std::uint64_t, trace::Triple, trace::Triple>> held_;
    Json threads_ = Json::array();
    Json refusals_ = Json::object();
};

void add_threads_of_findings(const RunView& view, ThreadWriter& writer) {
    std::size_t entered = 0;
    for (const analysis::Finding& finding : view.run->findings) {
        const auto has_thread = [](const analysis::Beat& beat) { return beat.moment.has_value(); };
        if (std::ranges::none_of(finding.story, has_thread) || ++entered > most_entered_findings) continue;
        for (const bool is_second : {false, true}) {
            InsideView inside(view.run);
            inside.captions = view.kernel_captions;
            inside.enter(finding);
            if (!writer.fetch(inside)) break;
            const bool has_second = inside.second.has_value();
            if (is_second) inside.swap_threads();
            writer.add(inside);
            if (!has_second) break;
        }
    }
}

// That of the view's step, each kernel's first, and then the earliest.
std::vector<std::uint64_t> launches_for_page(const RunView& view) {
    std::vector<std::uint64_t> numbers;
    if (const std::optional<analysis::NumberedLaunch> near = launch_to_enter(view)) numbers.push_back(near->number);
    if (numbers.empty()) return numbers;
    const analysis::Model& model = view.run->model;
    for (const bool takes_repeats : {false, true}) {
        std::set<std::string> kernels;
        for (std::uint64_t number = 1; number <= model.launches.size() && numbers.size() < most_page_launches;
             ++number) {
            const trace::Launch& launch = *model.launches[number - 1];
            const bool is_first = kernels.insert(launch.kernel).second;
            if (launch.declared && (is_first || takes_repeats) && std::ranges::count(numbers, number) == 0 &&
                analysis::launch_numbered(model, number)->work)
                numbers.push_back(number);
        }
    }
    return numbers;
}

// Those that differ most come first: the ends of the block, and the first of each warp.
std::vector<std::uint32_t> threads_in_order(std::uint32_t count) {
    std::vector<std::uint32_t> order(count);
    for (std::uint32_t thread = 0; thread < count; ++thread) order[thread] = thread;
    std::ranges::stable_sort(order, {}, [&](std::uint32_t thread) {
        return thread < 2 || thread == count - 1 ? 0 : thread % trace::lane_count == 0 ? 1 : 2;
    });
    return order;
}

}  // namespace

Json threads_for_page(const RunView& view, const ThreadRoom& room, InsideView* opened) {
    ThreadWriter writer;
    if (opened != nullptr) writer.add(*opened);
    add_threads_of_findings(view, writer);
    for (const ThreadCaption& caption : view.kernel_captions) {
        if (writer.openings.contains(std::to_string(caption.launch))) continue;
        const std::unique_ptr<InsideView> inside = inside_of(view, caption.launch);
        if (!writer.fetch(*inside)) continue;
        writer.add(*inside);
        writer.openings[std::to_string(caption.launch)] = inside->first->who().thread;
    }
    if (room.steps == 0) return writer.finish();
    std::vector<std::pair<std::unique_ptr<InsideView>, std::vector<std::uint32_t>>> blocks;
    for (const std::uint64_t launch : launches_for_page(view)) {
        std::unique_ptr<InsideView> inside = inside_of(view, launch, trace::Thread{});
        if (!writer.fetch(*inside)) continue;
        std::vector<std::uint32_t> order = threads_in_order(inside->first->block->thread_count());
        blocks.emplace_back(std::move(inside), std::move(order));
    }
    const ThreadRoom end{writer.steps + room.steps, writer.pieces.bytes + room.bytes};
    for (std::size_t turn = 0; !blocks.empty(); ++turn) {
        std::erase_if(blocks, [&](const auto& block) { return turn >= block.second.size(); });
        for (const auto& [inside, order] : blocks) {
            if (writer.steps >= end.steps || writer.pieces.bytes >= end.bytes) return writer.finish();
            inside->choose({{}, trace::index_of(order[turn], inside->launch->block)});
            inside->go_to_visit(0);
            writer.add(*inside);
        }
    }
    return writer.finish();
}

Json thread_for_page(const RunView& view, std::uint64_t launch, const trace::Thread& thread, std::size_t step) {
    const std::unique_ptr<InsideView> inside = inside_of(view, launch, thread);
    ThreadWriter writer;
    if (!writer.fetch(*inside)) throw base::Error(inside->problem);
    inside->go_to_visit(step);
    writer.add(*inside);
    return writer.finish();
}

}  // namespace structlab::viewer
