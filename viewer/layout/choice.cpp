#include "viewer/layout/choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <utility>

#include "analysis/shape.h"
#include "base/text.h"
#include "viewer/layout/activity.h"

namespace structlab::viewer {
namespace {

using analysis::Holding;
using analysis::Model;
using analysis::Object;
using trace::Storage;

constexpr std::size_t most_news = 16;
constexpr std::size_t most_news_in_a_run = 3;
constexpr std::size_t most_subjects = 8;
constexpr std::size_t fewest_host_cards = 5;
constexpr std::size_t fewest_folded = 3;
constexpr std::size_t most_names_on_a_fold = 8;

bool is_in_a_frame(const Object& object) {
    return object.storage() == Storage::stack || object.storage() == Storage::argument;
}

// A run is folded by these: a frame's variables come and go together.
std::uint64_t member_of_run(const Object& object) { return is_in_a_frame(object) ? object.birth->frame : object.index; }

bool is_pointed_to(const Object& object, analysis::Time time) {
    return std::ranges::any_of(object.holders, [&](const Holding* holding) {
        return holding->spans(time) && holding->place.object->is_alive(time);
    });
}

// A driver's counters and sizes are nothing to the student.
bool is_drivers_number(const Model& model, const Object& object, analysis::Time time) {
    return object.is_variable() && object.birth->at && model.trace.sources[object.birth->at.file].is_given &&
           !analysis::holds_pointers(model, object.element) && !is_pointed_to(object, time);
}

std::string words_for_run(const Object& before, std::size_t count) {
    if (before.storage() == Storage::argument)
        return count == 1 ? "1 more launch is queued" : fmt::format("{} more launches are queued", count);
    if (before.storage() == Storage::stack) return base::counted(count, "more call") + " of " + before.birth->origin;
    return fmt::format("{} more like {}", count, analysis::title_of(before));
}

Fold fold_of_rest(std::vector<const Object*> objects) {
    std::vector<std::string> names;
    // The newest variables are named first.
    std::ranges::stable_partition(objects, [](const Object* object) { return !object->is_variable(); });
    for (const Object* object : objects | std::views::reverse | std::views::take(most_names_on_a_fold))
        names.push_back(analysis::title_of(*object));
    return {.text = fmt::format("{} more: {}{}", objects.size(), fmt::join(names, ", "),
                                names.size() < objects.size() ? ", …" : ""),
            .objects = std::move(objects)};
}

}  // namespace

Chooser::Chooser(const analysis::Analysis& run) : run_(&run), traits_(run.model.objects.size()) {
    for (const Object& object : run.model.objects) {
        const trace::Birth& birth = *object.birth;
        const bool is_entry_argument =
            birth.is_parameter && object.storage() == Storage::stack && birth.origin == "main";
        traits_[object.index].is_drawn =
            !birth.is_unrecorded && !is_entry_argument &&
            (!birth.by_library || std::ranges::any_of(object.holders, [](const Holding* holding) {
                return !holding->place.object->birth->by_library;
            }));
        if (birth.stand_in != 0) traits_[run.model.object(birth.stand_in)->index].is_drawn = false;
    }
    find_runs();
    find_those_near_device();
}

// Allocations are alike if the same calls led to the same line. So are the frames of a function, and all launches.
void Chooser::find_runs() {
    static const std::vector<trace::Line> no_callers;
    std::map<std::tuple<Storage, std::string, trace::Line, trace::TypeId, std::vector<trace::Line>>, std::uint32_t>
        runs;
    for (const Object& object : run_->model.objects) {
        decltype(runs)::key_type key{object.storage(), {}, {}, 0, {}};
        if (object.storage() == Storage::stack) std::get<std::string>(key) = object.birth->origin;
        if (!is_in_a_frame(object))
            key = {object.storage(), object.birth->name, object.birth->at, object.element,
                   object.is_variable() ? no_callers : run_->model.steps[object.born_step]->callers};
        traits_[object.index].run = runs.try_emplace(std::move(key), runs.size()).first->second;
    }
}

void Chooser::find_those_near_device() {
    const Model& model = run_->model;
    std::vector<const Object*> near;
    const auto add = [&](const Object* object) {
        if (object != nullptr && !std::exchange(traits_[object->index].is_near_device, true)) near.push_back(object);
    };
    std::set<std::string> passed_by_value;
    for (const Object& object : model.objects) {
        if (!object.is_host_only()) add(&object);
        if (object.storage() == Storage::argument && model.type(object.element).has_fields())
            passed_by_value.insert(model.type(object.element).name);
    }
    std::vector<std::pair<const Object*, const Object*>> links;
    links.reserve(model.holdings.size());
    for (const Holding& holding : model.holdings) links.emplace_back(holding.place.object, holding.target);
    std::ranges::sort(links);
    for (std::size_t next = 0; next < near.size(); ++next) {
        for (const auto& link : std::ranges::equal_range(links, near[next], {}, &decltype(links)::value_type::first))
            add(link.second);
    }
    for (const auto& transfer : model.transfers) {
        const Object* target = model.object_at(transfer->target, transfer.time);
        const Object* source = model.object_at(transfer->source, transfer.time);
        if (target == nullptr || source == nullptr || target->is_host_only() == source->is_host_only()) continue;
        add(target);
        add(source);
    }
    for (const Object& object : model.objects) {
        if (object.is_variable() && passed_by_value.contains(model.type(object.element).name)) add(&object);
    }
    for (std::size_t next = 0; next < near.size(); ++next) {
        for (const Holding* holding : near[next]->holders) add(holding->place.object);
    }
}

Choice Chooser::whole_run() const {
    Choice choice;
    for (const analysis::Finding& finding : run_->findings) choice.findings.push_back(&finding);
    const Objects insisted = insisted_on(choice, {});
    for (const Object& object : run_->model.objects) {
        if (is_drawn(object) || insisted.contains(&object)) choice.objects.push_back(&object);
    }
    return choice;
}

Chooser::Objects Chooser::insisted_on(const Choice& choice, const Wishes& wishes) const {
    Objects objects;
    for (const analysis::Finding* finding : choice.findings) {
        objects.insert({finding->focus.pointer.object, finding->focus.target.object});
        if (choice.step != finding->step) continue;
        for (const analysis::Place hop : walk_of(run_->model, *finding)) {
            if (is_drawn(*hop.object)) objects.insert(hop.object);
        }
    }
    for (const Object* object : {wishes.selected, wishes.sought.object}) {
        if (object != nullptr && (!object->is_variable() || object->is_alive(run_->model.steps[*choice.step].end)))
            objects.insert(object);
    }
    return objects;
}

Chooser::Objects Chooser::news_of(const Choice& choice) const {
    Objects news;
    const auto add = [&](const Object* object) {
        if (object != nullptr && is_drawn(*object)) news.insert(object);
    };
    for (const Touching& place : places_touched(run_->model, *choice.step)) {
        if (news.size() < most_news) add(place.object);
    }
    for (const analysis::Finding* finding : choice.findings) {
        std::vector<const Object*> subjects(finding->subjects.begin(), finding->subjects.end());
        std::erase(subjects, nullptr);
        std::ranges::sort(subjects, {}, &Object::index);
        for (const Object* subject : subjects | std::views::take(most_subjects)) {
            add(subject);
            for (const Holding* holding : subject->holders | std::views::take(most_subjects)) {
                if (!holding->place.object->is_variable()) add(holding->place.object);
            }
        }
    }
    return news;
}

Choice Chooser::present(trace::StepIndex step, const analysis::Finding* finding, const Wishes& wishes) const {
    const Model& model = run_->model;
    const analysis::Time time = model.steps[step].end;
    Choice choice{.step = step};
    if (finding != nullptr) choice.findings.push_back(finding);
    const Objects insisted = insisted_on(choice, wishes);
    const Objects news = news_of(choice);
    for (const Object& object : model.objects) {
        if (object.born >= time) break;
        const bool is_there =
            object.is_alive(time) || (!object.is_variable() && (news.contains(&object) || is_pointed_to(object, time)));
        if ((is_there && is_drawn(object) && (wishes.shows_all || !is_drivers_number(model, object, time))) ||
            insisted.contains(&object))
            choice.objects.push_back(&object);
    }
    return choice;
}

Choice Chooser::folded(Choice present, const Wishes& wishes) const {
    const analysis::Time time = run_->model.steps[*present.step].end;
    const Objects insisted = insisted_on(present, wishes);
    const Objects news = news_of(present);
    std::vector<const Object*> shown;
    std::vector<const Object*> rest;
    for (const Object* object : present.objects) {
        const bool is_wanted = insisted.contains(object) || news.contains(object);
        if (is_wanted || object->is_alive(time))
            (is_wanted || traits_[object->index].is_near_device ? shown : rest).push_back(object);
    }
    // Until the device has some work, the newest variables are better than an empty picture.
    auto on_host = static_cast<std::size_t>(std::ranges::count_if(shown, &Object::is_host_only));
    for (;
         !rest.empty() && (rest.size() < fewest_folded || (on_host < fewest_host_cards && rest.back()->is_variable()));
         ++on_host) {
        shown.push_back(rest.back());
        rest.pop_back();
    }
    std::ranges::sort(shown, {}, &Object::index);
    present.objects = std::move(shown);
    fold_runs(present, insisted, news, wishes);
    if (!rest.empty()) present.folds.push_back(fold_of_rest(std::move(rest)));
    return present;
}

void Chooser::fold_runs(Choice& choice, const Objects& insisted, const Objects& news, const Wishes& wishes) const {
    const trace::Step& step = *run_->model.steps[*choice.step].step;
    std::map<std::uint32_t, std::vector<const Object*>> runs;
    for (const Object* object : choice.objects) runs[traits_[object->index].run].push_back(object);
    choice.objects.clear();
    for (const auto& [run, objects] : runs) {
        const Storage storage = objects.front()->storage();
        std::set<std::uint64_t> members;
        std::set<std::uint64_t> kept;
        for (const Object* object : objects) {
            members.insert(member_of_run(*object));
            const bool is_running = storage == Storage::argument && object->birth->frame == step.issued;
            if (insisted.contains(object) || is_running || (news.contains(object) && kept.size() < most_news_in_a_run))
                kept.insert(member_of_run(*object));
        }
        if (storage != Storage::argument) kept.insert(*members.rbegin());
        if (storage != Storage::argument || kept.empty()) kept.insert(*members.begin());
        const std::size_t count = members.size() - kept.size();
        const bool folds =
            count >= (storage == Storage::argument ? 1 : fewest_folded) && !wishes.opened_runs.contains(run);
        Fold fold{.run = run};
        for (const Object* object : objects) {
            const bool is_kept = !folds || kept.contains(member_of_run(*object));
            (is_kept ? choice.objects : fold.objects).push_back(object);
            if (is_kept && (fold.objects.empty() || storage == Storage::argument)) fold.after = object;
        }
        if (!folds) continue;
        if (fold.after == nullptr) fold.after = choice.objects.back();
        fold.text = words_for_run(*fold.after, count);
        choice.folds.push_back(std::move(fold));
    }
    std::ranges::sort(choice.objects, {}, &Object::index);
}

}  // namespace structlab::viewer
