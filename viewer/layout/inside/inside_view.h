// The inside of one launch, and the reader's place in it. It fetches nothing itself: when it needs a block it leaves an
// errand, which the window runs on another thread and an export runs at once.
#pragma once

#include <map>

#include "analysis/finding.h"
#include "analysis/inside/block_memory.h"
#include "analysis/inside/launches.h"
#include "viewer/layout/inside/area_table.h"
#include "viewer/layout/inside/thread_caption.h"

namespace structlab::viewer {

using analysis::BlockStep;
using SharedBlock = std::shared_ptr<const analysis::Block>;

// Where a grid has one dimension.
constexpr std::uint32_t blocks_in_a_row = 3;

// One thread, at one of its steps.
struct Follower {
    Follower(SharedBlock of, std::uint32_t number);

    SharedBlock block;
    std::uint32_t thread = 0;
    std::vector<analysis::Visit> visits;  // none if it takes no step in this stretch
    BlockStep step = 0;

    [[nodiscard]] trace::Thread who() const { return {block->record->block, trace::index_of(thread, block->size)}; }
    [[nodiscard]] std::size_t visit_index() const;
    // As far as it has come.
    [[nodiscard]] analysis::Visit visit() const { return {visits[visit_index()].first, step}; }
    [[nodiscard]] trace::Line line() const { return visits.empty() ? trace::Line{} : block->step(step).at; }
    // Those of that visit in which it took part.
    [[nodiscard]] std::vector<const trace::MemoryAccess*> accesses() const;
    // To the same line as the other, for the same time, or else as many lines on.
    void keep_up_with(const Follower& other);
};

// A thread's read or write of the selected element.
struct ElementUse {
    trace::ThreadMoment moment;
    std::optional<BlockStep> step;  // if it is in the block that is shown
};

struct Selection {
    Element element;
    std::vector<ElementUse> uses{};
    enum class Others : std::uint8_t {
        none_can,
        asked,
        all,
        some,
        unknown
    } others = Others::none_can;  // other blocks' uses
    std::optional<std::size_t> current{};
};

// A finding that names a thread of the launch: the preferred one, or else the first.
const analysis::Finding* finding_inside(const analysis::Analysis& run, const analysis::NumberedLaunch& launch,
                                        const analysis::Finding* preferred);

class InsideView {
public:
    struct Errand {
        trace::BlockWish wish;
        trace::Triple threads{};
        std::function<void(const SharedBlock&)> deliver;
        std::function<void(const std::string&)> refuse;
    };

    explicit InsideView(std::shared_ptr<const analysis::Analysis> analysed) : run(std::move(analysed)) {}
    InsideView(const InsideView&) = delete;
    InsideView& operator=(const InsideView&) = delete;

    const std::shared_ptr<const analysis::Analysis> run;
    std::vector<ThreadCaption> captions;
    std::vector<Errand> errands;  // whoever takes one calls one of its two functions, unless the view is gone by then
    bool is_waiting = false;
    bool is_left = false;  // the reader has asked for the whole run
    std::string problem;

    analysis::NumberedLaunch launch;
    std::optional<Follower> first;
    std::optional<Follower> second;
    std::optional<analysis::BlockMemory> memory;  // at the first thread's step
    std::vector<AreaTable> tables;                // shared memory first
    const analysis::Finding* finding = nullptr;
    std::optional<Selection> selected;
    bool is_enlarged = false;  // the selected array fills its panel
    std::size_t frame = 0;     // of the call stack, from the innermost
    std::size_t request = 0;   // among the line's
    trace::Line cursor;        // a line that is chosen, to go to
    int scrolled_lines = 0;
    std::optional<int> scrolled_locals;      // until the reader scrolls, what has changed is in sight
    std::optional<std::size_t> first_table;  // once the reader has scrolled

    // These throw base::Error for a launch, block or thread that there is not.
    void enter(std::uint64_t launch_number, const trace::Thread& thread = {});
    // On the threads of its story, of which there must be one.
    void enter(const analysis::Finding& shown);
    // "block 3,1", "thread 5", "launch 2", "index 200", "width 24". A mistake in it becomes the problem.
    void obey(const std::string& command);

    void go_to_visit(std::size_t index);
    void step_by(int visits);
    void go_to_barrier(bool forwards);
    // The thread's next time there, going round.
    void go_to_line(trace::Line line);
    void move_cursor(int lines);
    void go_to_launch(bool later);
    void choose(const trace::Thread& thread);
    // Along x and y, going on into the next row or layer.
    void move_thread(int x, int y);
    void move_block(int x, int y);
    void choose_second(std::uint32_t thread);
    void toggle_second();
    void swap_threads();

    void select(const Element& element);
    void select_next_table(bool forwards);
    void move_selection(int columns, int rows);
    void set_width(std::uint64_t width);
    void go_to_use(std::size_t index);
    void go_to_next_use();

    // The first thread's accesses on its line, and which of them is drawn: at first, the one that says most.
    [[nodiscard]] std::size_t shown_request(const std::vector<const trace::MemoryAccess*>& accesses) const;
    // Whether the picture has room for this part of the finding's story.
    [[nodiscard]] bool tells(const analysis::Beat& beat) const { return beat.moment || finding->story.size() <= 2; }
    // The one that is selected, or else that the thread has just reached.
    [[nodiscard]] analysis::Place focus() const;
    [[nodiscard]] const AreaTable* table_of(const analysis::Object* object) const;
    // Whether the two threads are where the finding's story has them.
    [[nodiscard]] bool is_at_finding() const { return finding != nullptr && is_at_finding_; }
    // The line that the source is shown around.
    [[nodiscard]] trace::Line line_in_frame() const;

private:
    void fetch(trace::BlockWish wish, std::function<void(const SharedBlock&)> then);
    void follow(Follower follower);
    void go_to_step(BlockStep step);
    void go_to_stretch(bool later);
    void go_to_moment(const trace::ThreadMoment& moment);
    void lay_tables();

    std::uint64_t latest_errand_ = 0;
    bool is_at_finding_ = false;
    std::map<std::uint64_t, std::uint64_t> widths_;  // by address
};

}  // namespace structlab::viewer
