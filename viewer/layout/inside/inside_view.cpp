// Moving among launches, blocks, threads and steps.
#include "viewer/layout/inside/inside_view.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace structlab::viewer {
namespace {

using trace::ThreadMoment;

Follower follower_at(const SharedBlock& block, const ThreadMoment& moment) {
    Follower follower(block, trace::number_of(moment.by.thread, block->size));
    const trace::BlockRecord& record = *block->record;
    const auto seen = std::ranges::find(record.sightings, moment, &trace::Sighting::moment);
    const bool is_held = seen != record.sightings.end() && seen->step - record.first_step < record.steps.size();
    if (is_held && block->takes_part(follower.thread, seen->step - record.first_step)) {
        follower.step = seen->step - record.first_step;
        return follower;
    }
    for (const analysis::Visit visit : follower.visits) {
        if (block->step(visit.last).at == moment.at) follower.step = visit.last;
    }
    return follower;
}

trace::Triple moved_within(const trace::Triple& index, const trace::Triple& size, int x, int y, std::uint32_t row) {
    const std::uint64_t number =
        trace::number_of(index, size) + x + std::int64_t{y} * (size[1] > 1 || size[2] > 1 ? size[0] : row);
    return number < trace::count_of(size) ? trace::index_of(number, size) : index;
}

}  // namespace

Follower::Follower(SharedBlock of, std::uint32_t number)
    : block(std::move(of)),
      thread(number),
      visits(block->visits_of(number)),
      step(visits.empty() ? 0 : visits.front().last) {}

std::size_t Follower::visit_index() const {
    return std::max<std::ptrdiff_t>(
        std::ranges::upper_bound(visits, step, {}, &analysis::Visit::first) - visits.begin() - 1, 0);
}

std::vector<const trace::MemoryAccess*> Follower::accesses() const {
    std::vector<const trace::MemoryAccess*> own;
    if (visits.empty()) return own;
    for (const trace::MemoryAccess& access : block->accesses_in(visit())) {
        if (access.is_others == 0 && block->takes_part(thread, access.step) &&
            (access.lanes >> thread % trace::lane_count & 1) != 0)
            own.push_back(&access);
    }
    return own;
}

void Follower::keep_up_with(const Follower& other) {
    if (visits.empty() || other.visits.empty()) return;
    if (block == other.block && thread / trace::lane_count == other.thread / trace::lane_count) {
        step = block->latest_of(thread, other.step).value_or(visits.front().last);
        return;
    }
    const std::size_t index = other.visit_index();
    auto earlier = std::ranges::count_if(std::span(other.visits).first(index), [&](analysis::Visit visit) {
        return other.block->step(visit.last).at == other.line();
    });
    const auto same = std::ranges::find_if(
        visits, [&](analysis::Visit visit) { return block->step(visit.last).at == other.line() && earlier-- == 0; });
    step = same != visits.end() ? same->last : visits[std::min(index, visits.size() - 1)].last;
}

void InsideView::fetch(trace::BlockWish wish, std::function<void(const SharedBlock&)> then) {
    wish.launch = launch.number;
    is_waiting = true;
    problem.clear();
    // An answer to an earlier errand is of no use now.
    const auto is_awaited = [this, number = ++latest_errand_] {
        return number == latest_errand_ && std::exchange(is_waiting, false);
    };
    errands.push_back({std::move(wish), launch->block,
                       [is_awaited, next = std::move(then)](const SharedBlock& block) {
                           if (is_awaited()) next(block);
                       },
                       [this, is_awaited](const std::string& reason) {
                           if (is_awaited()) problem = reason;
                       }});
}

void InsideView::follow(Follower follower) {
    const bool is_new = !first || first->block != follower.block;
    const std::optional<Selection> before = is_new ? std::exchange(selected, std::nullopt) : std::nullopt;
    const std::uint64_t address =
        before ? before->element.place.object->birth->address + before->element.place.offset : 0;
    if (is_new) memory.emplace(*follower.block);
    first = std::move(follower);
    if (is_new) lay_tables();
    go_to_step(first->step);
    const analysis::Place place = before ? first->block->place_at(address) : analysis::Place{};
    const AreaTable* table = table_of(place.object);
    if (const auto cell = table != nullptr ? table->cell_of(place.offset) : std::nullopt) select(*table->at(*cell));
    is_enlarged &= selected.has_value();
}

void InsideView::go_to_step(BlockStep step) {
    first->step = step;
    memory->go_to(step);
    if (second) second->keep_up_with(*first);
    is_at_finding_ = false;
    frame = request = 0;
    scrolled_lines = 0;
    cursor = {};
    scrolled_locals.reset();
    first_table.reset();
    problem.clear();
}

const analysis::Finding* finding_inside(const analysis::Analysis& run, const analysis::NumberedLaunch& launch,
                                        const analysis::Finding* preferred) {
    const auto is_here = [&](const analysis::Finding& finding) {
        return std::ranges::any_of(finding.story,
                                   [&](const analysis::Beat& beat) { return beat.moment && beat.step == launch.work; });
    };
    if (preferred != nullptr && is_here(*preferred)) return preferred;
    const auto first = std::ranges::find_if(run.findings, is_here);
    return first != run.findings.end() ? &*first : nullptr;
}

void InsideView::enter(std::uint64_t launch_number, const trace::Thread& thread) {
    const analysis::NumberedLaunch wanted = analysis::launch_that_ran(run->model, launch_number);
    analysis::require_within(wanted, thread);
    launch = wanted;
    finding = nullptr;
    selected.reset();
    tables.clear();
    memory.reset();
    first.reset();
    second.reset();
    choose(thread);
}

void InsideView::enter(const analysis::Finding& shown) {
    std::vector<const analysis::Beat*> beats;
    for (const analysis::Beat& beat : shown.story) {
        if (beat.moment && beats.size() < 2 && (beats.empty() || beats.front()->step == beat.step))
            beats.push_back(&beat);
    }
    const ThreadMoment earlier = *beats.front()->moment;
    const ThreadMoment later = *beats.back()->moment;
    enter(analysis::launch_of(run->model, beats.back()->step).value().number, later.by);
    errands.pop_back();
    finding = &shown;
    const bool is_in_one_block = earlier.by.block == later.by.block;
    fetch(
        {.block = later.by.block,
         .moments = is_in_one_block && earlier != later ? std::vector{earlier, later} : std::vector{later}},
        [this, earlier, later, is_in_one_block](const SharedBlock& block) {
            follow(follower_at(block, later));
            is_at_finding_ = true;
            if (earlier.by == later.by) return;
            const auto add_second = [this, earlier](const SharedBlock& other) { second = follower_at(other, earlier); };
            is_in_one_block ? add_second(block) : fetch({.block = earlier.by.block, .moments = {earlier}}, add_second);
        });
}

void InsideView::choose(const trace::Thread& thread) {
    const auto take = [this, number = trace::number_of(thread.thread, launch->block)](const SharedBlock& block) {
        Follower follower(block, number);
        if (first) follower.keep_up_with(*first);
        follow(std::move(follower));
    };
    if (first && first->block->record->block == thread.block) return take(SharedBlock(first->block));
    fetch({.block = thread.block}, take);
}

void InsideView::obey(const std::string& command) {
    std::string text = base::lower_case(command);
    std::ranges::replace_if(
        text, [](char each) { return std::string_view(",()[]=").find(each) != std::string_view::npos; }, ' ');
    std::istringstream words(text);
    try {
        std::map<std::string, std::vector<std::uint64_t>> given;
        for (std::string word; words >> word; words.clear()) {
            std::vector<std::uint64_t>& numbers = given[word];
            for (std::int64_t number = 0; words >> number;)
                numbers.push_back(std::min<std::uint64_t>(number, UINT32_MAX));
            const std::size_t most = word == "block" || word == "thread"                      ? 3
                                     : word == "launch" || word == "index" || word == "width" ? 1
                                                                                              : 0;
            if (numbers.empty() || numbers.size() > most)
                throw base::Error(
                    "write, for instance, block 3,1 or thread 5 or launch 2; and for the selected array, index 200 or "
                    "width 24");
        }
        trace::Thread thread = first && !given.contains("launch") ? first->who() : trace::Thread{};
        for (const auto& [name, index] : {std::pair("block", &thread.block), std::pair("thread", &thread.thread)}) {
            if (given.contains(name)) std::ranges::copy(given[name], (*index = {}).begin());
        }
        if (given.contains("launch")) return enter(given["launch"][0], thread);
        analysis::require_within(launch, thread);
        if (given.contains("block") || given.contains("thread")) choose(thread);
        if (!given.contains("index") && !given.contains("width")) return;
        const AreaTable* table = table_of(focus().object);
        if (table == nullptr) throw base::Error("select an array first");
        const std::uint64_t offset = given.contains("index") ? table->offset_of(given["index"][0]) : focus().offset;
        const std::optional<CellIndex> cell = table->cell_of(offset);
        if (!cell)
            throw base::Error(
                fmt::format("{} has {}", title_of(*table->object), base::counted(table->count(), "element")));
        select(*table->at(*cell));
        if (given.contains("width")) set_width(given["width"][0]);
    } catch (const base::Error& error) {
        problem = error.what();
    }
}

void InsideView::go_to_visit(std::size_t index) {
    if (!first->visits.empty()) go_to_step(first->visits[std::min(index, first->visits.size() - 1)].last);
}

void InsideView::go_to_stretch(bool later) {
    const trace::BlockRecord& record = *first->block->record;
    const std::uint64_t size = record.steps.size();
    if (later ? record.end != trace::BlockEnd::goes_on || first->block->has_ended(first->thread, size)
              : record.first_step == 0)
        return;
    // Going back, the two overlap, in case the earlier steps take more room.
    const std::uint64_t start =
        later ? record.first_step + size
              : record.first_step - std::min(record.first_step, std::max<std::uint64_t>(size / 2, 1024));
    fetch({.block = record.block, .first_step = start},
          [this, later, left = record.first_step](const SharedBlock& block) {
              Follower follower(block, first->thread);
              for (const analysis::Visit visit : follower.visits) {
                  if (!later && block->record->first_step + visit.last < left) follower.step = visit.last;
              }
              if (second && second->block == first->block) second.emplace(block, std::uint32_t{second->thread});
              follow(std::move(follower));
          });
}

void InsideView::step_by(int visits) {
    const bool is_midway = !first->visits.empty() && first->step != first->visits[first->visit_index()].last;
    const std::size_t wanted = first->visit_index() + visits - (is_midway && visits > 0 ? 1 : 0);
    wanted < first->visits.size() ? go_to_visit(wanted) : go_to_stretch(visits > 0);
}

void InsideView::go_to_barrier(bool forwards) {
    const std::vector<analysis::Visit>& visits = first->visits;
    const auto waits = [&](std::size_t index) {
        return first->block->step(visits[index].first).end == trace::StepEnd::barrier ||
               first->block->step(visits[index].first).barriers != first->block->step(visits[index].last).barriers;
    };
    const std::size_t step = forwards ? 1 : SIZE_MAX;
    std::size_t index = first->visit_index() + step;
    if (index >= visits.size()) return go_to_stretch(forwards);
    while (index + step < visits.size() && !waits(index)) index += step;
    go_to_step(waits(index) ? visits[index].first : visits[index].last);
}

void InsideView::go_to_line(trace::Line line) {
    const std::size_t count = first->visits.size();
    for (std::size_t ahead = 1, start = first->visit_index(); ahead <= count; ++ahead) {
        const BlockStep step = first->visits[(start + ahead) % count].last;
        if (first->block->step(step).at == line) return go_to_step(step);
    }
    const bool is_whole =
        first->block->record->first_step == 0 && first->block->record->end != trace::BlockEnd::goes_on;
    problem =
        fmt::format("this thread does not run line {}{}", line.line, is_whole ? "" : " in this stretch of its steps");
}

trace::Line InsideView::line_in_frame() const {
    if (!first || first->visits.empty()) return launch->declared;
    const std::vector<analysis::StackFrame> stack = first->block->stack_at(first->step);
    return frame < stack.size() ? stack[frame].at : first->line();
}

void InsideView::move_cursor(int lines) {
    if (!cursor) cursor = line_in_frame();
    cursor.line = std::clamp<std::int64_t>(std::int64_t{cursor.line} + lines, 1,
                                           std::max<std::size_t>(run->source.lines(cursor.file).size(), 1));
    scrolled_lines = 0;
}

void InsideView::go_to_launch(bool later) {
    const std::uint64_t step = later ? 1 : UINT64_MAX;
    for (std::uint64_t number = launch.number + step; const auto other = analysis::launch_numbered(run->model, number);
         number += step) {
        if (other->work && (*other)->declared) return enter(number);
    }
    problem = fmt::format("no {} launch ran a kernel of your own", later ? "later" : "earlier");
}

void InsideView::move_thread(int x, int y) {
    choose({first->who().block, moved_within(first->who().thread, launch->block, x, y, trace::lane_count)});
}

void InsideView::move_block(int x, int y) {
    choose({moved_within(first->who().block, launch->grid, x, y, blocks_in_a_row), first->who().thread});
}

void InsideView::choose_second(std::uint32_t thread) {
    second.emplace(first->block, thread).keep_up_with(*first);
    is_at_finding_ = false;
}

void InsideView::toggle_second() {
    if (!second) return choose_second(first->thread);
    second.reset();
    is_at_finding_ = false;
}

void InsideView::swap_threads() {
    if (!second) return;
    const bool was_at_finding = is_at_finding_;
    const Follower earlier = *first;
    follow(*second);
    second = earlier;
    is_at_finding_ = was_at_finding;
}

void InsideView::go_to_moment(const ThreadMoment& moment) {
    fetch({.block = moment.by.block, .moments = {moment}},
          [this, moment](const SharedBlock& block) { follow(follower_at(block, moment)); });
}

}  // namespace structlab::viewer
