// How a driver gets its inputs and hands back its results: two files of numbers, named on its command line.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace driver {

inline std::FILE* inputs = nullptr;
inline std::FILE* results = nullptr;

inline void start(int count, char** arguments) {
    if (count == 3) inputs = std::fopen(arguments[1], "r");
    if (count == 3) results = std::fopen(arguments[2], "w");
    if (inputs != nullptr && results != nullptr) return;
    std::fputs("This program is run by `structlab check`.\n", stderr);
    std::exit(2);
}

inline int next() {
    char word[32] = {};
    if (std::fscanf(inputs, "%31s", word) != 1) std::abort();
    return static_cast<int>(std::strtod(word, nullptr));
}

inline void result(double value) { std::fprintf(results, "%.17g\n", value); }

}  // namespace driver
