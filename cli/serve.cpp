// The commands that bring the course to a browser.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/files.h"
#include "cli/classes.h"
#include "cli/commands.h"
#include "toolchain/project.h"
#include "viewer/export/site.h"
#include "viewer/web/live.h"

namespace structlab::cli {
namespace {

std::atomic<bool> is_interrupted = false;

// As `view` takes one, except that a whole program may be followed by another.
std::vector<toolchain::Request> programs_to_serve(const toolchain::Request& given) {
    std::vector<toolchain::Request> programs;
    const bool has_divider = std::ranges::count(given.arguments, "--") > 0;
    for (std::vector<std::string> words = given.arguments; !words.empty();) {
        if (!std::filesystem::exists(words.front()))
            throw base::Error("cannot open " + words.front() + ": No such file or directory");
        toolchain::Request request = given;
        request.file = words.front();
        request.arguments.assign(words.begin() + 1, words.end());
        request = program_named(request);
        request.input = base::input_ahead();
        request.reads_our_input = request.input.has_value();
        const bool has_another = !has_divider && !request.arguments.empty() && request.arguments[0].ends_with(".cu");
        words = has_another ? std::exchange(request.arguments, {}) : std::vector<std::string>();
        programs.push_back(std::move(request));
    }
    return programs;
}

void announce(int port, const viewer::Gate& gate) {
    fmt::print("Open this in your browser:\n\n    http://127.0.0.1:{}/?token={}\n\n", port, gate.token);
    if (std::getenv("SSH_CONNECTION") != nullptr)
        fmt::print("From your own machine, forward the port first: ssh -L {0}:127.0.0.1:{0} and this machine's name.\n",
                   port);
    if (const char* prefix = std::getenv("JUPYTERHUB_SERVICE_PREFIX"))
        fmt::print("On JupyterHub, add this to the hub's name: {}proxy/{}/?token={}\n", prefix, port, gate.token);
    fmt::print("Whoever has the token can read your code, so keep it to yourself. Ctrl C stops the server.\n");
    std::fflush(stdout);
}

}  // namespace

int serve(const Arguments& arguments) {
    viewer::Live live(the_course(), course::Workspace(arguments.workspace), programs_to_serve(arguments.request));
    const viewer::Gate gate{viewer::new_token(), arguments.proxy_host};
    // Ending in order stops the compilers, and removes the runs' scratch folders.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) { is_interrupted = true; });
    std::stop_source stop;
    const std::jthread watcher([&](const std::stop_token& done) {
        while (!done.stop_requested() && !is_interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(100));
        stop.request_stop();
    });
    viewer::serve_http({gate, arguments.port, live.page(), std::bind_front(&viewer::Live::answer, &live),
                        [&](int port) { announce(port, gate); }},
                       stop.get_token());
    return 0;
}

int export_site(const std::filesystem::path& folder) {
    const bool is_watched = isatty(STDERR_FILENO) != 0;
    const std::uint64_t bytes = viewer::write_site(the_course(), folder, [&](std::size_t done, std::size_t all) {
        if (is_watched) fmt::print(stderr, "\rRunning the lessons: {} of {}{}", done, all, done == all ? "\n" : "");
    });
    fmt::print("Wrote {} and {} ({:.1f} MB).\nOpen {}, or put the folder on any web server.\n",
               base::counted(the_course().lessons.size(), "lesson"),
               base::counted(the_course().exercises.size(), "exercise"), static_cast<double>(bytes) / 1e6,
               (folder / "index.html").string());
    return 0;
}

}  // namespace structlab::cli
