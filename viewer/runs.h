// Makes the runs that the viewer shows. These compile, so the window calls them on other threads.
#pragma once

#include "course/course.h"
#include "viewer/layout/run_view.h"
#include "viewer/options.h"

namespace structlab::viewer {

RunView run_lesson(const course::Lesson& lesson, bool fixed, bool real_gpu);
// A program or a saved trace.
RunView run_file(const toolchain::Request& request);

// In lower case.
std::string extension_of(const std::filesystem::path& path);
// Goes to the step and the object that the options name. Throws base::Error if the run has none such.
void start_as_asked(RunView& view, const Options& options);

}  // namespace structlab::viewer
