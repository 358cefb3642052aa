// The commands. Each gives the process's exit status, and throws for input that it cannot work with.
#pragma once

#include <string>

#include "analysis/report.h"
#include "course/verdict.h"
#include "course/workspace.h"
#include "toolchain/request.h"
#include "viewer/options.h"

namespace structlab::cli {

constexpr int could_not_judge = 2;

struct Arguments {
    toolchain::Request request;
    viewer::Options view;
    std::string name;  // a lesson, an exercise, or for `view` a file
    std::filesystem::path answer;
    std::filesystem::path save;
    std::filesystem::path workspace;
    bool json = false;
};

int run(const Arguments& arguments);
int explain(const Arguments& arguments);
int view(const Arguments& arguments);
// The viewer where the learner left off, or the terminal course where there is no display.
int resume(const Arguments& arguments);

int list(const Arguments& arguments);
int learn(const Arguments& arguments);
int check(const Arguments& arguments);
int watch(const Arguments& arguments);
int hint(const Arguments& arguments);
int reset(const Arguments& arguments);
int solution(const Arguments& arguments);

const course::Course& the_course();
// With colour if the stream is a terminal and NO_COLOR is not set.
analysis::ReportStyle style_for(std::FILE* stream);
// Wrapped to the width of a comfortable terminal.
void print_paragraphs(const std::string& text, const std::string& indent = {});
// The text as one word of a shell command.
std::string shell_word(const std::string& text);
void print_task(const course::Exercise& exercise, const course::Workspace& workspace);

}  // namespace structlab::cli
