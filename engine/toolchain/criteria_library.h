// An exercise's criteria, as a library for structlab-judge to load. Those of the built-in course were built with
// structlab. Any others are compiled when first needed, and kept in the cache.
#pragma once

#include <filesystem>

namespace structlab::toolchain {

// Throws Error, with the compiler's words, if the folder's criteria.cpp does not compile.
std::filesystem::path criteria_library(const std::filesystem::path& exercise_folder);

}  // namespace structlab::toolchain
