#include "viewer/state.h"

#include <algorithm>
#include <utility>

#include "toolchain/files.h"

namespace structlab::viewer {
namespace {

using analysis::Analysis;

template <class Value>
bool is_ready(const std::future<Value>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

bool is_program(const std::filesystem::path& path) { return path.extension() == ".cu" || path.extension() == ".CU"; }

}  // namespace

RunView::RunView(std::shared_ptr<const Analysis> analysed)
    : run(std::move(analysed)), picture(lay_out(*run)), captions(step_count()) {
    go_to(key_step());
    if (finding() != nullptr && finding()->severity != analysis::Severity::note) show_finding(0);
}

const analysis::Finding* RunView::finding() const {
    return finding_index < run->findings.size() ? &run->findings[finding_index] : nullptr;
}

bool RunView::shows_finding() const {
    if (finding() == nullptr) return false;
    const bool is_about_the_source = finding()->time == 0 && step_count() > 0;
    return is_about_the_source ? step == 0 : step >= finding()->step;
}

trace::StepIndex RunView::key_step() const {
    if (!run->findings.empty() && run->findings.front().severity != analysis::Severity::note)
        return run->findings.front().step;
    trace::StepIndex found = 0;
    for (trace::StepIndex index = 0; index < step_count(); ++index) {
        const trace::StepKind kind = run->model.steps[index]->kind;
        if (kind == trace::StepKind::kernel || (found == 0 && kind == trace::StepKind::main_returns)) found = index;
    }
    return found;
}

void RunView::go_to(std::size_t wanted) {
    if (step_count() == 0) return;
    step = static_cast<trace::StepIndex>(std::min(wanted, step_count() - 1));
    reveal_in_memory = true;
    line_to_reveal = run->model.steps[step]->at;
    if (line_to_reveal) file = line_to_reveal.file;
    const auto here = std::ranges::find_if(
        run->findings, [&](const analysis::Finding& each) { return each.step == step && each.time != 0; });
    if (here != run->findings.end() && finding()->step != step)
        finding_index = static_cast<std::size_t>(here - run->findings.begin());
}

void RunView::go_to_line(trace::Line line) {
    for (std::size_t distance = 1; distance <= step_count(); ++distance) {
        const std::size_t candidate = (step + distance) % step_count();
        if (run->model.steps[candidate]->at == line) return go_to(candidate);
    }
}

void RunView::show_finding(std::size_t index) {
    if (run->findings.empty()) return;
    finding_index = index % run->findings.size();
    go_to(finding()->step);
    if (finding()->cause) file = (line_to_reveal = finding()->cause).file;
}

State::State(const course::Course& whole_course, const Options& options)
    : course(whole_course),
      workspace(options.workspace),
      is_light(options.theme == "light"),
      options_(options),
      first_step_(options.step) {
    try {
        progress = workspace.progress();
    } catch (const std::exception& error) {
        notice = error.what();
    }
    if (!options.request.file.empty()) {
        open_file(options.request.file);
        return;
    }
    const course::Lesson* chosen = course.find_lesson(options.lesson.empty() ? progress.lesson : options.lesson);
    open_lesson(chosen != nullptr ? *chosen : course.lessons.front());
    constexpr std::array names{"predict", "broken", "fixed", "compare", "exercise"};
    const auto* named = std::ranges::find(names, options.tab);
    if (named != names.end()) {
        show(static_cast<Tab>(named - names.begin()));
    } else if (options.step || !options.screenshot.empty()) {
        show(Tab::broken);
    }
}

void State::remember(const std::function<void(course::Progress&)>& change) {
    change(progress);
    if (!options_.screenshot.empty()) return;
    try {
        workspace.update(change);
    } catch (const std::exception& error) {
        notice = error.what();
    }
}

void State::start(Job& job, std::function<Job::Result()> work) {
    if (job.is_busy()) abandoned_.push_back(std::move(job.pending));
    job.pending = std::async(std::launch::async, [task = std::move(work)] {
        try {
            return task();
        } catch (const std::exception& error) {
            return Job::Result{.error = error.what()};
        }
    });
}

void State::start_lesson_run(bool is_fixed) {
    Job& job = is_fixed ? fixed : broken;
    job.result = {};
    // A learner watches from the start; a screenshot shows the step that matters.
    start(job,
          [chosen = lesson, is_fixed, real_gpu = options_.request.real_gpu, from_start = options_.screenshot.empty()] {
              toolchain::Request request = chosen->request(is_fixed);
              request.real_gpu = real_gpu;
              auto view = std::make_unique<RunView>(std::make_shared<Analysis>(toolchain::record(request)));
              view->captions = chosen->captions_for(*view->run, is_fixed);
              if (from_start) view->go_to(0);
              return Job::Result{.view = std::move(view)};
          });
}

void State::open_lesson(const course::Lesson& chosen) {
    lesson = &chosen;
    lesson_source = toolchain::read_source(chosen.program(false));
    solution_source.clear();
    answer.clear();
    if (exercise.is_busy()) abandoned_.push_back(std::move(exercise.pending));
    exercise.result = {};
    start_lesson_run(false);
    start_lesson_run(true);
    remember([&](course::Progress& changed) { changed.lesson = chosen.id; });
    show(prediction() != nullptr ? Tab::broken : Tab::predict);
}

void State::open_file(const std::filesystem::path& path) {
    file = path;
    lesson = nullptr;
    opened.result = {};
    show(Tab::file);
    toolchain::Request request = options_.request;
    request.file = path;
    std::error_code ignored;
    watched_text_ = std::to_string(std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
    start(opened, [request] {
        const bool is_source = is_program(request.file) || request.file.extension().string().starts_with(".c");
        return Job::Result{.view = std::make_unique<RunView>(std::make_shared<Analysis>(
                               is_source ? toolchain::record(request) : trace::load(request.file)))};
    });
}

void State::show(Tab wanted) {
    if (wanted == Tab::exercise && current_exercise() == nullptr) return;
    tab = wanted;
    is_playing = false;
    if (tab == Tab::exercise) watch_files();
}

void State::predict(std::size_t choice) {
    if (lesson != nullptr && choice < lesson->choices.size())
        remember([&](course::Progress& changed) { changed.predictions[lesson->id] = choice; });
}

void State::next_hint() {
    const course::Exercise& current = *current_exercise();
    const std::size_t shown = std::min(progress.hints_shown[current.id] + 1, current.hints.size());
    remember([&](course::Progress& changed) { changed.hints_shown[current.id] = shown; });
}

void State::reveal_solution() {
    solution_source = solution_source.empty() ? toolchain::read_source(current_exercise()->solution) : "";
}

// Reading the file sees every save, also where no file events are delivered.
void State::watch_files() {
    try {
        if (tab == Tab::file && is_program(file) && !opened.is_busy()) {
            std::error_code missing;
            const auto written = std::filesystem::last_write_time(file, missing);
            if (!missing && std::to_string(written.time_since_epoch().count()) != watched_text_)
                open_file(std::filesystem::path(file));
        }
        if (tab != Tab::exercise || exercise.is_busy()) return;
        const bool is_first = answer.empty();
        if (is_first) answer = workspace.file_of(*current_exercise());
        if (!std::filesystem::exists(answer)) return;  // an editor is renaming its draft into place
        const std::string text = toolchain::read_file(answer);
        if (std::exchange(watched_text_, text) == text && !is_first) return;
        start(exercise, [current = current_exercise(),
                         attempt = course::Attempt{.file = answer, .real_gpu = options_.request.real_gpu}] {
            Job::Result result{.verdict = course::check(*current, attempt)};
            if (result.verdict->run) result.view = std::make_unique<RunView>(result.verdict->run);
            result.error = result.verdict->problem;
            return result;
        });
    } catch (const std::exception& error) {
        notice = error.what();
    }
}

bool State::collect(Job& job) {
    if (!is_ready(job.pending)) return false;
    job.result = job.pending.get();
    if (&job == current_job() && job.result.view && first_step_)
        job.result.view->go_to(*std::exchange(first_step_, std::nullopt));
    if (job.result.verdict && job.result.verdict->outcome == course::Outcome::pass) {
        remember([&](course::Progress& changed) { changed.passed.insert(lesson->id); });
    }
    return true;
}

bool State::update() {
    abandoned_.remove_if([](const auto& future) { return is_ready(future); });
    bool changed = false;
    for (Job* job : {&broken, &fixed, &exercise, &opened}) changed |= collect(*job);
    const bool was_waiting = is_waiting();
    watch_files();
    return changed || was_waiting != is_waiting();
}

const course::Lesson* State::next_lesson() const {
    return lesson != nullptr && lesson != &course.lessons.back() ? lesson + 1 : nullptr;
}

const course::Choice* State::prediction() const {
    const auto found = lesson != nullptr ? progress.predictions.find(lesson->id) : progress.predictions.end();
    return found != progress.predictions.end() && found->second < lesson->choices.size()
               ? &lesson->choices[found->second]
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
    if (tab == Tab::compare) return broken.is_busy() || fixed.is_busy();
    return current_job() != nullptr && current_job()->is_busy();
}

std::string State::title() {
    constexpr std::array tabs{"Predict", "Broken", "Fixed", "Compare", "Exercise", "", "Course"};
    std::string text =
        lesson != nullptr ? lesson->title + " - " + tabs[static_cast<std::size_t>(tab)] : file.filename().string();
    const Job* job = current_job();
    if (job != nullptr && job->result.verdict && !job->is_busy()) {
        text += std::string(" - ") + name_of(job->result.verdict->outcome);
    } else if (job != nullptr && job->result.view && !job->is_busy()) {
        text += " - step " + std::to_string(job->result.view->step);
    }
    return text + " - structlab";
}

}  // namespace structlab::viewer
