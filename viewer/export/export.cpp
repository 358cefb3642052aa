#include "viewer/export/export.h"

#include "analysis/report.h"
#include "base/files.h"
#include "viewer/export/html.h"
#include "viewer/insides.h"
#include "viewer/layout/inside/sheet.h"
#include "viewer/layout/inside/words.h"
#include "viewer/layout/svg.h"
#include "viewer/layout/text.h"
#include "viewer/runs.h"

namespace structlab::viewer {

void export_run(const course::Course& course, const Options& options) {
    const std::string kind = extension_of(options.exported);
    if (kind != ".svg" && kind != ".html" && kind != ".txt")
        throw base::Error("--export writes .svg, .html or .txt, and " + options.exported.string() + " is none of them");
    const course::Lesson* lesson = course.find_lesson(options.lesson);
    if (options.request.file.empty() && lesson == nullptr)
        throw base::Error("--export needs a lesson's id, a .cu file or a trace");
    if (!options.tab.empty() && options.tab != "broken" && options.tab != "fixed")
        throw base::Error("--export writes one run: choose --tab broken or --tab fixed");
    RunView view = lesson != nullptr ? run_lesson(*lesson, options.tab == "fixed", options.request.real_gpu)
                                     : run_file(options.request);
    const std::string title = lesson != nullptr ? lesson->title : options.request.file.filename().string();
    if (options.launch) {
        const std::unique_ptr<InsideView> inside = inside_as_asked(view, options);
        if (kind == ".html") {
            view.go_to(inside->launch.work.value());
            return base::write_file(options.exported, html_of_run(view, title, options.theme == "light", inside.get()));
        }
        const std::string words = inside_in_words(*inside);
        const Point size{static_cast<float>(options.size[0]), static_cast<float>(options.size[1])};
        return base::write_file(options.exported, kind == ".txt" ? words
                                                                 : svg_of_scene(draw_inside(*inside, size, false), size,
                                                                                narration_of(*inside).front(), words,
                                                                                options.theme == "light"));
    }
    start_as_asked(view, options);
    std::string text;
    if (kind == ".svg") {
        text = svg_of_step(view, options.theme == "light");
    } else if (kind == ".html") {
        text = html_of_run(std::move(view), title, options.theme == "light");
    } else {
        for (const std::string& paragraph : narration_of(view)) text += analysis::wrapped(paragraph, 100, "", "");
        text += "\n" + memory_in_words(view);
        if (view.step_count() > 0) text += "\nThe run, by its steps:\n" + view.timeline.in_words(view.step);
    }
    base::write_file(options.exported, text);
}

}  // namespace structlab::viewer
