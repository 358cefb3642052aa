// The window itself: GLFW, OpenGL and Dear ImGui. It draws only when something has happened.
// clang-format off
#include <glad/glad.h>
#include <GLFW/glfw3.h>
// clang-format on
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>
#include <utility>

#include "base/environment.h"
#include "base/text.h"
#include "toolchain/installation.h"
#include "viewer/panels/panels.h"

namespace structlab::viewer {
namespace {

// ImGui takes a few frames to settle scrolling and hovering after an event.
constexpr int frames_to_settle = 4;
constexpr double idle_seconds = 0.25;
constexpr double busy_seconds = 0.05;

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

class Window {
public:
    explicit Window(const Options& options) : chosen_zoom_(options.zoom), animates_(options.screenshot.empty()) {
        const base::Display display = base::display();
        if (display == base::Display::none)
            throw NoDisplay("There is no display to open a window on (DISPLAY is not set).");
        glfwInitHint(GLFW_PLATFORM, display == base::Display::x11 ? GLFW_PLATFORM_X11 : GLFW_PLATFORM_WAYLAND);
        if (glfwInit() == GLFW_FALSE) throw NoDisplay("The display cannot be opened (" + last_glfw_error() + ").");
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 0);
        glfwWindowHint(GLFW_VISIBLE, options.screenshot.empty() ? GLFW_TRUE : GLFW_FALSE);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.screenshot.empty() ? GLFW_TRUE : GLFW_FALSE);
        handle_ = glfwCreateWindow(options.size[0], options.size[1], "structlab", nullptr, nullptr);
        if (handle_ == nullptr)
            throw NoDisplay("The display cannot show an OpenGL 3 window (" + last_glfw_error() + ").");
        glfwMakeContextCurrent(handle_);
        glfwSwapInterval(1);
        gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress));
        glfwSetWindowUserPointer(handle_, this);
        listen();
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui_ImplGlfw_InitForOpenGL(handle_, true);
        ImGui_ImplOpenGL3_Init("#version 130");
        // Everything is laid out in unzoomed units, so the mouse is scaled before ImGui hears of it.
        glfwSetCursorPosCallback(handle_, [](GLFWwindow* window, double x, double y) {
            const double scale = woken(window).scale_;
            ImGui_ImplGlfw_CursorPosCallback(window, x / scale, y / scale);
        });
        load_fonts(toolchain::built_path(STRUCTLAB_FONT_FOLDER));
    }

    ~Window() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
        glfwTerminate();
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void run(State& state) {
        std::string title;
        while (glfwWindowShouldClose(handle_) == GLFW_FALSE) {
            frames_owed_ > 0
                ? glfwPollEvents()
                : glfwWaitEventsTimeout(state.is_playing || state.is_waiting() ? busy_seconds : idle_seconds);
            if (!dropped_.empty()) state.open_file(std::exchange(dropped_, {}));
            const bool is_held = keys_held_ > 0 || ImGui::IsMouseDown(ImGuiMouseButton_Left);
            if (state.update() || state.is_animating || is_held)
                frames_owed_ = std::max(frames_owed_, frames_to_settle);
            if (state.is_playing) frames_owed_ = std::max(frames_owed_, 1);
            if (frames_owed_ == 0) continue;
            --frames_owed_;
            std::array<int, 2> size{};
            glfwGetWindowSize(handle_, size.data(), &size[1]);
            render(state, base_scale(size, ImGui_ImplGlfw_GetContentScaleForWindow(handle_)) * state.zoom);
            glfwSwapBuffers(handle_);
            if (state.window_title() != title) glfwSetWindowTitle(handle_, (title = state.window_title()).c_str());
        }
    }

    void save_screenshot(State& state, const Options& options) {
        for (state.update(); state.is_waiting(); state.update())
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (const Job* job = state.current_job(); job != nullptr && !job->result.error.empty())
            throw base::Error(job->result.error);
        const auto [width, height] = options.size;
        // A hidden window has no pixels of its own to read.
        GLuint framebuffer = 0;
        GLuint colour = 0;
        glGenFramebuffers(1, &framebuffer);
        glGenRenderbuffers(1, &colour);
        glBindRenderbuffer(GL_RENDERBUFFER, colour);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB8, width, height);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
        for (int frame = 0; frame < frames_to_settle; ++frame) render(state, base_scale(options.size, 1), options.size);
        std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) * height * 3);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
        png_image image{.version = PNG_IMAGE_VERSION,
                        .width = static_cast<png_uint_32>(width),
                        .height = static_cast<png_uint_32>(height),
                        .format = PNG_FORMAT_RGB};
        if (png_image_write_to_file(&image, options.screenshot.c_str(), 0, pixels.data(), -3 * width, nullptr) == 0) {
            throw base::Error("cannot write " + options.screenshot.string() + ": " + image.message);
        }
    }

private:
    // A large window, such as a projector's, gets larger text and not more emptiness.
    [[nodiscard]] float base_scale(std::array<int, 2> size, float density) const {
        if (chosen_zoom_ > 0) return chosen_zoom_ * density;
        const float roomy = std::min(static_cast<float>(size[0]) / 1390, static_cast<float>(size[1]) / 780);
        const float cramped = std::min(static_cast<float>(size[0]) / 1100, static_cast<float>(size[1]) / 640);
        return std::max(std::floor(std::clamp(density, roomy, cramped) * 8) / 8, 0.5F);
    }

    static Window& woken(GLFWwindow* window) {
        auto& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
        // ImGui takes in one press or release a frame, so a burst of events needs as many.
        self.frames_owed_ = std::clamp(self.frames_owed_ + 1, frames_to_settle, 60);
        return self;
    }

    // ImGui's back end calls on to whatever was installed before it.
    void listen() const {
        glfwSetKeyCallback(handle_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
            Window& self = woken(window);
            if (action != GLFW_REPEAT) self.keys_held_ = std::max(self.keys_held_ + (action == GLFW_PRESS ? 1 : -1), 0);
            if (key == GLFW_KEY_Q && (modifiers & GLFW_MOD_CONTROL) != 0) glfwSetWindowShouldClose(window, GLFW_TRUE);
        });
        glfwSetCharCallback(handle_, [](GLFWwindow* window, unsigned) { woken(window); });
        glfwSetMouseButtonCallback(handle_, [](GLFWwindow* window, int, int, int) { woken(window); });
        glfwSetScrollCallback(handle_, [](GLFWwindow* window, double, double) { woken(window); });
        glfwSetCursorEnterCallback(handle_, [](GLFWwindow* window, int) { woken(window); });
        glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* window, int, int) { woken(window); });
        glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* window) { woken(window); });
        glfwSetDropCallback(handle_,
                            [](GLFWwindow* window, int, const char** paths) { woken(window).dropped_ = paths[0]; });
    }

    void render(State& state, float scale, std::optional<std::array<int, 2>> size = {}) {
        scale_ = scale;
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGuiIO& io = ImGui::GetIO();
        if (size) {
            // The fraction keeps the division below from losing a pixel.
            io.DisplaySize = {static_cast<float>((*size)[0]) + 0.01F, static_cast<float>((*size)[1]) + 0.01F};
            io.DisplayFramebufferScale = {1, 1};
            io.ClearEventsQueue();
        }
        io.DisplaySize = {io.DisplaySize.x / scale, io.DisplaySize.y / scale};
        io.DisplayFramebufferScale = {io.DisplayFramebufferScale.x * scale, io.DisplayFramebufferScale.y * scale};
        draw_frame(state, animates_);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    }

    float chosen_zoom_;
    bool animates_;
    GLFWwindow* handle_ = nullptr;
    int keys_held_ = 0;
    int frames_owed_ = frames_to_settle;
    float scale_ = 1;
    std::string dropped_;
};

}  // namespace

void open(const course::Course& course, const Options& options) {
    Window window(options);
    State state(course, options);
    options.screenshot.empty() ? window.run(state) : window.save_screenshot(state, options);
    for (const std::string& message : state.keep_unsaved_edits())
        fmt::print(stderr, "structlab: {}\n", base::printable(message));
}

}  // namespace structlab::viewer
