// Preloaded into the user's build, for build files that name a compiler by its path or its version. Whatever looks for,
// or starts, /usr/local/cuda-9.0/bin/nvcc or g++-8 reaches a stand-in, whether or not the machine has that program.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "redirect/variable.h"

namespace structlab::redirect {
namespace {

using Word = std::uintptr_t;
using Function = int (*)(Word, Word, Word, Word, Word, Word);

const char* stand_in_for(std::string_view path, bool searches) {
    const std::size_t slash = path.rfind('/');
    std::string_view name = path;
    if (slash != std::string_view::npos) name.remove_prefix(slash + 1);
    path.remove_suffix(name.size());
    if (!path.ends_with("/bin/") && !(searches && path.empty())) return nullptr;
    const std::size_t dash = name.find('-');
    if (dash != std::string_view::npos && name.find_first_not_of("0123456789.", dash + 1) == std::string_view::npos)
        name.remove_suffix(name.size() - dash);
    if (name == "nvcc") return "nvcc";
    if (name == "g++" || name == "c++" || name == "clang++") return "g++";
    return name == "gcc" || name == "cc" || name == "clang" ? "gcc" : nullptr;
}

// Each of these functions takes at most six integers and pointers, of which one is the path.
int forward(Function real, std::array<Word, 6> words, std::size_t place, bool searches) {
    const auto* path = reinterpret_cast<const char*>(words[place]);
    const char* name = path != nullptr ? stand_in_for(path, searches) : nullptr;
    const char* toolkit = name != nullptr ? std::getenv(toolkit_variable) : nullptr;
    std::array<char, PATH_MAX> other;
    if (toolkit != nullptr) {
        std::snprintf(other.data(), other.size(), "%s/bin/%s", toolkit, name);
        words[place] = reinterpret_cast<Word>(other.data());
    }
    return real(words[0], words[1], words[2], words[3], words[4], words[5]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#define STRUCTLAB_REDIRECT(name, place, searches)                                         \
    int redirected_##name(Word a, Word b, Word c, Word d, Word e, Word f) __asm__(#name); \
    int redirected_##name(Word a, Word b, Word c, Word d, Word e, Word f) {               \
        static const auto real = reinterpret_cast<Function>(dlsym(RTLD_NEXT, #name));     \
        return forward(real, {a, b, c, d, e, f}, place, searches);                        \
    }
STRUCTLAB_REDIRECT(execve, 0, false)
STRUCTLAB_REDIRECT(execv, 0, false)
STRUCTLAB_REDIRECT(execvp, 0, true)
STRUCTLAB_REDIRECT(posix_spawn, 1, false)
STRUCTLAB_REDIRECT(posix_spawnp, 1, true)
STRUCTLAB_REDIRECT(access, 0, false)
STRUCTLAB_REDIRECT(eaccess, 0, false)
STRUCTLAB_REDIRECT(faccessat, 1, false)
STRUCTLAB_REDIRECT(stat, 0, false)
STRUCTLAB_REDIRECT(stat64, 0, false)
STRUCTLAB_REDIRECT(__xstat, 1, false)
STRUCTLAB_REDIRECT(__xstat64, 1, false)
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::redirect
