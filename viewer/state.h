// Everything that the window shows, with no ImGui in it. Panels draw this state and call these functions. Compiling
// and checking happen on other threads; `update` collects what has finished.
#pragma once

#include <future>
#include <list>
#include <map>
#include <memory>
#include <stop_token>

#include "course/assigned.h"
#include "course/difference.h"
#include "course/verdict.h"
#include "course/workspace.h"
#include "fixing/fixes.h"
#include "viewer/draft.h"
#include "viewer/inside_state.h"
#include "viewer/layout/run_view.h"
#include "viewer/options.h"
#include "viewer/own_editor.h"

namespace structlab::viewer {

struct TriedFix {
    std::string outcome;  // a clause on the run that tried it
    std::vector<course::DifferenceLine> lines;
    std::vector<fixing::FileChange> changes;
};

// Something that is being worked out, has been, or could not be.
struct Job {
    struct Result {
        std::unique_ptr<RunView> view;
        std::optional<course::Verdict> verdict;
        std::optional<TriedFix> fix;
        std::string error;
    };
    std::future<Result> pending;
    std::stop_source stop{std::nostopstate};
    Result result;
    [[nodiscard]] bool is_busy() const { return pending.valid(); }
};

enum class Tab : std::uint8_t { predict, broken, fixed, compare, exercise, file, map };
enum class Overlay : std::uint8_t { none, help, open, find, index, width };

// What is being typed in answer to an overlay's question.
struct Prompt {
    std::string typed;
    std::string problem;
    std::string searched_for;
    std::shared_ptr<const analysis::Analysis> searched_in;
    std::vector<Match> matches;
    std::size_t chosen = 0;
};

// The editor's place in the draft.
struct Caret {
    std::size_t position = 0;
    std::uint32_t line = 1;
    int revision = 0;  // of the draft, when it was last drawn
    bool is_leaving = false;
    std::weak_ptr<const analysis::Analysis> marked_run;  // whose finding was last brought into sight
    // The editor clears each of these once it has acted on it.
    std::uint32_t wanted_line = 0;
    std::uint32_t line_to_show = 0;
    bool wants_keys = false;
    int frames_to_follow = 0;
};

class State {
public:
    State(const course::Course& whole_course, const Options& options);
    ~State();
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    const course::Course& course;
    std::vector<course::Stop> stops;
    course::Workspace workspace;
    course::Progress progress;
    course::Assigned assigned;
    const course::Stop* stop = nullptr;  // null while a file is open
    std::string lesson_source;
    std::vector<course::DifferenceLine> fix;
    std::string solution_source;  // while it is shown
    std::filesystem::path file;   // the program or trace, or the scratch copy of the stop's lesson
    std::filesystem::path answer;
    Tab tab = Tab::map;
    Overlay overlay = Overlay::none;
    Job broken;
    Job fixed;
    Job exercise;
    Job opened;
    Job trial;  // of a fix for what `opened` found
    InsideState inside;
    std::size_t map_cursor = 0;
    Prompt prompt;
    Draft* draft = nullptr;  // the one that an editor shows
    Caret caret;
    bool is_editing = false;  // the editor takes the place of the opened file's source
    bool is_typing = false;   // it has the keys
    bool has_drawn_editor = false;
    bool is_untouched = false;  // the exercise's files are as they were handed out
    bool is_light = false;
    bool is_playing = false;
    bool is_animating = false;  // a panel sets it for as long as it needs frames
    bool is_memory_alone = false;
    bool shows_exercise_run = false;
    float zoom = 1;
    std::string notice;  // news or a problem that does not stop the viewer

    void open_stop(const course::Stop& chosen);
    void open_file(const std::filesystem::path& path);
    // Does nothing for a tab that the current stop does not have.
    void show(Tab wanted);
    void close_map();
    // Of the current run. Leaving goes to the step of the launch that was shown last.
    void enter_launch();
    void leave_launch();
    void ask(Overlay question);
    void predict(std::size_t choice);
    void next_hint();
    void toggle_solution();
    void reset_exercise();
    // To the next stop; an exercise that has not been passed counts as skipped.
    void move_on();

    // Gives the editor the keys, with its caret on the line.
    void edit(const std::filesystem::path& path, std::uint32_t line);
    void edit_next_file();
    void save();
    void take_mine_back();
    void open_in_own_editor(const std::filesystem::path& path, std::uint32_t line);
    // Opens the learner's scratch copy of one of the lesson's programs, which is made the first time.
    void what_if(const toolchain::Request& original);
    void restart_what_if();
    void apply_fix();
    // For the way out. Gives what to tell the user.
    [[nodiscard]] std::vector<std::string> keep_unsaved_edits() const;
    [[nodiscard]] bool can_edit() const { return tab == Tab::file && is_program_; }
    [[nodiscard]] std::vector<std::filesystem::path> editable_files() const;
    // Where one of the current run's sources is; empty if it is no file of the user's.
    [[nodiscard]] std::filesystem::path path_of_source(std::uint32_t index) const;

    // True if anything on screen has changed.
    bool update();

    [[nodiscard]] const course::Lesson* lesson() const { return stop != nullptr ? stop->lesson : nullptr; }
    [[nodiscard]] bool has_tab(Tab wanted) const;
    [[nodiscard]] const course::Choice* prediction() const;
    [[nodiscard]] Job* current_job();
    [[nodiscard]] RunView* current_view();
    [[nodiscard]] bool is_waiting();
    // Says where the learner is, down to the step and the selected field: it is all that a screen reader can read.
    [[nodiscard]] std::string window_title();

private:
    void start(Job& job, std::function<Job::Result()> work);
    // The first leaves the last result.
    void cancel(Job& job);
    void abandon(Job& job);
    void open_program(const toolchain::Request& request);
    void show_draft(const std::filesystem::path& path);
    void start_in(RunView& view);
    void try_a_fix();
    void check_if_saved();
    void run_opened_file();
    bool collect(Job& job);
    [[nodiscard]] bool opened_file_has_changed() const;
    void watch_files();
    // Whatever goes wrong becomes the notice.
    void attempt(const std::function<void()>& action);
    void remember(const std::function<void(course::Progress&)>& change);

    Options options_;
    bool has_started_ = false;  // a run has been shown as the options ask
    Tab tab_before_map_ = Tab::file;
    std::string checked_text_;
    toolchain::Request opened_request_;
    bool is_program_ = false;         // the opened file is source, which runs again when it is saved
    std::filesystem::path edited_;    // among its sources
    std::filesystem::path original_;  // of a scratch copy
    std::map<std::filesystem::path, Draft> drafts_;
    OwnEditor own_editor_;
    std::filesystem::file_time_type opened_time_;
    std::string opened_stamp_;
    std::list<std::future<Job::Result>> abandoned_;
};

}  // namespace structlab::viewer
