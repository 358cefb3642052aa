// The commands. Each gives the process's exit status, and throws for input that it cannot work with.
#pragma once

#include <string>

#include "analysis/report.h"
#include "base/text.h"
#include "course/difference.h"
#include "course/verdict.h"
#include "course/workspace.h"
#include "toolchain/request.h"
#include "viewer/options.h"

namespace structlab::cli {

using base::shell_word;

constexpr int could_not_judge = 2;

struct Arguments {
    toolchain::Request request;
    viewer::Options view;
    std::string name;  // a lesson, an exercise, or for `view` a file
    std::vector<std::string> names;
    std::filesystem::path answer;
    std::filesystem::path save;
    std::filesystem::path workspace;
    course::Attempt attempt;  // its seed and trials
    std::optional<int> port;
    std::string proxy_host;
    bool json = false;
    bool no_patch = false;
    bool fix = false;
    bool steps = false;         // of `learn`
    std::size_t other_fix = 0;  // from 1
};

int run(const Arguments& arguments);
int explain(const Arguments& given);
int inspect(const Arguments& arguments);
int traffic(const Arguments& arguments);
int build(const Arguments& arguments);
int view(const Arguments& arguments);
int serve(const Arguments& arguments);
// The viewer where the learner left off, or the terminal course where there is no display.
int resume(const Arguments& arguments);

int list(const Arguments& arguments);
int learn(const Arguments& arguments);
int check(const Arguments& arguments);
int watch(const Arguments& arguments);
int hint(const Arguments& arguments);
int skip(const Arguments& arguments);
int submit(const Arguments& arguments);
int verify(const Arguments& arguments);
int new_exercise(const Arguments& arguments);
int reset(const Arguments& arguments);
int solution(const Arguments& arguments);

// The request with its files told from its arguments. Warns of an executable that is older than its sources.
toolchain::Request program_named(toolchain::Request request);
// Runs it, or opens its trace, and tells standard error of anything that went wrong.
std::shared_ptr<const analysis::Analysis> run_for_its_kernels(toolchain::Request request);
const course::Course& the_course();
// The id that a lesson's number or an exercise's file name stands for; anything else as it is.
std::string id_for(const std::string& name);
bool has_display();
// How long a line may be: what the terminal has room for, up to what is comfortable to read.
std::size_t width_of(std::FILE* stream, std::size_t widest = 88);
// With colour if the stream is a terminal and NO_COLOR is not set.
analysis::ReportStyle style_for(std::FILE* stream);
// Lines that are too wide for the terminal go on in the next, from a space, and a picture's keep its left edge.
std::string fitted(const std::string& text);
// How many lines the terminal shows at once; SIZE_MAX if standard output is none, and LINES does not say.
std::size_t terminal_rows();
// Wrapped to the width of a comfortable terminal.
std::string paragraphs(const std::string& text, const std::string& indent = {});
void print_paragraphs(const std::string& text, const std::string& indent = {});
// In that colour, if standard output has colours. Control characters are shown as `?`.
std::string painted(const std::string& text, const char* colour);
void print_difference(const std::vector<course::DifferenceLine>& lines);
// A line of standard input, lower-cased and without spaces; nothing at its end. It reads no further.
std::optional<std::string> read_line();

// The workspace, with every exercise in it.
course::Workspace filled_workspace(const Arguments& arguments);
// The one named, which becomes the current one; or else the current one.
const course::Exercise& chosen_exercise(const Arguments& arguments, const course::Workspace& workspace);
// All that is said of a verdict. If that takes more than `most_rows`, it is cut down to the criteria.
std::string verdict_text(const Arguments& arguments, const course::Exercise& exercise, const course::Verdict& verdict,
                         std::size_t most_rows);
// Judges and reports. Only the workspace's own file counts towards progress, or leaves anything in the workspace.
course::Outcome check_once(const Arguments& arguments, const course::Exercise& exercise,
                           const course::Workspace& workspace, std::size_t most_rows = SIZE_MAX);
// With `steps`, each run is stepped through, and not only offered so.
void teach(const course::Lesson& lesson, const course::Workspace& workspace, bool steps = false);
void print_task(const course::Exercise& exercise, const course::Workspace& workspace);

}  // namespace structlab::cli
