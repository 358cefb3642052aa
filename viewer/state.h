// Everything that the window shows, with no ImGui in it. Panels draw this state and call these functions. Compiling
// and checking happen on other threads; `update` collects what has finished.
#pragma once

#include <future>
#include <list>
#include <memory>

#include "course/verdict.h"
#include "course/workspace.h"
#include "viewer/layout/picture.h"
#include "viewer/options.h"

namespace structlab::viewer {

// One run, and the learner's place in it.
struct RunView {
    explicit RunView(std::shared_ptr<const analysis::Analysis> analysed);

    std::shared_ptr<const analysis::Analysis> run;
    Picture picture;
    std::vector<std::string> captions;
    trace::StepIndex step = 0;
    std::size_t finding_index = 0;
    std::optional<Part> selected;
    std::uint32_t file = 0;
    trace::Line line_to_reveal;  // each panel clears its own once it has scrolled
    bool reveal_in_memory = true;

    [[nodiscard]] std::size_t step_count() const { return run->model.steps.size(); }
    [[nodiscard]] const analysis::Finding* finding() const;
    // Whether the finding has happened by the current step.
    [[nodiscard]] bool shows_finding() const;
    // Where the first finding shows; in a sound run, the last kernel.
    [[nodiscard]] trace::StepIndex key_step() const;
    void go_to(std::size_t wanted);
    void go_to_line(trace::Line line);
    void show_finding(std::size_t index);
};

// Something that is being worked out, has been, or could not be.
struct Job {
    struct Result {
        std::unique_ptr<RunView> view;
        std::optional<course::Verdict> verdict;
        std::string error;
    };
    std::future<Result> pending;
    Result result;
    [[nodiscard]] bool is_busy() const { return pending.valid(); }
};

enum class Tab : std::uint8_t { predict, broken, fixed, compare, exercise, file, map };

class State {
public:
    State(const course::Course& whole_course, const Options& options);

    const course::Course& course;
    course::Workspace workspace;
    course::Progress progress;
    const course::Lesson* lesson = nullptr;
    std::string lesson_source;
    std::string solution_source;  // once it has been asked for
    std::filesystem::path file;   // the program or trace, when there is no lesson
    std::filesystem::path answer;
    Tab tab = Tab::map;
    Job broken;
    Job fixed;
    Job exercise;
    Job opened;
    bool is_light = false;
    bool is_playing = false;
    bool shows_exercise_run = false;
    float zoom = 1;
    std::string notice;  // a problem with the workspace, which does not stop the viewer

    void open_lesson(const course::Lesson& chosen);
    void open_file(const std::filesystem::path& path);
    void show(Tab wanted);
    void predict(std::size_t choice);
    void next_hint();
    void reveal_solution();
    // True if anything on screen has changed.
    bool update();

    [[nodiscard]] const course::Exercise* current_exercise() const {
        return lesson != nullptr ? course.find_exercise(lesson->id) : nullptr;
    }
    [[nodiscard]] const course::Lesson* next_lesson() const;
    [[nodiscard]] const course::Choice* prediction() const;
    [[nodiscard]] Job* current_job();
    [[nodiscard]] RunView* current_view();
    [[nodiscard]] bool is_waiting();
    [[nodiscard]] std::string title();

private:
    void start(Job& job, std::function<Job::Result()> work);
    void start_lesson_run(bool is_fixed);
    bool collect(Job& job);
    void watch_files();
    void remember(const std::function<void(course::Progress&)>& change);

    Options options_;
    std::optional<std::size_t> first_step_;
    std::string watched_text_;
    std::list<std::future<Job::Result>> abandoned_;
};

}  // namespace structlab::viewer
