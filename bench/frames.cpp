// structlab-frames TRACE [ARRAY], or FILE.cu --inside CASE: the processor time of the viewer's frames at 1920x1080, up
// to ImGui's draw data, as a part of one frame at 60 Hz. Nothing is sent to a screen. bench/run calls it.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>
#include <thread>

#include "base/error.h"
#include "toolchain/installation.h"
#include "viewer/insides.h"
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

// The program prints its last launch's time.
void measure_entering(const viewer::RunView& view) {
    const analysis::NumberedLaunch launch = analysis::launch_that_ran(view.run->model, view.run->model.launches.size());
    double least = 1e9;
    for (int round = 0; round < 3; ++round) {
        const auto start = std::chrono::steady_clock::now();
        const auto inside = viewer::inside_of(view, launch.number,
                                              {{trace::index_of(trace::count_of(launch->grid) - 1, launch->grid), {}}});
        viewer::fetch_at_once(*inside);
        if (!inside->first) throw base::Error(inside->problem);
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    const double own = std::stod(view.run->trace.standard_output);
    fmt::print("{:<34} {:9.3f}x   {:.3f} / {:.3f}   target 1.5x\n", "the last block / its launch", least / own, least,
               own);
}

void measure_inside(viewer::State& state) {
    state.enter_launch();
    viewer::InsideView& view = *state.inside.view;
    viewer::fetch_at_once(view);
    fmt::print("{} steps of the block, {} of a thread\n", view.first->block->record->steps.size(),
               view.first->visits.size());
    std::mt19937 random(1);
    view.toggle_second();
    view.move_thread(1, 5);
    measure(
        state, "a step and its frame / 60 Hz", "0.25x",
        [&] { view.go_to_visit(random() % (view.first->visits.size() - 1)); },
        [&] {
            view.step_by(1);
            return 1;
        });
    measure(
        state, "another thread and its frame", "1x", [] {},
        [&] {
            view.choose({{}, trace::index_of(random() % view.first->block->thread_count(), view.launch->block)});
            return 1;
        });
}

void run(const toolchain::Request& request, const char* array) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    io.DisplaySize = {1920, 1080};
    viewer::load_fonts(toolchain::built_path(STRUCTLAB_FONT_FOLDER));
    const course::Course course = course::load_course(toolchain::course_folder());
    viewer::State state(course, {.request = request});
    for (state.update(); state.is_waiting(); state.update()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (state.current_view() == nullptr) throw base::Error(state.opened.result.error);
    viewer::RunView& view = *state.current_view();
    if (!request.arguments.empty()) {
        measure_entering(view);
        return measure_inside(state);
    }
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
        if (count == 4 && arguments[2] == std::string_view("--inside")) {
            run({.file = arguments[1], .arguments = {arguments[3]}}, nullptr);
        } else if (count == 2 || count == 3) {
            run({.file = arguments[1]}, arguments[2]);
        } else {
            throw base::Error("usage: structlab-frames TRACE [ARRAY], or FILE.cu --inside CASE");
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
