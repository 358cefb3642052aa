#include "viewer/state.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/files.h"
#include "base/words.h"
#include "toolchain/installation.h"
#include "toolchain/project.h"
#include "toolchain/unit.h"
#include "viewer/futures.h"
#include "viewer/insides.h"
#include "viewer/layout/details.h"
#include "viewer/runs.h"

namespace structlab::viewer {

constexpr base::Words<Tab, 5> tab_options{{{Tab::predict, "predict"},
                                           {Tab::broken, "broken"},
                                           {Tab::fixed, "fixed"},
                                           {Tab::compare, "compare"},
                                           {Tab::exercise, "exercise"}}};
constexpr base::Words<Tab, 7> tab_titles{{{Tab::predict, "Predict"},
                                          {Tab::broken, "Broken"},
                                          {Tab::fixed, "Fixed"},
                                          {Tab::compare, "Compare"},
                                          {Tab::exercise, "Exercise"},
                                          {Tab::file, "What if?"},
                                          {Tab::map, "Course"}}};
constexpr base::Words<Overlay, 5> overlay_titles{{{Overlay::help, "Help"},
                                                  {Overlay::open, "Open"},
                                                  {Overlay::find, "Find"},
                                                  {Overlay::index, "Index"},
                                                  {Overlay::width, "Width"}}};
namespace {

bool is_as_handed_out(const course::Exercise& exercise, const std::filesystem::path& answer) {
    return std::ranges::all_of(exercise.files, [&](const std::filesystem::path& name) {
        const std::string text = base::with_plain_lines(base::read_file(answer.parent_path() / name));
        return text == base::read_source(exercise.folder / name) ||
               std::ranges::count(exercise.earlier_starters, text, base::read_source) > 0;
    });
}

}  // namespace

State::State(const course::Course& whole_course, const Options& options)
    : course(whole_course),
      stops(whole_course.stops()),
      workspace(options.workspace),
      is_light(options.theme == "light"),
      options_(options) {
    attempt([&] { progress = workspace.progress(); });
    attempt([&] { assigned = course::read_assigned(toolchain::course_folder()); });
    if (!options.request.file.empty()) {
        open_file(options.request.file);
        return;
    }
    const auto chosen =
        std::ranges::find(stops, options.lesson.empty() ? progress.lesson : options.lesson, &course::Stop::id);
    open_stop(chosen != stops.end() ? *chosen : stops.front());
    if (const std::optional<Tab> named = base::value_for(tab_options, options.tab)) {
        show(*named);
    } else if (options.step || options.launch || !options.find.empty() || !options.array.empty() ||
               !options.screenshot.empty()) {
        show(Tab::broken);
    }
}

State::~State() {
    for (Job* job : {&broken, &fixed, &exercise, &opened, &trial}) cancel(*job);
}

void State::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        notice = error.what();
    }
}

void State::remember(const std::function<void(course::Progress&)>& change) {
    change(progress);
    if (options_.screenshot.empty()) attempt([&] { workspace.update(change); });
}

void State::cancel(Job& job) {
    if (!job.is_busy()) return;
    job.stop.request_stop();
    abandoned_.push_back(std::move(job.pending));
}

void State::abandon(Job& job) {
    cancel(job);
    job.result = {};
}

void State::start(Job& job, std::function<Job::Result()> work) {
    cancel(job);
    job.stop = {};
    job.pending = std::async(std::launch::async, [task = std::move(work), token = job.stop.get_token()] {
        const base::Cancellable by_the_window(token);
        try {
            return task();
        } catch (const std::exception& error) {
            return Job::Result{.error = error.what()};
        }
    });
}

void State::open_stop(const course::Stop& chosen) {
    if (stop != nullptr) notice.clear();
    stop = &chosen;
    shows_exercise_run = false;
    solution_source.clear();
    answer.clear();
    file.clear();
    for (Job* job : {&broken, &fixed, &exercise, &opened, &trial}) abandon(*job);
    remember([&](course::Progress& changed) { changed.lesson = chosen.id; });
    if (chosen.lesson == nullptr) return show(Tab::exercise);
    attempt([&] {
        lesson_source = base::read_source(chosen.lesson->program(false));
        fix = course::difference(lesson_source, base::read_source(chosen.lesson->program(true)), 1);
    });
    for (const bool is_fixed : {false, true}) {
        // A learner watches from the start; a screenshot shows the step that matters.
        start(is_fixed ? fixed : broken, [shown = chosen.lesson, is_fixed, real_gpu = options_.request.real_gpu,
                                          from_start = options_.screenshot.empty()] {
            auto view = std::make_unique<RunView>(run_lesson(*shown, is_fixed, real_gpu));
            if (from_start) view->go_to(0);
            return Job::Result{.view = std::move(view)};
        });
    }
    show(prediction() != nullptr ? Tab::broken : Tab::predict);
}

void State::open_file(const std::filesystem::path& path) {
    stop = nullptr;
    for (Job* job : {&broken, &fixed, &exercise}) abandon(*job);
    toolchain::Request request = options_.request;
    if (request.file != path) {
        request.arguments.clear();
        request.more_files.clear();
    }
    request.file = path;
    open_program(request);
    show(Tab::file);
}

void State::open_program(const toolchain::Request& request) {
    opened_request_ = request;
    file = request.file;
    is_program_ = toolchain::names_a_program(file) && !toolchain::is_executable(file);
    is_editing = false;
    abandon(opened);
    run_opened_file();
}

void State::run_opened_file() {
    opened_time_ = std::filesystem::file_time_type::clock::now();
    opened_stamp_ = toolchain::stamp_of(file);
    abandon(trial);
    start(opened,
          [request = opened_request_] { return Job::Result{.view = std::make_unique<RunView>(run_file(request))}; });
}

bool State::has_tab(Tab wanted) const {
    if (wanted == Tab::map) return true;
    if (wanted == Tab::file) return !file.empty();
    return stop != nullptr && (wanted == Tab::exercise ? stop->exercise != nullptr : stop->lesson != nullptr);
}

void State::show(Tab wanted) {
    if (!has_tab(wanted)) return;
    if (wanted == Tab::map && tab != Tab::map) {
        tab_before_map_ = tab;
        map_cursor = stop != nullptr ? static_cast<std::size_t>(stop - stops.data()) : 0;
        attempt([&] { progress = workspace.progress(); });  // a terminal may have passed something meanwhile
    }
    tab = wanted;
    inside.close();
    is_playing = shows_exercise_run = caret.wants_keys = false;
    if (tab == Tab::file && is_editing) show_draft(edited_);
    if (tab != Tab::exercise) return;
    draft = nullptr;
    watch_files();
}

void State::ask(Overlay question) {
    overlay = question;
    prompt = {.typed = question == Overlay::open ? file.string() : ""};
}

void State::close_map() { show(tab_before_map_); }

void State::enter_launch() {
    const std::optional<analysis::NumberedLaunch> launch = launch_to_enter(*current_view());
    is_playing = false;
    if (launch) attempt([&] { inside.open(inside_of(*current_view(), launch->number)); });
}

void State::leave_launch() {
    if (RunView* view = current_view(); view != nullptr && view->run == inside.view->run)
        view->go_to(*inside.view->launch.work);
    inside.close();
}

// A mistake between two threads shows only inside its launch.
void State::start_in(RunView& view) {
    if (options_.launch) return inside.open(inside_as_asked(view, options_));
    start_as_asked(view, options_);
    const bool is_unasked = !options_.step && !options_.shows_all && !view.selected && tab == Tab::file;
    const analysis::Finding* finding = view.finding();
    if (is_unasked && finding != nullptr && finding->is_mistake() &&
        (view.run->trace.journal || !view.run->trace.blocks.empty()) &&
        std::ranges::count_if(finding->story, [](const analysis::Beat& beat) { return beat.moment.has_value(); }) > 1)
        enter_launch();
}

void State::predict(std::size_t choice) {
    if (lesson() != nullptr && choice < lesson()->choices.size())
        remember([&](course::Progress& changed) { changed.predictions[stop->id] = choice; });
}

void State::next_hint() {
    const std::size_t shown = std::min(progress.hints_shown[stop->id] + 1, stop->exercise->hints.size());
    remember([&](course::Progress& changed) { changed.hints_shown[stop->id] = shown; });
}

void State::toggle_solution() {
    attempt([&] { solution_source = solution_source.empty() ? stop->exercise->solution_text() : ""; });
}

void State::reset_exercise() {
    attempt(
        [&] { notice = "The starter is back. Your version is kept as " + workspace.reset(*stop->exercise).string(); });
}

void State::move_on() {
    if (stop->exercise != nullptr) remember([&](course::Progress& changed) { changed.skip(course, *stop->exercise); });
    stop == &stops.back() ? show(Tab::map) : open_stop(*std::next(stop));
}

bool State::opened_file_has_changed() const {
    // A folder changes when the program writes to it.
    if (std::filesystem::is_regular_file(file) && toolchain::stamp_of(file) != opened_stamp_) return true;
    // A trace's or an executable's sources are part of it.
    if (!opened.result.view || !is_program_) return false;
    const auto now = std::filesystem::file_time_type::clock::now();
    return std::ranges::any_of(opened.result.view->run->trace.sources, [&](const trace::Source& source) {
        std::error_code missing;
        const auto saved = std::filesystem::last_write_time(source.name, missing);
        return !missing && saved > opened_time_ && saved <= now;
    });
}

// Reading the file sees every save, also where no file events are delivered.
void State::watch_files() {
    attempt([&] {
        if (tab == Tab::file && opened_file_has_changed()) run_opened_file();
        if (tab == Tab::exercise) check_if_saved();
        if (draft != nullptr && (tab == Tab::exercise || (tab == Tab::file && is_editing))) draft->look();
    });
}

void State::check_if_saved() {
    const bool is_first = answer.empty();
    if (is_first) {
        workspace.fill(course);
        answer = workspace.file_of(*stop->exercise);
    }
    const std::vector<std::filesystem::path> files = editable_files();
    std::string text;
    for (const std::filesystem::path& each : files) {
        if (!std::filesystem::exists(each)) return;  // an editor is renaming its draft into place
        text += base::read_file(each) + '\0';
    }
    if (draft == nullptr) show_draft(files.front());
    if (std::exchange(checked_text_, text) == text && !is_first) return;
    // The starter's verdict is not about an attempt.
    if (std::exchange(is_untouched, is_as_handed_out(*stop->exercise, answer)) && !is_untouched) exercise.result = {};
    start(exercise, [current = stop->exercise,
                     answered = course::Attempt{
                         .file = answer, .real_gpu = options_.request.real_gpu, .keeping = trace::Keeping::all}] {
        Job::Result result{.verdict = course::check(*current, answered)};
        if (result.verdict->run) result.view = std::make_unique<RunView>(result.verdict->run);
        result.error = result.verdict->problem;
        return result;
    });
}

bool State::collect(Job& job) {
    if (!is_ready(job.pending)) return false;
    job.result = job.pending.get();
    if (&job == current_job()) inside.close();
    if (&job == current_job() && job.result.view && !std::exchange(has_started_, true)) {
        // A screenshot of something other than was asked for would mislead.
        const auto start_there = [&] { start_in(*job.result.view); };
        options_.screenshot.empty() ? attempt(start_there) : start_there();
    }
    if (&job == &opened) try_a_fix();
    if (!job.result.verdict) return true;
    solution_source.clear();
    if (job.result.verdict->outcome == course::Outcome::pass) {
        remember([&](course::Progress& changed) { changed.pass(stop->id); });
        shows_exercise_run = false;
        if (stop->exercise->has_solution()) toggle_solution();
    }
    return true;
}

bool State::update() {
    abandoned_.remove_if([](const auto& future) { return is_ready(future); });
    bool changed = false;
    for (Job* job : {&broken, &fixed, &exercise, &opened, &trial}) changed |= collect(*job);
    changed |= inside.update();
    if (std::string problem = own_editor_.problem(); !problem.empty())
        std::tie(notice, changed) = std::pair(problem, true);
    const auto on_screen = [&] { return std::tuple(is_waiting(), draft != nullptr ? draft->revision() : 0, notice); };
    const auto before = on_screen();
    watch_files();
    return changed || before != on_screen();
}

const course::Choice* State::prediction() const {
    const auto found = lesson() != nullptr ? progress.predictions.find(stop->id) : progress.predictions.end();
    return found != progress.predictions.end() && found->second < lesson()->choices.size()
               ? &lesson()->choices[found->second]
               : nullptr;
}

Job* State::current_job() {
    switch (tab) {
        case Tab::broken: return &broken;
        case Tab::fixed: return &fixed;
        case Tab::exercise: return &exercise;
        case Tab::file: return &opened;
        default: return nullptr;
    }
}

RunView* State::current_view() {
    const Job* job = current_job();
    return job != nullptr ? job->result.view.get() : nullptr;
}

bool State::is_waiting() {
    if (inside.is_waiting()) return true;
    if (tab == Tab::compare) return broken.is_busy() || fixed.is_busy();
    return current_job() != nullptr && current_job()->is_busy();
}

std::string State::window_title() {
    std::string text = stop != nullptr ? stop->title : file.filename().string();
    if (stop != nullptr || tab != Tab::file) text += std::string(" - ") + base::word_for(tab_titles, tab);
    const Job* job = current_job();
    if (inside.view) {
        text += " - " + inside.place_in_words();
    } else if (job != nullptr && job->result.verdict && !job->is_busy() && !shows_exercise_run) {
        text += std::string(" - ") + (is_untouched ? "untouched" : name_of(job->result.verdict->outcome));
    } else if (const RunView* view = current_view(); view != nullptr && !job->is_busy()) {
        text += " - step " + std::to_string(view->step);
        if (view->selected) text += " - " + details_of(view->run->model, *view->selected, view->time()).name;
        if (view->array) text += " - array";
        if (tab == Tab::file && trial.result.fix) text += " - fix";
    }
    if (draft != nullptr && (tab == Tab::exercise || (tab == Tab::file && is_editing))) {
        if (is_typing) text += " - line " + std::to_string(caret.line);
        if (draft->is_unsaved()) text += " - unsaved";
        if (!draft->conflict().empty()) text += " - conflict";
    }
    if (overlay != Overlay::none) text += std::string(" - ") + base::word_for(overlay_titles, overlay);
    return text + " - structlab";
}

}  // namespace structlab::viewer
