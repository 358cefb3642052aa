#include "toolchain/instrumentation.h"

#include <fmt/format.h>

#include <array>

#include "toolchain/installation.h"

namespace structlab::toolchain {
namespace {

constexpr std::array wrapped_functions{"malloc", "calloc",  "realloc", "aligned_alloc", "free",   "_Znwm",   "_Znam",
                                       "_ZdlPv", "_ZdlPvm", "_ZdaPv",  "_ZdaPvm",       "memcpy", "memmove", "memset"};

// The compiler brings its own C library, and looks in none of these unless it is told to. They come last, so that they
// supply only what it lacks.
constexpr std::array system_header_folders{"/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"};
constexpr std::array system_library_folders{"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"};

}  // namespace

std::vector<std::string> host_flags(Language language) {
    // The sanitizers' hooks are our view of the host; the rest keeps every variable in a place of its own.
    std::vector<std::string> flags{
        "-g",        "-fsanitize=thread",       "-fsanitize=bounds-strict", "-U__SANITIZE_THREAD__",
        "-Wno-tsan", "-fno-omit-frame-pointer", "-fstack-reuse=none",       "-fPIE"};
    // Resolving the path of every system header would take a thirtieth of a small file's time.
    flags.emplace_back("-fno-canonical-system-headers");
    // What the C compilers that courses were written for accept.
    if (language == Language::c) flags.insert(flags.end(), {"-fpermissive", "-fcommon"});
    return flags;
}

std::vector<std::string> device_flags(const Recipe& recipe) {
    std::vector<std::string> flags{"-g", recipe.optimises_device ? "-lineinfo" : "-G", "--no-compress",
                                   fmt::format("-arch=compute_{}", recipe.architecture)};
    // With -rdc, Thrust and CUB would otherwise prepare for launches from device code.
    if (recipe.is_relocatable) flags.insert(flags.end(), {"-rdc=true", "-DCUB_DISABLE_CDP"});
    return flags;
}

std::vector<std::string> toolkit_flags(Language language) {
    std::vector<std::string> flags;
    if (language != Language::cuda) {
        const std::filesystem::path headers = cuda_folder() / "include";
        flags = {"-isystem", headers, "-isystem", headers / "cccl"};
    }
    for (const char* folder : system_header_folders)
        flags.push_back(fmt::format("{}-idirafter{}", language == Language::cuda ? "-Xcompiler=" : "", folder));
    return flags;
}

std::vector<std::string> link_flags(bool is_executable) {
    std::vector<std::string> flags{runtime_folder(false) / "libstructlab-runtime.so", "-pthread", "-ldl", "-lrt",
                                   "-Wl,--allow-shlib-undefined"};
    if (is_executable) flags.insert(flags.begin(), runtime_folder(false) / "libstructlab-hooks.a");
    for (const char* function : wrapped_functions) flags.push_back(fmt::format("-Wl,--wrap={}", function));
    for (const char* folder : system_library_folders) flags.push_back(fmt::format("-Wl,-L{}", folder));
    return flags;
}

}  // namespace structlab::toolchain
