#include "toolchain/installation.h"

#include <cstdlib>

namespace structlab::toolchain {
namespace {

namespace fs = std::filesystem;

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

fs::path setting(const char* variable, const fs::path& fallback) {
    return is_set(variable) ? fs::absolute(std::getenv(variable)) : fallback;
}

fs::path prefix() { return program_folder().parent_path(); }

bool is_installed() { return fs::exists(prefix() / "share/structlab/exercises"); }

}  // namespace

fs::path built_path(const char* path) { return prefix() / path; }
fs::path nvcc() { return setting("STRUCTLAB_NVCC", built_path(STRUCTLAB_BUILT_NVCC)); }
fs::path host_compiler() { return setting("STRUCTLAB_HOST_COMPILER", built_path(STRUCTLAB_BUILT_HOST_COMPILER)); }
fs::path cuda_runtime_library() { return setting("STRUCTLAB_CUDART", built_path(STRUCTLAB_BUILT_CUDART)); }
fs::path bubblewrap() { return setting("STRUCTLAB_BUBBLEWRAP", built_path(STRUCTLAB_BUILT_BUBBLEWRAP)); }
fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }
fs::path library_folder() { return prefix() / "lib/structlab"; }
fs::path runtime_folder(bool real_gpu) { return library_folder() / (real_gpu ? "gpu" : "virtual"); }
fs::path data_folder() { return is_installed() ? prefix() / "share/structlab" : STRUCTLAB_BUILT_COURSE; }
fs::path course_folder() { return setting("STRUCTLAB_COURSE", data_folder()); }

std::vector<fs::path> header_folders() {
    return {is_installed() ? prefix() / "include/structlab" : data_folder() / "engine",
            built_path(STRUCTLAB_BUILT_HEADERS)};
}

fs::path cache_folder() {
    return setting("STRUCTLAB_CACHE",
                   setting("XDG_CACHE_HOME", setting("HOME", fs::temp_directory_path()) / ".cache") / "structlab");
}

Display display() {
    if (is_set("DISPLAY")) return Display::x11;
    return is_set("WAYLAND_DISPLAY") ? Display::wayland : Display::none;
}

}  // namespace structlab::toolchain
