#include "cli/instructor.h"

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "cli/classes.h"
#include "grading/judging.h"
#include "grading/platforms.h"

namespace structlab::cli {
namespace {

constexpr const char* grade_examples = R"(Examples:
  structlab grade submissions.zip --out graded --exercises shallow-copy,nested-structs
  structlab grade moodle.zip --out graded --assignment week3.toml --worksheet Grades.csv
  structlab grade resent/ --out graded --assignment week3.toml --student s01
  structlab grade class/ --out graded --assignment week3.toml --slurm --sbatch=--partition=short

Run it again to go on after an interruption, or after files have changed: only what is new is judged.)";

void add_assignment_options(CLI::App& command, ClassArguments& arguments) {
    CLI::Option* exercises = command.add_option("--exercises", arguments.exercises, "The assigned exercises")
                                 ->delimiter(',')
                                 ->allow_extra_args(false)
                                 ->type_name("ID,ID");
    command.add_option("--assignment", arguments.assignment, "A file that chooses exercises, points and the seed")
        ->excludes(exercises)
        ->type_name("FILE.toml");
    command
        .add_option_function<std::string>(
            "--course", [](const std::string& folder) { setenv("STRUCTLAB_COURSE", folder.c_str(), 1); },
            "A course folder, in place of the built-in one")
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR");
}

void add_sandbox_option(CLI::App& command, ClassArguments& arguments) {
    command
        .add_option("--sandbox", arguments.order.sandbox,
                    "auto, bubblewrap or landlock; none lets students' code do whatever you can")
        ->check(CLI::IsMember({"auto", "bubblewrap", "landlock", "none"}).description(""))
        ->capture_default_str()
        ->type_name("KIND");
}

void add_platform_option(CLI::App& command, ClassArguments& arguments, std::vector<std::string> names = {}) {
    names.insert(names.end(), {"gradescope", "prairielearn", "autolab"});
    command.add_option("platform", arguments.platform)->required()->check(CLI::IsMember(names));
    add_sandbox_option(command, arguments);
}

void add_grade_options(CLI::App& command, ClassArguments& arguments) {
    grading::Order& order = arguments.order;
    command.add_option("submissions", order.submissions, "A folder of students' folders, or Canvas's or Moodle's zip")
        ->required();
    command.add_option("--out", order.out, "The folder for grades and reports")->required()->type_name("DIR");
    add_assignment_options(command, arguments);
    CLI::Option* worksheet =
        command.add_option("--worksheet", order.worksheet, "Moodle's grading worksheet, to fill in")
            ->type_name("FILE.csv");
    command
        .add_option("--grade-column", order.grade_column, "The header of its column for grades, if that cannot be told")
        ->needs(worksheet)
        ->type_name("HEADER");
    command
        .add_option("--canvas-points", order.canvas_points,
                    "What the assignment is worth in Canvas, to scale canvas.csv")
        ->check(CLI::Range(0.01, 1e6).description(""))
        ->type_name("POINTS");
    command
        .add_option("--student", order.students,
                    "Regrade only this one, and leave the others as they are; may be repeated")
        ->allow_extra_args(false)
        ->type_name("ID");
    add_sandbox_option(command, arguments);
    command
        .add_option("-j,--jobs", order.parallel,
                    "Answers to judge at once (default: one a core); with --slurm, tasks in the array")
        ->check(CLI::Range(1, 10'000).description(""))
        ->type_name("COUNT");
    CLI::Option* slurm = command.add_flag("--slurm", order.on_slurm,
                                          "Judge in a Slurm job array; --out must be on a shared file system");
    command.add_option("--sbatch", order.sbatch_options, "Pass an option to sbatch, as --sbatch=OPTION")
        ->needs(slurm)
        ->allow_extra_args(false)
        ->type_name("OPTION");
}

}  // namespace

void add_instructor_commands(CLI::App& app, std::function<int()>& chosen) {
    static ClassArguments arguments;
    const auto add = [&](const char* name, const char* help, const char* examples,
                         int (*function)(const ClassArguments&)) -> CLI::App& {
        return *app.add_subcommand(name, help)
                    ->footer(examples)
                    ->group("For instructors")
                    ->callback([&chosen, function] { chosen = [function] { return function(arguments); }; });
    };
    app.add_subcommand("doctor", "Check the compiler, display, GPU and sandbox, and say how to mend each")
        ->footer("")
        ->callback([&chosen] { chosen = doctor; });
    add_grade_options(add("grade", "Grade a class, and write its reports", grade_examples, grade), arguments);

    CLI::App& handing_out = add("handout", "Write a course folder without the assigned solutions, or your own",
                                "Example:\n  structlab handout week3 --assignment week3.toml", handout);
    handing_out.add_option("folder", arguments.order.out, "A new folder")->required();
    add_assignment_options(handing_out, arguments);
    handing_out
        .add_option("--with-solutions", arguments.with_solutions,
                    "Exercises of your own whose solutions students may have")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("ID,ID");

    CLI::App& exporting =
        add("export", "Write the course as a site for browsers, or a grader package for a hosted platform",
            "Examples:\n  structlab export site --out site\n  structlab export gradescope --assignment week3.toml "
            "--out week3-grader",
            export_package);
    add_platform_option(exporting, arguments, {"site"});
    exporting.add_option("--out", arguments.order.out, "A new folder (default: the platform's name)")->type_name("DIR");
    add_assignment_options(exporting, arguments);

    add(grading::worker_command, "", "", work)
        .group("")
        ->add_option("arguments", arguments.worker_arguments)
        ->required();
    CLI::App& hosted = *add(grading::platform_command, "", "", grade_on_platform).group("");
    add_platform_option(hosted, arguments);
    hosted.add_option("folder", arguments.order.submissions)->required();
}

}  // namespace structlab::cli
