// Every function of NVIDIA's runtime and of cuRAND that has no definition of ours stops the run and gives its name.
#include <fmt/format.h>

#include "runtime/context.h"

namespace structlab::runtime {
namespace {

// By a part of the function's name. The first that fits counts.
constexpr auto features = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cublas", "cuBLAS"},
    {"curand", "cuRAND's host functions"},
    {"Graphics", "sharing memory with a graphics API"},
    {"cudaGL", "sharing memory with a graphics API"},
    {"Graph", "CUDA graphs"},
    {"Capture", "CUDA graphs"},
    {"Surface", "surfaces"},
    {"Mipmapped", "mipmapped textures"},
    {"Pool", "memory pools"},
    {"Cluster", "clusters of blocks"},
    {"Ipc", "sharing memory between processes"},
    {"_pt", "a default stream for each thread"},
});

[[noreturn]] void stop_at(const char* name, const void* caller) {
    ApiCall call(name, trace::CallKind::other, caller);
    for (const auto& [part, feature] : features) {
        if (std::string_view(name).find(part) != std::string_view::npos)
            stop_as_unsupported(call, fmt::format("{} ({})", feature, name));
    }
    stop_as_unsupported(call, name);
}

}  // namespace

void stop_as_unsupported(ApiCall& call, std::string feature) {
    context().wait_for_everything();
    call.session.stop(trace::EndKind::unsupported, std::move(feature), call.step.at);
}

// NOLINTBEGIN(readability-identifier-naming)
#define STRUCTLAB_RUNTIME_FUNCTION(name)                    \
    [[gnu::weak]] void unsupported_##name() __asm__(#name); \
    void unsupported_##name() { stop_at(#name, __builtin_return_address(0)); }
#include "library_functions.inc"
#include "runtime_functions.inc"
// NOLINTEND(readability-identifier-naming)

}  // namespace structlab::runtime
