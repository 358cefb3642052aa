#include "viewer/layout/run_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/inside/launches.h"
#include "analysis/shape.h"
#include "analysis/steps.h"
#include "analysis/why.h"
#include "base/error.h"
#include "viewer/layout/activity.h"
#include "viewer/layout/details.h"

namespace structlab::viewer {
namespace {

trace::StepIndex find_key_step(const analysis::Analysis& run) {
    if (!run.findings.empty() && run.findings.front().is_mistake()) return run.findings.front().step;
    trace::StepIndex found = 0;
    bool has_own = false;
    for (trace::StepIndex index = 0; index < run.model.steps.size(); ++index) {
        const trace::StepKind kind = run.model.steps[index]->kind;
        // A last kernel that only tidies up has less to show than one that did the work.
        const bool has_worked = kind == trace::StepKind::kernel &&
                                (found == 0 || std::ranges::binary_search(run.model.touches, index, {},
                                                                          &analysis::Timed<trace::Touch>::step));
        if (!has_worked) continue;
        // Nor does a library's have as much as the user's own.
        const auto launch = analysis::launch_of(run.model, index);
        const bool is_own = launch && (*launch)->declared;
        if (is_own || !has_own) found = index;
        has_own |= is_own;
    }
    // With no kernel, the last time that main itself wrote something.
    for (auto index = static_cast<trace::StepIndex>(run.model.steps.size()); found == 0 && index-- > 0;) {
        const analysis::StepInfo& step = run.model.steps[index];
        const auto is_store = [](const trace::Event& event) { return std::holds_alternative<trace::Store>(event); };
        if (step->callers.empty() &&
            std::any_of(&run.trace.events[step.begin], run.trace.events.data() + step.end, is_store))
            found = index;
    }
    return found;
}

}  // namespace

std::vector<StoryMark> marks_of(const analysis::Finding& finding) {
    std::vector<StoryMark> marks;
    marks.reserve(finding.story.size());
    for (const analysis::Beat& beat : finding.story)
        marks.push_back({beat.at, std::to_string(marks.size() + 1), ink_of(finding, beat), beat.text});
    if (marks.empty()) marks.push_back({finding.cause, "!", ink_of(finding), finding.message});
    return marks;
}

void add_other_findings(const analysis::Analysis& run, std::vector<StoryMark>& marks) {
    for (const analysis::Finding& finding : run.findings) {
        const auto is_there = [&](const StoryMark& mark) { return mark.at == finding.cause && !mark.label.empty(); };
        if (finding.is_mistake() && std::ranges::none_of(marks, is_there))
            marks.push_back({finding.cause, "!", ink_of(finding), finding.message});
    }
}

RunView::RunView(std::shared_ptr<const analysis::Analysis> analysed)
    : run(std::move(analysed)), arranger(*run), timeline(*run), captions(step_count()), key_step(find_key_step(*run)) {
    go_to(key_step);
    if (finding() != nullptr && run->findings.front().is_mistake()) show_finding(0);
}

const analysis::Finding* RunView::finding() const {
    return finding_index < run->findings.size() ? &run->findings[finding_index] : nullptr;
}

bool RunView::shows_finding() const {
    if (finding() == nullptr) return false;
    const bool is_about_the_source = finding()->time == 0 && step_count() > 0;
    return is_about_the_source ? step == 0 : step >= finding()->step;
}

bool RunView::is_at_finding() const { return shows_finding() && step == finding()->step; }

Moment RunView::moment() const { return {step, shows_finding() ? finding() : nullptr, selected}; }

std::vector<analysis::Beat> RunView::why_selected() const {
    if (!selected || selected->type == 0) return {};
    const trace::Type& type = run->model.type(selected->type);
    if (!type.is_number() && !type.is_address()) return {};
    return why_is_it_here(*run, selected->place, std::min(time(), selected->place.object->death.time));
}

std::vector<StoryMark> RunView::story_marks() const {
    std::vector<StoryMark> marks;
    for (analysis::Beat& beat : why_selected())
        marks.push_back({beat.at, std::to_string(marks.size() + 1), Ink::muted, std::move(beat.text)});
    if (!marks.empty() || !shows_finding()) return marks;
    marks = marks_of(*finding());
    for (StoryMark& mark : marks) {
        if (!is_at_finding()) mark.label.clear();
    }
    return marks;
}

std::string RunView::caption_at(trace::StepIndex at) const {
    if (std::ranges::count(kernel_captions, at, &ThreadCaption::kernel) == 0) return captions[at];
    return captions[at] + (captions[at].empty() ? "" : " ") + "Press I to follow a thread through the kernel.";
}

std::string RunView::walk_in_words() const {
    if (finding() == nullptr || step_count() == 0) return {};
    const analysis::Model& model = run->model;
    const std::vector<analysis::Place> walk = walk_of(model, *finding());
    if (walk.size() < 2) return {};
    std::string text = "The thread's walk: ";
    for (const analysis::Place hop : walk) text += analysis::path_of(model, hop).text + "  →  ";
    const analysis::Place target = finding()->focus.target;
    return text + (target ? analysis::path_of(model, target).text : "the bad address");
}

void RunView::go_to(std::size_t wanted) {
    if (step_count() == 0) return;
    step = static_cast<trace::StepIndex>(std::min(wanted, step_count() - 1));
    reveals_step = true;
    line_to_reveal = run->model.steps[step]->at;
    headline =
        (line_to_reveal ? run->source.label(line_to_reveal) + ".  " : "") + analysis::step_summary(run->model, step);
    if (line_to_reveal) file = line_to_reveal.file;
    const auto here = std::ranges::find_if(
        run->findings, [&](const analysis::Finding& each) { return each.step == step && each.time != 0; });
    if (here != run->findings.end() && finding()->step != step)
        finding_index = static_cast<std::size_t>(here - run->findings.begin());
    arrange();
}

void RunView::arrange() {
    if (step_count() == 0) return;
    wishes.selected = selected ? selected->place.object : nullptr;
    if (wishes.sought.object != wishes.selected) wishes.sought = {};
    const Moment now = moment();
    picture = arranger.picture_at(now, wishes, room);
    if (array) {
        const bool is_marked = now.finding != nullptr;
        array->show_step(step, is_marked ? now.finding->focus.target : analysis::Place{},
                         is_marked ? ink_of(*now.finding) : Ink::none);
        return;
    }
    const Card* card = picture.card_of(wishes.selected);
    const std::optional<Part> before = std::exchange(selected, std::nullopt);
    if (card == nullptr) return;
    for (const Part& part : parts_between(card->top, card->top + card->height)) {
        if (part.is_same(*before)) selected = part;
    }
}

void RunView::set_room(float height) {
    if (std::exchange(room, height) == height) return;
    arrange();
    reveals_step = true;
}

void RunView::go_to_line(trace::Line line) {
    for (std::size_t distance = 1; distance <= step_count(); ++distance) {
        const std::size_t candidate = (step + distance) % step_count();
        if (run->model.steps[candidate]->at == line) return go_to(candidate);
    }
    // A kernel is one step, for all the lines in it that touched memory.
    const auto touch = std::ranges::find(run->model.touches, line, [](const auto& each) { return each->at; });
    if (touch != run->model.touches.end()) go_to(touch->step);
}

void RunView::go_to_adjacent_line(bool below) {
    if (step_count() == 0) return;
    const trace::Line current = run->model.steps[step]->at;
    trace::Line nearest;
    for (const analysis::StepInfo& each : run->model.steps) {
        const trace::Line at = each->at;
        if (at && (below ? at > current : at < current) && (!nearest || (below ? at < nearest : at > nearest)))
            nearest = at;
    }
    if (nearest) go_to_line(nearest);
}

void RunView::show_finding(std::size_t index) {
    if (run->findings.empty()) return;
    finding_index = index % run->findings.size();
    go_to(finding()->step);
    if (finding()->cause) file = (line_to_reveal = finding()->cause).file;
}

void RunView::toggle_unfolded() {
    wishes.unfolds_types = !wishes.unfolds_types;
    arrange();
    reveals_step = true;
}

void RunView::toggle_all() {
    wishes.shows_all = !wishes.shows_all && wishes.opened_runs.empty();
    wishes.opened_runs.clear();
    arrange();
    reveals_step = true;
}

void RunView::open_fold(const Fold& fold) {
    const analysis::Object& first = *(fold.after != nullptr ? fold.objects.front() : fold.objects.back());
    if (fold.after != nullptr) wishes.opened_runs.insert(fold.run);
    wishes.shows_all = fold.after == nullptr;
    select_whole(first);
}

std::vector<Part> RunView::parts_between(float top, float bottom) const {
    Moment seen = moment();
    seen.visible_top = top;
    seen.visible_bottom = bottom;
    return draw(*run, picture, Columns(picture, 1000), seen).parts;
}

void RunView::move_selection(bool forwards) {
    if (!selected && is_at_finding()) {
        select(finding()->focus.pointer ? finding()->focus.pointer : finding()->focus.target);
        if (selected) return;
    }
    const std::vector<Part> parts = parts_between(0, picture.height);
    if (parts.empty()) return;
    const auto current =
        std::ranges::find_if(parts, [&](const Part& part) { return selected && part.is_same(*selected); });
    const auto index = static_cast<std::size_t>(current - parts.begin());
    selected =
        current == parts.end() ? parts.front() : parts[(index + (forwards ? 1 : parts.size() - 1)) % parts.size()];
    reveals_selection = true;
}

bool RunView::select_if_drawn(analysis::Place place) {
    const Card* card = picture.card_of(place.object);
    if (card == nullptr) return false;
    for (const Part& part : parts_between(card->top, card->top + card->height)) {
        if (part.place.object == place.object && place.offset - part.place.offset < part.size) selected = part;
    }
    reveals_selection = true;
    const PlacedRow* placed = card->row_at(place.offset);
    if (placed == nullptr || placed->row.kind == analysis::Row::Kind::skipped) return false;
    const analysis::Row& row = placed->row;
    return row.kind != analysis::Row::Kind::cells ||
           std::ranges::binary_search(row.cells, (place.offset - row.offset) / placed->stride);
}

void RunView::select(analysis::Place place) {
    if (array && place.object == array->array().start.object) {
        array->go_to(place);
        selected = array->cursor();
        return;
    }
    if (array && place) close_array();
    if (!place || select_if_drawn(place) || place.offset >= place.object->size()) return;
    selected = Part{.place = wishes.sought = place};
    arrange();
    select_if_drawn(place);
}

void RunView::select_whole(const analysis::Object& object) {
    selected = Part{.place = {&object, 0}};
    arrange();
    const Card* card = picture.card_of(&object);
    if (card == nullptr) return select({&object, 0});
    for (const Part& part : parts_between(card->top, card->top + card->height)) {
        if (part.place.object == &object && !selected) selected = part;
    }
    reveals_step = false;
    reveals_selection = true;
}

void RunView::follow_pointer() {
    if (selected) select(details_of(run->model, *selected, time()).target);
}

std::vector<Match> RunView::search(std::string_view typed, std::size_t most) const {
    return step_count() > 0 ? viewer::search(run->model, arranger.chooser(), typed, time(), most)
                            : std::vector<Match>();
}

void RunView::show(const Match& match) {
    const analysis::Object& object = *match.object;
    if (array) close_array();
    if (object.born >= time()) go_to(object.born_step);
    if (!object.is_alive(time())) go_to(std::max(object.death.step, object.born_step + 1) - 1);
    select_whole(object);
    if (match.index.empty()) return;
    if (!selected || !open_array()) throw base::Error(object.handle + " is no array, and points to none");
    array->go_to(match.index);
    selected = array->cursor();
}

bool RunView::open_array_at(analysis::Place place, bool is_whole) {
    std::optional<Array> found = place ? array_at(run->model, place, is_whole) : std::nullopt;
    if (!found) return false;
    const auto width = chosen_widths_.find({place.object, found->start.offset});
    array.emplace(run->model, std::move(*found), step);
    if (width != chosen_widths_.end()) array->set_columns(std::to_string(width->second));
    array->go_to(place);
    selected = array->cursor();
    arrange();
    return true;
}

bool RunView::open_array() {
    if (step_count() == 0) return false;
    if (selected) {
        const Part part = *selected;
        const analysis::Place target = details_of(run->model, part, time()).target;
        return open_array_at(target, target.offset == 0) || open_array_at(part.place, part.is_whole);
    }
    if (shows_finding() && open_array_at(finding()->focus.target, false)) return true;
    std::vector<Touching> places = places_touched(run->model, step);
    std::ranges::stable_partition(places, [&](const Touching& place) {
        return place.object->storage() != trace::Storage::shared &&
               !analysis::during(place.object->writes, step).empty();
    });
    for (const Card& card : picture.cards) places.push_back({{shown_on(card, run->model, moment())}});
    return std::ranges::any_of(places, [&](const Touching& place) { return open_array_at({place.object, 0}, true); });
}

void RunView::close_array() {
    if (!array) return;
    const Array& closed = array->array();
    const analysis::Place cursor = array->cursor().place;
    const std::pair key(closed.start.object, closed.start.offset);
    chosen_widths_.erase(key);
    if (array->columns() != closed.natural_columns()) chosen_widths_[key] = array->columns();
    array.reset();
    arrange();
    select(cursor);
}

}  // namespace structlab::viewer
