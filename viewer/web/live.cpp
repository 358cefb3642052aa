#include "viewer/web/live.h"

#include <charconv>
#include <cmath>

#include "base/files.h"
#include "course/answer.h"
#include "course/assigned.h"
#include "course/hints.h"
#include "course/judge_call.h"
#include "toolchain/project.h"
#include "toolchain/unit.h"
#include "viewer/export/html.h"
#include "viewer/export/page_course.h"
#include "viewer/export/page_run.h"
#include "viewer/runs.h"

namespace structlab::viewer {
namespace {

std::string word_in(const Question& question, const std::string& name) {
    const auto found = question.find(name);
    if (found == question.end()) throw base::Error("the request lacks `" + name + "`");
    return found->second;
}

std::uint32_t number_in(const Question& question, const std::string& name) {
    const std::string word = word_in(question, name);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size()) throw base::Error("`" + name + "` must be a number");
    return number;
}

trace::Triple triple_in(const Question& question, const std::string& name) {
    return {number_in(question, name + "_x"), number_in(question, name + "_y"), number_in(question, name + "_z")};
}

Json json_of(const course::Progress& progress) {
    return {{"lesson", progress.lesson},
            {"passed", progress.passed},
            {"skipped", progress.skipped},
            {"predictions", progress.predictions}};
}

// What has been said already is not said again.
Json criteria_for_page(const course::Scale& scale, const course::Verdict& verdict, const analysis::Finding* told) {
    Json criteria = Json::array();
    std::set<std::string> said{""};
    for (const course::Criterion& criterion : verdict.criteria) {
        const bool is_told = told != nullptr && criterion.detail.find(told->message) != std::string::npos;
        std::string detail;
        if (verdict.outcome == course::Outcome::wrong && !is_told && said.insert(criterion.detail).second) {
            const bool has_step = !criterion.earns() && said.insert(criterion.next_step).second;
            detail = criterion.detail + (has_step ? " Next: " + criterion.next_step : "");
        }
        criteria.push_back({{"name", criterion.name + (scale.requires_it(criterion) ? " (required)" : "")},
                            {"worth", std::round(scale.worth_of(criterion, verdict.criteria) * 100) / 100},
                            {"passed", criterion.passed},
                            {"earns", criterion.earns()},
                            {"detail", detail}});
    }
    return criteria;
}

Json verdict_for_page(const course::Exercise& exercise, const course::Verdict& verdict) {
    const analysis::Finding* told = nullptr;
    Json sources = Json::array();
    if (verdict.run && verdict.outcome != course::Outcome::pass) {
        const auto found = std::ranges::find_if(verdict.run->findings, course::counts);
        if (found != verdict.run->findings.end()) told = &*found;
        for (const trace::Source& source : verdict.run->trace.sources)
            sources.push_back(source.is_given ? "" : std::filesystem::path(source.name).filename());
    }
    const course::Scale scale =
        course::assigned_scale(exercise.id).value_or(course::Scale{course::Scale().whole_weight(verdict.criteria)});
    std::vector<std::string> notes = verdict.notes;
    if (verdict.has_run()) notes.push_back(scale.earned_by(verdict.criteria, verdict.bounds).adjustment);
    return {{"outcome", name_of(verdict.outcome)},
            {"finding", told != nullptr ? finding_for_page(*told) : Json()},
            {"sources", sources},
            {"criteria", criteria_for_page(scale, verdict, told)},
            {"notes", notes}};
}

Json json_of(const Followed& followed) {
    return {{"is_busy", followed.is_busy()},
            {"revision", followed.result.revision},
            {"has_run", followed.result.view != nullptr},
            {"problem", followed.result.problem}};
}

// A folder changes when the program writes to it, so its sources stand for it.
std::vector<std::filesystem::path> files_named_by(const toolchain::Request& request) {
    if (std::filesystem::is_directory(request.file)) return toolchain::project_of(request).sources;
    std::vector<std::filesystem::path> files = request.more_files;
    files.push_back(request.file);
    return files;
}

}  // namespace

Live::Live(const course::Course& course, course::Workspace workspace, std::vector<toolchain::Request> programs)
    : course_(course), workspace_(std::move(workspace)), requests_(std::move(programs)) {}

std::string Live::page() const {
    Json names = Json::array();
    for (const toolchain::Request& request : requests_) names.push_back(request.file.string());
    return page_with(PageKind::live, {{"course", course_for_page(course_)}, {"programs", names}});
}

std::string Live::answer(const Question& question, bool may_change) {
    const std::string asked = word_in(question, "ask");
    if (may_change) change(question);
    if (may_change || asked == "progress") return json_text(json_of(workspace_.progress()));
    if (asked == "run") return json_text(packed_for_page(run_for_page(*view_for(question), {})));
    if (asked == "thread") {
        return json_text(packed_for_page(thread_for_page(*view_for(question), number_in(question, "launch"),
                                                         {triple_in(question, "block"), triple_in(question, "thread")},
                                                         number_in(question, "visit"))));
    }
    if (asked == "solution") {
        const std::string id = word_in(question, "lesson");
        const course::Exercise& exercise = course_.exercise(id);
        return json_text({{"source", listing_of("The reference solution", exercise.solution_text())},
                          {"why", exercise.why_it_works}});
    }
    if (asked != "state") throw base::Error("there is no such question");
    const std::scoped_lock lock(mutex_);
    return json_text(question.contains("program") ? state_of_program(program_in(question))
                                                  : state_of_exercise(course_.exercise(word_in(question, "lesson"))));
}

std::size_t Live::program_in(const Question& question) const {
    const std::size_t index = number_in(question, "program");
    if (index >= requests_.size()) throw base::Error("`structlab serve` was not started with that program");
    return index;
}

std::shared_ptr<const RunView> Live::view_for(const Question& question) {
    std::unique_lock lock(mutex_);
    if (question.contains("program") || word_in(question, "tab") == "attempt") {
        const std::shared_ptr<const RunView> view =
            question.contains("program") ? programs_[program_in(question)].result.view
                                         : exercises_[course_.exercise(word_in(question, "lesson")).id].result.view;
        if (!view) throw base::Error("that has not been run yet");
        return view;
    }
    const std::string id = word_in(question, "lesson");
    const course::Lesson& lesson = course_.lesson(id);
    const std::pair key(id, word_in(question, "tab") == "fixed");
    if (lessons_.contains(key)) return lessons_[key];
    lock.unlock();
    const auto view = std::make_shared<const RunView>(run_lesson(lesson, key.second, false));
    lock.lock();
    return lessons_.emplace(key, view).first->second;
}

Json Live::state_of_program(std::size_t index) {
    const toolchain::Request& request = requests_[index];
    Followed& followed = programs_[index];
    // A trace's or an executable's sources are part of it.
    const bool has_headers = toolchain::names_a_program(request.file) && !toolchain::is_executable(request.file);
    if (followed.collect() && followed.result.view && has_headers) {
        for (const trace::Source& source : followed.result.view->run->trace.sources)
            followed.seen.try_emplace(source.name, toolchain::stamp_of(source.name));
    }
    const auto before = followed.seen;
    for (const std::filesystem::path& file : files_named_by(request)) followed.seen.try_emplace(file);
    for (auto& [file, stamp] : followed.seen) stamp = toolchain::stamp_of(file);
    if (followed.seen != before)
        followed.start([request] { return Followed::Result{std::make_shared<const RunView>(run_file(request))}; });
    return json_of(followed);
}

// Reading the files sees every save, also where no file events are delivered.
void Live::check_if_saved(const course::Exercise& exercise) {
    Followed& followed = exercises_[exercise.id];
    const bool is_first = followed.seen.empty();
    if (is_first) workspace_.fill(course_);
    const std::filesystem::path file = is_first ? workspace_.file_of(exercise) : workspace_.path_of(exercise);
    const auto is_there = [&](const auto& name) { return std::filesystem::exists(file.parent_path() / name); };
    if (!std::ranges::all_of(exercise.files, is_there)) return;  // an editor is renaming its draft into place
    const course::AnswerFiles files = course::files_of_answer(exercise, file);
    if (std::exchange(followed.seen, files) == files) return;
    // A starter's verdict is not about an attempt, and would give away the answer to the lesson's question.
    if (untouched_.erase(exercise.id) > 0) followed.result = {};
    if (is_first && course::is_unchanged(exercise, files)) untouched_.insert(exercise.id);
    followed.start([this, &exercise, file] {
        Followed::Result result{.verdict = course::check(exercise, {.file = file, .keeping = trace::Keeping::all})};
        if (result.verdict->run) result.view = std::make_shared<const RunView>(result.verdict->run);
        result.problem = result.verdict->problem;
        if (result.verdict->outcome == course::Outcome::pass)
            workspace_.update([&](course::Progress& progress) { progress.pass(exercise.id); });
        return result;
    });
}

Json Live::state_of_exercise(const course::Exercise& exercise) {
    check_if_saved(exercise);
    Followed& followed = exercises_[exercise.id];
    followed.collect();
    const std::optional<course::Verdict>& verdict = followed.result.verdict;
    std::vector<std::string> hints = course::hints_for(exercise, verdict ? &*verdict : nullptr);
    hints.resize(std::min(hints.size(), workspace_.progress().hints_shown[exercise.id]));
    Json state = json_of(followed);
    state.update({{"path", workspace_.path_of(exercise).string()},
                  {"is_untouched", untouched_.contains(exercise.id)},
                  {"verdict", verdict ? verdict_for_page(exercise, *verdict) : Json()},
                  {"hints", hints},
                  {"hint_count", exercise.hints.size()},
                  {"has_solution", exercise.has_solution()},
                  {"files", Json::array()}});
    if (const std::filesystem::path file = workspace_.path_of(exercise); !std::filesystem::exists(file))
        state["missing"] =
            file.string() + " is not there. `structlab reset " + exercise.id + "` puts the starter back.";
    for (const auto& [name, text] : followed.seen)
        state["files"].push_back(listing_of(name, base::with_plain_lines(text)));
    return state;
}

void Live::change(const Question& question) {
    const std::string asked = word_in(question, "ask");
    const std::string id = word_in(question, "lesson");
    if (asked == "open") {
        if (course_.find_exercise(id) == nullptr) std::ignore = course_.lesson(id);
        workspace_.update([&](course::Progress& progress) { progress.lesson = id; });
    } else if (asked == "predict") {
        const std::size_t choice = number_in(question, "choice");
        if (choice >= course_.lesson(id).choices.size()) throw base::Error("the question has no such choice");
        workspace_.update([&](course::Progress& progress) { progress.predictions[id] = choice; });
    } else if (asked == "hint") {
        const std::size_t most = course_.exercise(id).hints.size();
        workspace_.update([&](course::Progress& progress) {
            progress.hints_shown[id] = std::min(progress.hints_shown[id] + 1, most);
        });
    } else if (asked == "skip") {
        const course::Exercise& exercise = course_.exercise(id);
        workspace_.update([&](course::Progress& progress) { progress.skip(course_, exercise); });
    } else {
        throw base::Error("there is no such change");
    }
}

}  // namespace structlab::viewer
