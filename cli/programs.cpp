// The commands that build, run or view any program.
#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "building/toolkit.h"
#include "cli/commands.h"
#include "toolchain/project.h"
#include "viewer/export/export.h"

namespace structlab::cli {

using analysis::Status;

toolchain::Request program_named(toolchain::Request request) {
    toolchain::take_files_from_arguments(request);
    if (!toolchain::is_executable(request.file)) return request;
    for (const std::string& source : toolchain::changed_since_built(request.file)) {
        fmt::print(stderr, "structlab: {} has changed since {} was built, so this is the earlier program.\n",
                   base::printable(source), base::printable(request.file.string()));
    }
    return request;
}

std::shared_ptr<const analysis::Analysis> run_for_its_kernels(toolchain::Request request) {
    if (request.real_gpu) throw base::Error("only the virtual device can look inside a kernel, so leave out --gpu");
    request.reads_our_input = true;
    const auto run = std::make_shared<analysis::Analysis>(
        request.file.extension() == ".trace" ? trace::load(request.file) : toolchain::record(request));
    analysis::ReportStyle style = style_for(stderr);
    style.pictures = style.notes = false;
    if (run->status != Status::findings) {
        fmt::print(stderr, "{}", report_text(*run, style));
    } else {
        fmt::print(stderr, "structlab: this run has a mistake, which `structlab explain` names.\n");
    }
    return run;
}

int build(const Arguments& arguments) {
    std::vector<std::string> command = arguments.request.arguments;
    if (!command.empty() && command.front() == "--") command.erase(command.begin());
    if (command.empty()) throw base::Error("name the command that builds the program, as in `structlab build -- make`");
    building::become_build(command, arguments.request.optimise);
}

int run(const Arguments& arguments) {
    toolchain::Request request = program_named(arguments.request);
    request.echoes = request.reads_our_input = true;
    const auto analysed = course::analysed_with_lessons(toolchain::record(request));
    const analysis::Analysis& result = *analysed;
    analysis::ReportStyle style = style_for(stderr);
    style.pictures = style.notes = false;
    fmt::print(stderr, "{}", report_text(result, style));
    return result.status == Status::clean || result.status == Status::findings ? result.trace.exit_code
                                                                               : could_not_judge;
}

namespace {

void open_viewer(const Arguments& arguments) {
    viewer::Options options = arguments.view;
    options.request = arguments.request;
    options.workspace = arguments.workspace;
    const std::string id =
        std::filesystem::path(arguments.name).has_extension() ? arguments.name : id_for(arguments.name);
    if (the_course().find_lesson(id) != nullptr || the_course().find_exercise(id) != nullptr) {
        options.lesson = id;
    } else if (!arguments.name.empty()) {
        const std::filesystem::path file = arguments.name;
        if (!std::filesystem::exists(file) && !file.has_extension() && !file.has_parent_path())
            std::ignore = the_course().lesson(arguments.name);
        if (!std::filesystem::exists(file))
            throw base::Error("cannot open " + arguments.name + ": No such file or directory");
        options.request.file = file;
        options.request = program_named(options.request);
        options.request.reads_our_input = true;
        options.request.input = base::input_ahead();  // so that each run after a save has it too
    }
    options.exported.empty() ? viewer::open(the_course(), options) : viewer::export_run(the_course(), options);
}

}  // namespace

int view(const Arguments& arguments) {
    try {
        open_viewer(arguments);
        return 0;
    } catch (const viewer::NoDisplay& error) {
        throw base::Error(
            std::string(error.what()) +
            " `structlab learn` gives a lesson in the terminal, and --export OUT.html or OUT.txt needs no display.");
    }
}

int resume(const Arguments& arguments) {
    try {
        open_viewer(arguments);
        return 0;
    } catch (const viewer::NoDisplay& error) {
        fmt::print(stderr, "structlab: {} Here is the course in the terminal.\n\n", error.what());
        return learn(arguments);
    }
}

}  // namespace structlab::cli
