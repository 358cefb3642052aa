#include "cli/classes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "cli/commands.h"
#include "grading/handout.h"
#include "grading/judging.h"
#include "grading/platforms.h"
#include "grading/text.h"
#include "toolchain/installation.h"
#include "viewer/layout/svg.h"

namespace structlab::cli {
namespace {

using Clock = std::chrono::steady_clock;
using grading::counted;

// On a terminal, one line that is drawn again. In a log, a line for each tenth.
class ProgressBar {
public:
    ProgressBar() = default;
    ~ProgressBar() {
        if (is_open_) fmt::print(stderr, "\n");
    }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::size_t done, std::size_t total) {
        constexpr std::size_t width = 30;
        if (done == 0) start_ = Clock::now();
        if (!is_terminal_ && done > 0 && done * 10 / total == (done - 1) * 10 / total) return;
        const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
        std::string time;
        if (done > 0)
            time = ", about " + duration(seconds / static_cast<double>(done) * static_cast<double>(total - done)) +
                   " left";
        if (done == total) time = " in " + duration(seconds);
        is_open_ = is_terminal_ && done < total;
        fmt::print(stderr, "{}[{:.<{}}] judged {} of {}{}{}", is_terminal_ ? "\r\033[K" : "",
                   std::string(done * width / total, '#'), width, done, total, time, is_open_ ? "" : "\n");
    }

private:
    static std::string duration(double seconds) {
        return seconds < 90 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60);
    }

    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    bool is_open_ = false;
    Clock::time_point start_;
};

grading::Assignment assignment_of(const ClassArguments& arguments) {
    return arguments.assignment.empty() ? grading::assignment_of(arguments.exercises, the_course())
                                        : grading::read_assignment(arguments.assignment, the_course());
}

grading::Assignment required_assignment(const ClassArguments& arguments) {
    if (arguments.assignment.empty() && arguments.exercises.empty())
        throw base::Error("name the assigned exercises, with --exercises ID,ID or --assignment FILE.toml");
    return assignment_of(arguments);
}

void print_files(const grading::Graded& graded, const grading::Order& order) {
    fmt::print("\nIn {}:\n", order.out.string());
    const std::vector<std::pair<std::string, std::string>> files{
        {"report.html", "the class report; start here"},
        {"projector.html", "the same without names"},
        {"feedback/", "a page for each student"},
        {"grades.csv", "the grades, also as grades.json and grades.xml"},
        {"canvas.csv", "to import into Canvas"},
        {"canvas-feedback.zip", "for Re-Upload Submissions"},
        {"moodle.csv",
         order.worksheet.empty() ? "OUT OF DATE: it is from an earlier run" : "your worksheet, filled in"},
        {"moodle-feedback.zip", "for Upload multiple feedback files in a zip"},
        {"similarity/", "the answers, for MOSS or JPlag"},
        {"copies.txt", counted(graded.copies.size(), "long answer") + " the same as another, or as the reference"}};
    for (const auto& [name, words] : files) {
        if (std::filesystem::exists(order.out / name)) fmt::print("  {:<21}{}\n", name, words);
    }
}

void print_advice(const grading::Gradebook& book, const grading::Order& order) {
    const auto advise = [](const std::string& words) {
        fmt::print("\n");
        print_paragraphs(words);
    };
    const grading::Student student = book.grades.front().student;
    if (student.layout == grading::Layout::moodle && order.worksheet.empty())
        advise(
            "To fill in Moodle's grading worksheet, run this again with --worksheet FILE.csv. Nothing is judged "
            "twice.");
    if (std::ranges::any_of(book.grades, [](const grading::Grade& grade) { return grade.student.is_anonymous(); })) {
        advise(
            "This download is anonymous, and Canvas imports no grades while an assignment is, so canvas.csv has none. "
            "Type them into "
            "SpeedGrader; or post the grades, download again and run this again. Nothing is judged twice.");
    } else if (student.layout == grading::Layout::canvas && !book.canvas.points) {
        advise(fmt::format(
            "canvas.csv is out of {} points, and Canvas does not scale it. If the assignment is worth another number "
            "there, run this again with --canvas-points.",
            grading::points_text(book.most_points())));
    }
}

void print_changes(const grading::Shelf<grading::Change>& changes, const grading::Order& order) {
    constexpr std::size_t most_shown = 5;
    if (changes.empty()) return fmt::print("\nNo grade differs from the last run's.\n");
    fmt::print("\nChanged since the last run: {}, in {}\n", counted(changes.size(), "grade"),
               (order.out / "changes.txt").string());
    for (std::size_t index = 0; index < std::min(changes.size(), most_shown); ++index) {
        const grading::Change change = changes.at(index);
        print_paragraphs(
            grading::one_line(fmt::format("{}: {}. {}", change.student, change.totals, fmt::join(change.reasons, " "))),
            "  ");
    }
}

void print_summary(const grading::Graded& graded, const grading::Order& order) {
    const grading::Gradebook& book = graded.book;
    const grading::Statistics& statistics = graded.statistics;
    fmt::print("Graded {} out of {} points: {}, {} distinct, {} judged in this run.\n\n",
               counted(book.grades.size(), "student"), grading::points_text(book.most_points()),
               counted(graded.work.answers, "answer"), graded.work.distinct, graded.work.judged);
    for (std::size_t index = 0; index < book.columns.size(); ++index) {
        fmt::print("  {:<28} {} passed\n", book.columns[index].exercise.id, statistics.exercises[index].with("pass"));
    }
    if (statistics.late > 0) fmt::print("\nLate: {}\n", counted(statistics.late, "student"));
    if (statistics.absent > 0) fmt::print("\nNothing handed in: {}\n", counted(statistics.absent, "student"));
    print_files(graded, order);
    print_advice(book, order);
    if (graded.changes) print_changes(*graded.changes, order);
    if (statistics.concerns == 0) return;
    fmt::print("\nFor a person to look at: {}, in {}\n", counted(statistics.concerns, "item"),
               (order.out / "attention.txt").string());
    if (statistics.without_total > 0)
        fmt::print("Without a total until then: {}\n", counted(statistics.without_total, "student"));
}

}  // namespace

int grade(const ClassArguments& arguments) {
    ProgressBar bar;
    grading::Order order = arguments.order;
    order.show_progress = [&](std::size_t done, std::size_t total) { bar.show(done, total); };
    if (order.sandbox == "none")
        fmt::print(stderr, "structlab: with no sandbox, students' code can do whatever you can.\n");
    const grading::Graded graded = grading::grade_class(assignment_of(arguments), order);
    print_summary(graded, order);
    return 0;
}

int handout(const ClassArguments& arguments) {
    const grading::Assignment assignment = required_assignment(arguments);
    const std::vector<std::string> withheld =
        grading::write_handout(assignment, arguments.with_solutions, arguments.order.out);
    std::vector<std::string> known;
    for (const grading::Task& task : assignment.tasks) {
        if (std::filesystem::exists(toolchain::data_folder() / "solutions" / task.exercise.id))
            known.push_back(task.exercise.id);
    }
    fmt::print("Wrote the course, without the solutions of {}. Students open it with\n  structlab --course {}\n",
               fmt::join(withheld, ", "), shell_word(arguments.order.out));
    if (!known.empty()) {
        fmt::print("\n");
        print_paragraphs(fmt::format(
            "The solutions of {} come with structlab, so students can still find them. Work that must be secret needs "
            "exercises of your own.",
            fmt::join(known, ", ")));
    }
    return 0;
}

int export_package(const ClassArguments& arguments) {
    const grading::Order& order = arguments.order;
    if (arguments.platform == "site") {
        if (!arguments.exercises.empty() || !arguments.assignment.empty())
            throw base::Error(
                "a site has a whole course. For an assignment's, write a `handout` and give that to --course");
        return export_site(order.out.empty() ? "site" : order.out);
    }
    print_paragraphs(grading::write_package(arguments.platform, required_assignment(arguments), order.sandbox,
                                            order.out.empty() ? std::filesystem::path(arguments.platform) : order.out));
    return 0;
}

int work(const ClassArguments& arguments) {
    grading::run_worker(arguments.worker_arguments, viewer::picture_of_mistake);
    return 0;
}

int grade_on_platform(const ClassArguments& arguments) {
    fmt::print("{}",
               grading::grade_for_platform(arguments.platform, arguments.order.submissions, arguments.order.sandbox));
    return 0;
}

}  // namespace structlab::cli
