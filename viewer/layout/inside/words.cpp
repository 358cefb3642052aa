#include "viewer/layout/inside/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>

#include "analysis/inside/thread_values.h"
#include "analysis/inside/traffic.h"
#include "analysis/report.h"
#include "analysis/rows.h"
#include "base/text.h"
#include "base/words.h"

namespace structlab::viewer {
namespace {

constexpr std::size_t most_told_accesses = 6;
constexpr std::size_t most_told_uses = 20;
constexpr std::uint64_t told_rows = 16;
constexpr std::uint64_t told_columns = 16;
constexpr std::size_t most_told_tables = 24;
constexpr std::size_t text_width = 100;

std::string times_in_words(std::size_t count) { return count == 1 ? "once" : fmt::format("{} times", count); }

// With what it left there or, for a read, what is there now if nothing has written it since.
std::string deed_of(const InsideView& view, const trace::MemoryAccess& access) {
    const analysis::Block& block = *view.first->block;
    const unsigned lane = view.first->thread % trace::lane_count;
    const std::uint64_t address = block.record->address_of(access, lane);
    const analysis::Place place = block.place_at(address);
    const char* verb = access.kind == trace::AccessKind::read    ? "read"
                       : access.kind == trace::AccessKind::write ? "wrote"
                                                                 : "updated";
    if (!place) return fmt::format("{} {:#x}, which is in no device memory", verb, address);
    const analysis::Path path =
        analysis::path_of(block.model, place, std::min<std::uint64_t>(access.size, place.object->size() - 1));
    if (place.offset >= place.object->size())
        return fmt::format("{} {}, which is outside {}", verb, path.text, title_of(*place.object));
    if (block.record->areas[place.object->index].is_freed)
        return fmt::format("{} {}, which has been freed", verb, path.text);
    const auto later = block.accesses_in({access.step, view.first->step});
    const bool is_replaced =
        std::any_of(&access + 1, later.data() + later.size(), [&](const trace::MemoryAccess& other) {
            for (unsigned each = 0; other.kind != trace::AccessKind::read && each < trace::lane_count; ++each) {
                if ((other.lanes >> each & 1) != 0 && block.record->address_of(other, each) == address) return true;
            }
            return false;
        });
    if (is_replaced) return fmt::format("{} {}", verb, path.text);
    const std::string value =
        value_in_words(view, {{place.object, path.offset}, path.type, path.field, block.model.type(path.type).size});
    if (access.kind == trace::AccessKind::read && value == "?")
        return fmt::format("read {}, which nothing has written", path.text);
    std::size_t rivals = 0;
    for (unsigned each = 0; access.kind != trace::AccessKind::read && each < trace::lane_count; ++each) {
        if (each != lane && (access.lanes >> each & 1) != 0 && block.record->address_of(access, each) == address)
            ++rivals;
    }
    if (rivals > 0)
        return fmt::format("{} {}, as did {}, and it now holds {}", verb, path.text,
                           base::counted(rivals, "other lane"), value);
    return fmt::format("{} {} = {}", verb, path.text, value);
}

std::string ending_of(const Follower& follower) {
    const analysis::Block& block = *follower.block;
    const trace::WarpStep& step = block.step(follower.step);
    if (step.end == trace::StepEnd::barrier) return fmt::format("waits at the barrier on line {}", step.at.line);
    if (step.end == trace::StepEnd::stopped)
        return fmt::format("was stopped on line {}, and the launch with it", step.at.line);
    if (step.end == trace::StepEnd::exit) return fmt::format("has ended, on line {}", step.at.line);
    const std::size_t next = follower.visit_index() + 1;
    if (next < follower.visits.size()) {
        const auto own = block.stack_at(follower.step);
        const auto then = block.stack_at(follower.visits[next].last);
        if (then.size() > own.size()) return fmt::format("calls {} on line {}", then.front().function, step.at.line);
    }
    return fmt::format("has run line {}", step.at.line);
}

std::string locals_in_words(const InsideView& view, const Follower& follower) {
    if (follower.visits.empty()) return {};
    const analysis::ThreadValues values(*follower.block, follower.thread, follower.step);
    std::string text;
    for (const analysis::StackFrame& frame : values.stack) {
        text += fmt::format("{} in {}, {} line {}:\n", thread_in_words(view, follower.who()), frame.function,
                            &frame == values.stack.data() ? "at" : "which made that call at", frame.at.line);
        for (const auto& [name, value] : values.locals_in(frame)) text += fmt::format("  {} = {}\n", name, value);
    }
    return text + "\n";
}

std::string table_in_words(const InsideView& view, const AreaTable& table) {
    const analysis::Place focus = view.focus();
    const CellIndex centre =
        focus.object == table.object ? table.cell_of(focus.offset).value_or(CellIndex{}) : CellIndex{};
    const CellIndex start{centre.row / told_rows * told_rows, centre.column / told_columns * told_columns};
    const CellIndex end{std::min(start.row + told_rows, table.rows),
                        std::min(start.column + told_columns, table.columns)};
    std::string text =
        fmt::format("{} ({}, {}", title_of(*table.object), type_name_of(view.first->block->model, *table.object),
                    space_in_words(table.object->storage()));
    if (end.row - start.row < table.rows || end.column - start.column < table.columns)
        text += fmt::format("; rows {} to {} of {}, columns {} to {} of {}", start.row, end.row - 1, table.rows,
                            start.column, end.column - 1, table.columns);
    text += "):\n";
    for (CellIndex cell = start; cell.row < end.row; ++cell.row) {
        text += "  " + table.row_label(cell.row) +
                (table.members.empty() && start.column > 0 ? fmt::format("+{}", start.column) : "");
        for (cell.column = start.column; cell.column < end.column; ++cell.column) {
            if (const std::optional<Element> element = table.at(cell))
                text += " " + (table.members.empty() || table.is_one_struct ? "" : table.member_at(cell) + "=") +
                        value_in_words(view, *element);
        }
        text += "\n";
    }
    return text;
}

}  // namespace

const char* space_in_words(trace::Storage storage) {
    using enum trace::Storage;
    constexpr base::Words<trace::Storage, 7> names{{{shared, "shared"},
                                                    {constant, "constant"},
                                                    {managed, "managed"},
                                                    {pinned, "pinned"},
                                                    {device_heap, "heap"},
                                                    {device_global, "global"},
                                                    {device_variable, "global"}}};
    return base::word_for(names, storage);
}

std::string short_index(const trace::Triple& index, const trace::Triple& extent) {
    if (extent[2] > 1) return fmt::format("({}, {}, {})", index[0], index[1], index[2]);
    return extent[1] > 1 ? fmt::format("({}, {})", index[0], index[1]) : std::to_string(index[0]);
}

std::string thread_in_words(const InsideView& view, const trace::Thread& thread) {
    const bool is_elsewhere = !view.first || thread.block != view.first->who().block;
    return "thread " + short_index(thread.thread, view.launch->block) +
           (is_elsewhere ? " of block " + short_index(thread.block, view.launch->grid) : "");
}

std::string warps_in_words(const std::vector<std::uint32_t>& warps) {
    std::vector<std::string> runs;
    for (std::size_t start = 0, end = 1; start < warps.size(); start = end++) {
        while (end < warps.size() && warps[end] == warps[end - 1] + 1) ++end;
        runs.push_back(end - start > 1 ? fmt::format("{}–{}", warps[start], warps[end - 1])
                                       : std::to_string(warps[start]));
    }
    return fmt::format("warp{} {}", warps.size() > 1 ? "s" : "", fmt::join(runs, ", "));
}

std::vector<WarpGroup> warp_groups(const InsideView& view) {
    const analysis::Block& block = *view.first->block;
    std::vector<WarpGroup> groups;
    for (std::uint32_t warp = 0; warp < block.warp_count(); ++warp) {
        WarpGroup place;
        if (const std::optional<BlockStep> latest = block.latest_of_warp(warp, view.first->step)) {
            const trace::WarpStep& step = block.step(*latest);
            place = {step.at, step.end, {}};
            for (std::uint32_t thread = warp * trace::lane_count;
                 thread < std::min((warp + 1) * trace::lane_count, block.thread_count()); ++thread) {
                if (place.end == trace::StepEnd::exit && !block.has_ended(thread, view.first->step))
                    place.end = trace::StepEnd::goes_on;
            }
        }
        auto group = std::ranges::find_if(
            groups, [&](const WarpGroup& each) { return each.at == place.at && each.end == place.end; });
        if (group == groups.end()) group = groups.insert(group, place);
        group->warps.push_back(warp);
    }
    return groups;
}

std::string groups_in_words(const std::vector<WarpGroup>& groups) {
    std::vector<std::string> parts;
    for (const WarpGroup& group : groups) {
        std::string where =
            fmt::format("{} line {}", group.end == trace::StepEnd::barrier ? "at the barrier on" : "on", group.at.line);
        if (group.end == trace::StepEnd::exit) where = "ended";
        parts.push_back(warps_in_words(group.warps) + " " + (group.at ? where : "yet to run"));
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::string value_in_words(const InsideView& view, const Element& element) {
    const analysis::ValueReader read = [&](std::uint64_t offset, std::uint64_t count) {
        return view.memory->read({element.place.object, offset}, count);
    };
    if (view.first->block->model.type(element.type).size != 0)
        return analysis::ThreadValues(*view.first->block)
            .text_of(element.type, read, element.place.offset, element.field);
    const analysis::Value byte = read(element.place.offset, 1);
    return byte.is_known() ? fmt::format("{:02x}", byte.bits) : "?";
}

std::string element_in_words(const InsideView& view, const Element& element) {
    const analysis::Model& model = view.first->block->model;
    const std::string name = model.type(element.place.object->element).size != 0
                                 ? analysis::path_of(model, element.place).text
                                 : fmt::format("byte {} of {}", element.place.offset, title_of(*element.place.object));
    const std::string value = value_in_words(view, element);
    return value == "?" ? name + " has no value yet" : value == "…" ? name + " was not recorded" : name + " = " + value;
}

std::string use_in_words(const InsideView& view, const ElementUse& use) {
    return fmt::format("{} {} it on line {}", thread_in_words(view, use.moment.by),
                       use.moment.kind == trace::ThreadMoment::Kind::read ? "reads" : "writes", use.moment.at.line);
}

std::string uses_in_words(const Selection& selection) {
    using Others = Selection::Others;
    const auto reads = static_cast<std::size_t>(std::ranges::count(
        selection.uses, trace::ThreadMoment::Kind::read, [](const ElementUse& use) { return use.moment.kind; }));
    const std::size_t writes = selection.uses.size() - reads;
    const bool is_whole = selection.others != Others::asked && selection.others != Others::unknown;
    const char* where = selection.others == Others::none_can || !is_whole ? "in this block" : "in this launch";
    std::string text = fmt::format("{} and {} {}", reads > 0 ? "Read " + times_in_words(reads) : "Never read",
                                   writes > 0 ? "written " + times_in_words(writes) : "never written", where);
    if (selection.others == Others::some) text += ", at least";
    if (selection.others == Others::asked) text += "; looking in the others…";
    if (selection.others == Others::unknown) text += "; the others are not at hand";
    return text;
}

std::string request_in_words(const analysis::Block& block, const trace::MemoryAccess& access) {
    const analysis::Place place = block.place_at(access.base);
    if (!place) return "reaches no device memory";
    const trace::WarpRequest request = block.request_of(access);
    const trace::Space space = analysis::space_at(place);
    return analysis::requests_in_words(block.model, place.object, space, access.kind, {&request, 1},
                                       trace::cost_of(space, request));
}

std::vector<std::string> captions_now(const InsideView& view) {
    const Follower& follower = *view.first;
    const trace::BlockRecord& record = *follower.block->record;
    std::vector<std::string> texts;
    if (follower.visits.empty() || record.block != trace::Triple{} || record.first_step > 0) return texts;
    const analysis::Visit visit = follower.visits[follower.visit_index()];
    for (const ThreadCaption& caption : view.captions) {
        const bool is_in_warp = caption.thread / trace::lane_count == follower.thread / trace::lane_count;
        if (caption.launch != view.launch.number || !is_in_warp || caption.step != visit.last) continue;
        const trace::Thread its{{}, trace::index_of(caption.thread, view.launch->block)};
        texts.push_back((caption.thread == follower.thread ? "" : "Of " + thread_in_words(view, its) + ": ") +
                        caption.text);
    }
    return texts;
}

std::vector<std::string> narration_of(const InsideView& view) {
    const Follower& follower = *view.first;
    const std::string thread = "T" + thread_in_words(view, follower.who()).substr(1);
    if (view.is_at_finding()) {
        std::vector<std::string> story{view.finding->message};
        for (const analysis::Beat& beat : view.finding->story)
            story.push_back(fmt::format("{}. {}", story.size(), beat.text));
        std::ranges::move(captions_now(view), std::back_inserter(story));
        return story;
    }
    if (follower.visits.empty()) {
        return {thread + (follower.block->record->end == trace::BlockEnd::stopped
                              ? " had not begun when the launch was stopped"
                              : " takes no step in this stretch of the block's")};
    }
    std::vector<std::string> paragraphs{thread + " " + ending_of(follower)};
    std::vector<std::string> deeds;
    const std::vector<const trace::MemoryAccess*> accesses = follower.accesses();
    for (const trace::MemoryAccess* access : std::span(accesses).first(std::min(accesses.size(), most_told_accesses)))
        deeds.push_back(deed_of(view, *access));
    if (accesses.size() > deeds.size())
        deeds.push_back(fmt::format("and made {} more accesses", accesses.size() - deeds.size()));
    if (!deeds.empty()) paragraphs.push_back(fmt::format("It {}.", fmt::join(deeds, "; ")));
    std::ranges::move(captions_now(view), std::back_inserter(paragraphs));
    return paragraphs;
}

std::string inside_in_words(const InsideView& view) {
    const Follower& follower = *view.first;
    const analysis::Block& block = *follower.block;
    std::string text = fmt::format("Launch {}, {}, block {}\n", view.launch.number, view.launch.spelled(),
                                   short_index(follower.who().block, view.launch->grid));
    for (const std::string& paragraph : narration_of(view)) text += analysis::wrapped(paragraph, text_width, "", "");
    if (const trace::Line at = follower.line()) {
        text += fmt::format("{:>5} | {}\n", at.line, view.run->source.line(at));
        text += fmt::format("{} of its warp took part. ",
                            base::counted(std::popcount(block.step(follower.step).lanes), "lane"));
    }
    text += "Of the block: " + groups_in_words(warp_groups(view)) + ".\n";
    for (const trace::MemoryAccess* access : follower.accesses())
        text += "This warp " + request_in_words(block, *access) + ".\n";
    text += "\n" + locals_in_words(view, follower) + (view.second ? locals_in_words(view, *view.second) : "");
    for (const AreaTable& table : std::span(view.tables).first(std::min(view.tables.size(), most_told_tables)))
        text += table_in_words(view, table);
    if (view.tables.size() > most_told_tables)
        text += fmt::format("And {} more objects.\n", view.tables.size() - most_told_tables);
    if (view.selected) {
        text +=
            fmt::format("\n{}. {}.\n", element_in_words(view, view.selected->element), uses_in_words(*view.selected));
        for (const ElementUse& use :
             std::span(view.selected->uses).first(std::min(view.selected->uses.size(), most_told_uses)))
            text += "  " + use_in_words(view, use) + "\n";
    }
    return base::printable(text);
}

}  // namespace structlab::viewer
