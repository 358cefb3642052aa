// The command line.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <span>

#include "cli/commands.h"
#include "cli/instructor.h"

namespace structlab::cli {
namespace {

using Command = int (*)(const Arguments&);

constexpr const char* examples = R"(Examples:
  structlab                          open the course where you left off
  structlab view shallow-copy        open one lesson
  structlab explain homework.cu      find the line that causes the trouble
  structlab explain --fix homework.cu
                                     and apply the fix, if one is found to work
  structlab explain main.cpp kernel.cu -- in.pgm
                                     several files, or their folder, and arguments
  structlab build -- make            build a project its own way; then explain ./app
  structlab view homework.cu         step through its memory
  structlab inspect --block 1 --thread 5 homework.cu
                                     follow one thread through a kernel
  structlab traffic homework.cu      see what its layout of data costs
  structlab serve                    the course in your browser, also over SSH
  structlab check                    judge your answer to the current exercise
  structlab grade class.zip --out graded
                                     grade a download from Canvas or Moodle
  structlab doctor                   find out what this machine lacks)";

void add_program_options(CLI::App& command, toolchain::Request& request) {
    command.add_option("-I", request.include_folders, "A folder to search for headers")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR");
    command.add_option("-D", request.definitions, "Define a macro")->allow_extra_args(false)->type_name("NAME[=VALUE]");
    command.add_option("--nvcc-flag", request.nvcc_flags, "Pass a flag to nvcc, as --nvcc-flag=FLAG")
        ->allow_extra_args(false)
        ->type_name("FLAG");
    command.add_flag("--optimise", request.optimise, "Optimise the device code: faster, but findings know less");
    command.add_flag("--gpu", request.real_gpu, "Run on a real GPU too, and compare");
    const auto limit = [&](const char* name, std::uint64_t& value, const char* help, const char* unit) {
        command.add_option(name, value, help)
            ->capture_default_str()
            ->check(CLI::Range(1, 10'000'000).description(""))
            ->type_name(unit)
            ->group("Limits");
    };
    limit("--time-limit", request.limits.seconds, "Processor time", "SECONDS");
    limit("--memory-limit", request.limits.memory_mebibytes, "Host and device memory together", "MIB");
    limit("--output-limit", request.limits.output_mebibytes, "What the program prints", "MIB");
    limit("--trace-limit", request.limits.trace_mebibytes, "Recorded detail; checking goes on past it", "MIB");
    command
        .add_option("--array-limit", request.limits.array_mebibytes,
                    "Values of large arrays, for the viewer; 16 unless it is given")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("MIB")
        ->group("Limits");
    limit("--steps-per-line", request.limits.steps_per_line, "Times that one line is recorded in full", "COUNT");
    limit("--compile-limit", request.limits.compile_seconds, "The compiler's time", "SECONDS");
}

void add_thread_options(CLI::App& command, viewer::Options& view) {
    command.add_option("--launch", view.launch, "Look inside this launch, counted from 1")
        ->check(CLI::PositiveNumber.description(""))
        ->type_name("N");
    const auto add_index = [&](const char* name, trace::Triple trace::Thread::* part, const char* help) {
        const auto take = [name, part, &view](const std::vector<std::uint32_t>& given) {
            if (given.size() > trace::Triple().size()) throw CLI::ValidationError(name, "takes at most three numbers");
            if (!view.thread) view.thread.emplace();
            std::ranges::copy(given, (*view.thread.*part).begin());
            view.launch = view.launch.value_or(1);
        };
        command.add_option_function<std::vector<std::uint32_t>>(name, take, help)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->type_name("X[,Y[,Z]]");
    };
    add_index("--block", &trace::Thread::block, "Its blockIdx");
    add_index("--thread", &trace::Thread::thread, "Its threadIdx");
}

void add_view_options(CLI::App& command, Arguments& arguments) {
    viewer::Options& view = arguments.view;
    command.add_option("what", arguments.name,
                       "A lesson's or exercise's id, a saved trace, or a program as `run` takes it");
    command.add_option("arguments", arguments.request.arguments, "More source files; after --, the program's own");
    command.add_option("--step", view.step, "Start at this step, counted from 0");
    add_thread_options(command, view);
    command.add_option("--find", view.find, "Select the object with this name")->type_name("NAME");
    command.add_option("--array", view.array, "Open this array, at the index if there is one")
        ->type_name("NAME[INDEX]")
        ->excludes("--find");
    command.add_option("--columns", view.columns, "The width of that array's rows")->type_name("N")->needs("--array");
    command.add_flag("--all", view.shows_all, "Fold no objects away");
    command.add_option("--tab", view.tab, "For a lesson")
        ->check(CLI::IsMember({"predict", "broken", "fixed", "compare", "exercise"}));
    command.add_option("--screenshot", view.screenshot, "Write a picture of the window, and exit")
        ->type_name("OUT.png");
    command.add_option("--size", view.size, "The window's")
        ->delimiter('x')
        ->check(CLI::Range(400, 8192).description(""))
        ->type_name("WxH");
    command.add_option("--zoom", view.zoom, "The size of everything, 1 being normal")
        ->check(CLI::Range(0.5, 3.0).description(""))
        ->type_name("FACTOR");
    command
        .add_option("--export", view.exported,
                    "Write one step as .svg or .txt, or the whole run as .html; needs no display")
        ->type_name("OUT")
        ->excludes("--screenshot");
    command.add_option("--theme", view.theme)->check(CLI::IsMember({"dark", "light"}));
    add_program_options(command, arguments.request);
}

int parse_and_run(int count, char** words) {
    Arguments arguments;
    Command chosen = resume;
    CLI::App app("structlab shows how structs and their pointers travel between host and GPU. It needs no GPU.",
                 "structlab");
    app.get_formatter()->enable_footer_formatting(false);
    app.footer(examples)->require_subcommand(0, 1)->set_version_flag("--version", "structlab " STRUCTLAB_VERSION);
    const auto add_workspace = [&](CLI::App& command) {
        command
            .add_option("--workspace", arguments.workspace,
                        "Your exercises and progress (default: ~/structlab-workspace)")
            ->type_name("DIR");
        command
            .add_option_function<std::string>(
                "--course", [](const std::string& folder) { setenv("STRUCTLAB_COURSE", folder.c_str(), 1); },
                "A course folder from your instructor, in place of the built-in one")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("DIR");
    };
    const auto add = [&](const char* name, const char* help, Command function) -> CLI::App& {
        CLI::App& command =
            *app.add_subcommand(name, help)->footer("")->callback([&chosen, function] { chosen = function; });
        const bool reports_on_a_program = function == explain || function == inspect || function == traffic;
        if (function != run && !reports_on_a_program && function != build) add_workspace(command);
        if (reports_on_a_program || function == list || function == check)
            command.add_flag("--json", arguments.json, "Print one JSON object");
        if (function == explain || function == check)
            command.add_option("--save", arguments.save, "Keep the run, for `structlab view`")->type_name("OUT.trace");
        return command;
    };
    add_workspace(app);
    for (CLI::App* command :
         {&add("run", "Compile and run a program on the virtual device", run),
          &add("explain", "Run a program, and name the cause of each mistake", explain),
          &add("inspect", "List the lines that one thread of a kernel runs, with its variables", inspect),
          &add("traffic", "Count what each line of the kernels asks of memory", traffic)}) {
        add_program_options(*command, arguments.request);
        command
            ->add_option("file", arguments.request.file,
                         "A .cu, .cpp, .cc or .c file, a folder of them, or what `build` made")
            ->required();
        command->add_option("arguments", arguments.request.arguments,
                            "More source files; then, or after --, the program's own");
        command->positionals_at_end();
    }
    add_thread_options(*app.get_subcommand("inspect"), arguments.view);
    CLI::App& explaining = *app.get_subcommand("explain");
    explaining.add_flag("--no-patch", arguments.no_patch, "Do not try fixes, which builds and runs the program again");
    explaining.add_flag("--fix", arguments.fix, "Apply the fix that was tried, keeping a backup")
        ->excludes("--no-patch");
    CLI::App& building = add("build", "Run a project's own build, so that what it makes needs no GPU", build);
    building.add_flag("--optimise", arguments.request.optimise,
                      "Optimise the device code: faster, but findings know less");
    building.add_option("command", arguments.request.arguments, "After --, such as make, or cmake -B build");
    building.positionals_at_end();
    add_view_options(add("view", "Step through a lesson, a program or a trace in the window", view), arguments);
    CLI::App& serving = add("serve", "Show the course, or your programs, in a browser, following each save", serve);
    serving.add_option("files", arguments.request.arguments,
                       "Programs as `view` takes them; after --, their arguments");
    serving.add_option("--port", arguments.port, "On 127.0.0.1; 0 for any (default: 8642 if it is free)")
        ->check(CLI::Range(0, 65535).description(""))
        ->type_name("N");
    serving.add_option("--proxy-host", arguments.proxy_host, "The name by which a proxy in front of it is reached")
        ->type_name("NAME");
    add_program_options(serving, arguments.request);
    add("list", "List the lessons, with your progress", list);
    CLI::App& learning = add("learn", "Take a lesson in the terminal", learn);
    learning.add_option("lesson", arguments.name);
    learning.add_flag("--steps", arguments.steps, "Step through each run, without being asked first");
    learning.add_option("--other", arguments.other_fix, "Only run this one of the lesson's other fixes")
        ->check(CLI::Range(1, 1000).description(""))
        ->type_name("N");
    CLI::App& checking = add("check", "Judge your answer to an exercise", check);
    checking.add_option("exercise", arguments.name);
    checking.add_option("file", arguments.answer, "Judge this file or folder, and not the one in your workspace");
    checking.add_flag("--gpu", arguments.request.real_gpu, "Take the results from a real GPU");
    checking.add_option("--seed", arguments.attempt.seed, "For the inputs")
        ->capture_default_str()
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("N");
    checking.add_option("--trial", arguments.attempt.shown_trial, "Show this trial's input, output and run")
        ->check(CLI::Range(1, 10'000).description(""))
        ->type_name("N");
    checking.add_flag("--grading", arguments.attempt.is_grading,
                      "For instructors: also run the trials that only grading runs");
    add("watch", "Check on every save, and move on after a pass", watch).add_option("exercise", arguments.name);
    add("hint", "Show one more hint", hint).add_option("exercise", arguments.name);
    add("skip", "Leave an exercise for later", skip).add_option("exercise", arguments.name);
    add("reset", "Start an exercise again, keeping a backup", reset).add_option("exercise", arguments.name);
    add("solution", "Show the reference answer", solution).add_option("exercise", arguments.name);
    add("submit", "Pack your answers into one zip file to hand in", submit)
        .add_option("--out", arguments.save, "Where to write it (default: hand-in.zip in your workspace)")
        ->type_name("OUT.zip");
    add("new", "For instructors: write a sound exercise to edit, here or in --course", new_exercise)
        .add_option("id", arguments.name, "Such as tiled-product")
        ->required();
    add("verify", "For authors: prove that lessons and exercises behave as declared", verify)
        .add_option("ids", arguments.names, "Only these");
    std::function<int()> chosen_by_instructor;
    add_instructor_commands(app, chosen_by_instructor);
    // These three take what follows -- as it is. `run` and `explain` do so from their first file on.
    const std::span<char*> all(words, count);
    const auto is = [](std::string_view wanted) { return [wanted](const char* word) { return word == wanted; }; };
    auto divider = std::ranges::find_if(all, is("--"));
    const bool is_divided = (count > 1 && is("build")(words[1])) ||
                            (count > 2 && (is("view")(words[1]) || is("serve")(words[1])) && !is("--")(words[2]));
    if (!is_divided) divider = all.end();
    try {
        app.parse(static_cast<int>(divider - all.begin()), words);
        arguments.request.arguments.insert(arguments.request.arguments.end(), divider, all.end());
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : could_not_judge;
    }
    return chosen_by_instructor ? chosen_by_instructor() : chosen(arguments);
}

}  // namespace
}  // namespace structlab::cli

int main(int count, char** words) {
    try {
        return structlab::cli::parse_and_run(count, words);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "structlab: %s\n", error.what());
        return structlab::cli::could_not_judge;
    }
}
