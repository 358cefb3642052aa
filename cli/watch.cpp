// The loop of the terminal course: check on every save, take one-letter commands, and move on after a pass.
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "cli/commands.h"
#include "course/answer.h"

namespace structlab::cli {
namespace {

constexpr std::chrono::milliseconds interval{250};
constexpr const char* menu = "h hint, d details, l lesson, t task, s solution, n skip, r reset, q quit";

// What follows a verdict: how to see the run, and the prompt. Their paths may take two lines each.
constexpr std::size_t rows_after_a_verdict = 11;

enum class Next : std::uint8_t { wait, check, exercise, quit };

class Watcher {
public:
    explicit Watcher(const Arguments& arguments) : arguments_(arguments), workspace_(filled_workspace(arguments)) {}

    void run() {
        for (const course::Exercise* exercise = &chosen_exercise(arguments_, workspace_); exercise != nullptr;
             exercise = workspace_.next_exercise(the_course())) {
            if (work_on(*exercise) == Next::quit) return;
            fmt::print("\n");
        }
        fmt::print("Every exercise has been passed. `structlab submit` packs them to hand in.\n");
    }

private:
    [[nodiscard]] bool has_person() const { return has_keyboard_ && isatty(STDIN_FILENO) != 0; }

    Next work_on(const course::Exercise& exercise) {
        arguments_.name = exercise.id;
        file_ = workspace_.file_of(chosen_exercise(arguments_, workspace_));
        const course::Lesson* lesson = the_course().find_lesson(exercise.id);
        if (lesson != nullptr && !workspace_.progress().predictions.contains(lesson->id) && has_person()) {
            print_paragraphs("Lesson: " + lesson->title +
                             ". Press Enter to take it, or e and Enter to go straight to its exercise.");
            const std::string answer = read_line().value_or("e");
            if (answer == "q") return Next::quit;
            if (answer != "e") teach(*lesson, workspace_);
        }
        print_task(exercise, workspace_);
        // A starter's verdict would give away the answer to the lesson's question, and bury the task.
        checked_ = files_of_answer(exercise, exercise.starter);
        Next next = Next::wait;
        while (next == Next::wait || next == Next::check) {
            try {
                next = next == Next::check ? judge(exercise, terminal_rows() - rows_after_a_verdict) : wait(exercise);
            } catch (const base::Error& error) {
                fmt::print("{}\n", error.what());
                next = Next::wait;
            }
        }
        return next;
    }

    Next judge(const course::Exercise& exercise, std::size_t most_rows) {
        fmt::print("\n");
        if (check_once(arguments_, exercise, workspace_, most_rows) != course::Outcome::pass) return Next::wait;
        if (!has_person()) return Next::exercise;
        fmt::print("\nPress Enter to go on. ");
        return read_line().value_or("") == "q" ? Next::quit : Next::exercise;
    }

    // Reading the files sees every save, also where no file events are delivered.
    bool was_saved(const course::Exercise& exercise) {
        try {
            const course::AnswerFiles before = std::exchange(checked_, files_of_answer(exercise, file_));
            return before != checked_;
        } catch (const base::Error&) {
            return false;  // an editor is renaming its draft into place
        }
    }

    Next wait(const course::Exercise& exercise) {
        if (was_saved(exercise)) return Next::check;
        fmt::print("\nWaiting for you to save {}\nEnter checks now. Or type a letter first:\n{}\n", file_.string(),
                   menu);
        std::fflush(stdout);
        while (!was_saved(exercise)) {
            pollfd keyboard{has_keyboard_ ? STDIN_FILENO : -1, POLLIN, 0};
            if (poll(&keyboard, 1, interval.count()) <= 0) continue;
            const std::optional<std::string> line = read_line();
            has_keyboard_ = line.has_value();
            if (line) return obey(*line, exercise);
        }
        return Next::check;
    }

    Next obey(const std::string& command, const course::Exercise& exercise) {
        const course::Lesson* lesson = the_course().find_lesson(exercise.id);
        if (command.empty()) return Next::check;
        if (command == "q") return Next::quit;
        if (command == "d") return judge(exercise, SIZE_MAX);
        if (command == "n") {
            workspace_.update([&](course::Progress& progress) { progress.skip(the_course(), exercise); });
            return Next::exercise;
        }
        if (command == "h") {
            hint(arguments_);
        } else if (command == "s") {
            solution(arguments_);
        } else if (command == "r") {
            reset(arguments_);
        } else if (command == "l" || command == "t") {
            if (command == "l" && lesson != nullptr) teach(*lesson, workspace_);
            print_task(exercise, workspace_);
        } else {
            fmt::print("That is not one of the letters.\n");
        }
        return Next::wait;
    }

    Arguments arguments_;
    course::Workspace workspace_;
    std::filesystem::path file_;
    course::AnswerFiles checked_;
    bool has_keyboard_ = true;
};

}  // namespace

int watch(const Arguments& arguments) {
    Watcher(arguments).run();
    return 0;
}

}  // namespace structlab::cli
