// How the viewer is started.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

#include "course/course.h"
#include "toolchain/request.h"

namespace structlab::viewer {

struct Options {
    std::string lesson;          // or an exercise; with neither this nor a file, it opens where the learner left off
    toolchain::Request request;  // its file may be a saved trace
    std::optional<std::size_t> step;
    std::optional<std::uint64_t> launch;  // to start inside; `step` is then one of the thread's
    std::optional<trace::Thread> thread;
    std::string find;   // the name of an object to select
    std::string array;  // the same for one to open as an array; an index may follow it
    std::optional<std::uint64_t> columns;
    bool shows_all = false;
    std::string tab;
    std::string theme = "dark";
    std::array<int, 2> size{1440, 860};
    float zoom = 0;  // 0 suits the size of the window
    std::filesystem::path screenshot;
    std::filesystem::path exported;
    std::filesystem::path workspace;
};

struct NoDisplay : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Returns when the window is closed, or the screenshot is written.
void open(const course::Course& course, const Options& options);

}  // namespace structlab::viewer
