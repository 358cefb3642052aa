// Where structlab's own parts and the compiler are.
#pragma once

#include <filesystem>
#include <stdexcept>

namespace structlab::toolchain {

// Something that the user can mend; the message says what.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// STRUCTLAB_NVCC and STRUCTLAB_HOST_COMPILER replace the two that structlab was built with.
std::filesystem::path nvcc();
std::filesystem::path host_compiler();
std::filesystem::path cuda_runtime_library();
std::filesystem::path program_folder();
std::filesystem::path runtime_folder(bool real_gpu);
// Holds lessons/, exercises/ and solutions/.
std::filesystem::path course_folder();
std::filesystem::path cache_folder();

}  // namespace structlab::toolchain
