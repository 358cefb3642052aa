#include "viewer/runs.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "course/inside_captions.h"
#include "toolchain/project.h"

namespace structlab::viewer {
namespace {

trace::Trace record_for_viewing(toolchain::Request request) {
    request.keeping = trace::Keeping::all;
    if (request.limits.array_mebibytes == 0) request.limits.array_mebibytes = trace::usual_array_mebibytes;
    return toolchain::record(request);
}

}  // namespace

RunView run_lesson(const course::Lesson& lesson, bool fixed, bool real_gpu) {
    toolchain::Request request = lesson.request(fixed);
    request.real_gpu = real_gpu;
    RunView view(course::analysed_with_lessons(record_for_viewing(request)));
    view.captions = lesson.captions_for(*view.run, fixed);
    for (const course::Caption& caption : lesson.captions) {
        const auto at = std::ranges::find(view.captions, caption.text);
        if (caption.is_key && at != view.captions.end()) view.go_to(view.key_step = at - view.captions.begin());
    }
    for (const course::InsideCaption& caption : course::captions_inside(lesson, *view.run, fixed))
        view.kernel_captions.push_back(
            {caption.kernel, caption.launch, caption.thread, caption.line.step, caption.text});
    return view;
}

RunView run_file(const toolchain::Request& request) {
    const bool is_source = toolchain::names_a_program(request.file);
    return RunView(course::analysed_with_lessons(is_source ? record_for_viewing(request) : trace::load(request.file)));
}

std::string extension_of(const std::filesystem::path& path) { return base::lower_case(path.extension()); }

void start_as_asked(RunView& view, const Options& options) {
    if (options.step && *options.step > 0 && *options.step >= view.step_count())
        throw base::Error(
            fmt::format("there is no step {}: this run has {}, counted from 0", *options.step, view.step_count()));
    if (options.step) view.go_to(*options.step);
    if (options.shows_all) view.toggle_all();
    const std::string& name = options.array.empty() ? options.find : options.array;
    if (name.empty()) return;
    const std::vector<Match> matches = view.search(name, 1);
    if (matches.empty()) throw base::Error("nothing in this run is named " + name);
    view.show({matches[0].object, options.array.empty() ? matches[0].index : ""});
    if (options.array.empty()) return;
    if (!view.selected || !view.open_array())
        throw base::Error(matches[0].object->handle + " is no array, and points to none");
    if (options.columns) view.array->set_columns(std::to_string(*options.columns));
    if (!matches[0].index.empty()) view.array->go_to(matches[0].index);
    view.selected = view.array->cursor();
}

}  // namespace structlab::viewer
