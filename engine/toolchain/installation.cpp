#include "toolchain/installation.h"

#include <cstdlib>

namespace structlab::toolchain {
namespace {

namespace fs = std::filesystem;

fs::path setting(const char* variable, const fs::path& fallback) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0' ? fs::absolute(value) : fallback;
}

}  // namespace

fs::path nvcc() { return setting("STRUCTLAB_NVCC", STRUCTLAB_BUILT_NVCC); }
fs::path host_compiler() { return setting("STRUCTLAB_HOST_COMPILER", STRUCTLAB_BUILT_HOST_COMPILER); }
fs::path cuda_runtime_library() { return setting("STRUCTLAB_CUDART", STRUCTLAB_BUILT_CUDART); }
fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }
fs::path runtime_folder(bool real_gpu) {
    return program_folder().parent_path() / "lib/structlab" / (real_gpu ? "gpu" : "virtual");
}
fs::path course_folder() { return setting("STRUCTLAB_COURSE", STRUCTLAB_BUILT_COURSE); }

fs::path cache_folder() {
    return setting("STRUCTLAB_CACHE",
                   setting("XDG_CACHE_HOME", setting("HOME", fs::temp_directory_path()) / ".cache") / "structlab");
}

}  // namespace structlab::toolchain
