// One run, and the reader's place in it. The window, the exports and the tests all move through a run with this.
#pragma once

#include <map>
#include <memory>

#include "viewer/layout/arranger.h"
#include "viewer/layout/array_view.h"
#include "viewer/layout/inside/thread_caption.h"
#include "viewer/layout/search.h"
#include "viewer/layout/timeline.h"

namespace structlab::viewer {

// What a story puts on a line of the source.
struct StoryMark {
    trace::Line at;
    std::string label;  // empty for a wash alone
    Ink ink = Ink::muted;
    std::string text;
};

// The numbered beats of a finding's story.
std::vector<StoryMark> marks_of(const analysis::Finding& finding);
// Adds a mark at the cause of each mistake of the run whose line has none yet.
void add_other_findings(const analysis::Analysis& run, std::vector<StoryMark>& marks);

struct RunView {
    // It starts at the key step.
    explicit RunView(std::shared_ptr<const analysis::Analysis> analysed);

    std::shared_ptr<const analysis::Analysis> run;
    Arranger arranger;
    Timeline timeline;
    Picture picture;  // of the current step
    Wishes wishes;
    float room = 900;                   // the height of the picture that is in sight
    std::optional<ArrayView> array;     // in place of the picture, while one is open
    std::vector<std::string> captions;  // by step
    std::vector<ThreadCaption> kernel_captions;
    trace::StepIndex key_step = 0;  // where the first mistake shows; in a sound run, the last kernel
    trace::StepIndex step = 0;
    std::string headline;  // what the step did
    std::size_t finding_index = 0;
    std::optional<Part> selected;
    std::uint32_t file = 0;

    // Each panel clears its own once it has scrolled.
    trace::Line line_to_reveal;
    bool reveals_step = true;
    bool reveals_selection = false;

    [[nodiscard]] std::size_t step_count() const { return run->model.steps.size(); }
    [[nodiscard]] analysis::Time time() const { return run->model.steps[step].end; }
    [[nodiscard]] const analysis::Finding* finding() const;
    // Whether the finding has happened by the current step, and whether this is the very step.
    [[nodiscard]] bool shows_finding() const;
    [[nodiscard]] bool is_at_finding() const;
    [[nodiscard]] Moment moment() const;
    // Where the selected value came from; empty unless a number or a pointer is selected.
    [[nodiscard]] std::vector<analysis::Beat> why_selected() const;
    // Of the story that is being told: the selected value's, or else the finding's, with numbers only at its own step.
    [[nodiscard]] std::vector<StoryMark> story_marks() const;
    // "Thread 0's walk: m → d_mesh->heights → …", or nothing where there was no more than one pointer on the way.
    [[nodiscard]] std::string walk_in_words() const;
    // For a reader who can step inside a kernel: it says so if more captions are there.
    [[nodiscard]] std::string caption_at(trace::StepIndex at) const;

    void go_to(std::size_t wanted);
    // The next step on that line, going round.
    void go_to_line(trace::Line line);
    // The nearest line above or below the current one that has a step.
    void go_to_adjacent_line(bool below);
    void show_finding(std::size_t index);
    void toggle_unfolded();
    void toggle_all();
    void open_fold(const Fold& fold);
    void set_room(float height);

    // In reading order, going round. With nothing selected, it starts at what the finding is about.
    void move_selection(bool forwards);
    // The innermost part that holds the byte, which is brought out if it was folded away or left out.
    void select(analysis::Place place);
    void follow_pointer();

    [[nodiscard]] std::vector<Match> search(std::string_view typed, std::size_t most) const;
    // Selects it, at the nearest step at which it exists. With an index, it opens the array there. Throws base::Error
    // if it has no such element.
    void show(const Match& match);

    // The array that is selected or that a selected pointer leads to; with no selection, the one that the finding or
    // the step is about. False if there is none.
    bool open_array();
    // The element at the cursor stays selected.
    void close_array();

private:
    void arrange();
    bool select_if_drawn(analysis::Place place);
    void select_whole(const analysis::Object& object);
    bool open_array_at(analysis::Place place, bool is_whole);
    [[nodiscard]] std::vector<Part> parts_between(float top, float bottom) const;

    std::map<std::pair<const analysis::Object*, std::uint64_t>, std::uint64_t> chosen_widths_;  // of arrays
};

}  // namespace structlab::viewer
