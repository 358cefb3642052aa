// Run at build time: writes the name and text of every error code, as NVIDIA's runtime gives them. It needs no GPU.
#include <cuda_runtime_api.h>

#include <fstream>
#include <iomanip>
#include <string_view>

int main(int count, char** arguments) {
    if (count != 2) return 1;
    std::ofstream output(arguments[1]);
    constexpr int unknown = 16000;
    const auto name_of = [](int code) { return std::string_view(cudaGetErrorName(static_cast<cudaError_t>(code))); };
    for (int code = 0; code <= unknown; ++code) {
        if (code != unknown && name_of(code) == name_of(unknown)) continue;
        output << '{' << code << ", " << std::quoted(name_of(code)) << ", "
               << std::quoted(cudaGetErrorString(static_cast<cudaError_t>(code))) << "},\n";
    }
    return output.flush() ? 0 : 1;
}
