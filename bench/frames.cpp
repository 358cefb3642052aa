// structlab-frames TRACE [ARRAY]: the processor time of the viewer's frames at 1920x1080, up to ImGui's draw data, as a
// part of one frame at 60 Hz. Nothing is sent to a screen. bench/run calls it.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>
#include <thread>

#include "base/error.h"
#include "toolchain/installation.h"
#include "viewer/panels/panels.h"
#include "viewer/runs.h"

namespace {

using namespace structlab;

constexpr std::size_t rounds = 600;

double milliseconds_used() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// `prepare` is not timed; `act` and the frames after it are.
void measure(viewer::State& state, const char* name, const char* target, const std::function<void()>& prepare,
             const std::function<int()>& act) {
    std::vector<double> times;
    for (std::size_t round = 0; round < rounds; ++round) {
        prepare();
        const double start = milliseconds_used();
        for (int frames = act(); frames > 0; --frames) viewer::draw_frame(state, true);
        times.push_back(milliseconds_used() - start);
    }
    std::ranges::sort(times);
    constexpr double frame = 1000.0 / 60;
    fmt::print("{:<34} {:9.3f}x   median {:.2f} ms, worst of {} {:.2f} ms ({:.3f}x)   target {}\n", name,
               times[rounds / 2] / frame, times[rounds / 2], rounds, times.back(), times.back() / frame, target);
}

void measure_steps(viewer::State& state, viewer::RunView& view) {
    std::mt19937 random(1);
    const auto jump = [&] { view.go_to(random() % view.step_count()); };
    const auto settle = [&] {
        jump();
        for (int frame = 0; frame < 3; ++frame) viewer::draw_frame(state, true);
    };
    measure(state, "a frame / 60 Hz", "0.25x", settle, [] { return 1; });
    // The second frame is the first that has scrolled to the step's news.
    measure(
        state, "a jump and two frames / 60 Hz", "1x", [] {},
        [&] {
            jump();
            return 2;
        });
}

void run(const char* trace, const char* array) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    io.DisplaySize = {1920, 1080};
    viewer::load_fonts(toolchain::built_path(STRUCTLAB_FONT_FOLDER));
    const course::Course course = course::load_course(toolchain::course_folder());
    viewer::State state(course, {.request = {.file = trace}});
    for (state.update(); state.is_waiting(); state.update()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (state.current_view() == nullptr) throw base::Error(state.opened.result.error);
    viewer::RunView& view = *state.current_view();
    if (array != nullptr) {
        viewer::start_as_asked(view, {.array = array});
        fmt::print("{} steps, with {} elements open\n", view.step_count(), view.array->array().count);
        return measure_steps(state, view);
    }
    for (int round = 0; round < 2; ++round, view.toggle_all()) {
        view.go_to(view.key_step);
        fmt::print("{} steps, {} cards\n", view.step_count(), view.picture.cards.size());
        measure_steps(state, view);
    }
}

}  // namespace

int main(int count, char** arguments) {
    try {
        if (count != 2 && count != 3) throw base::Error("usage: structlab-frames TRACE [ARRAY]");
        run(arguments[1], arguments[2]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
