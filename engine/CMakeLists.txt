structlab_library(base base reproc++ nlohmann_json::nlohmann_json fmt::fmt)
structlab_library(ptx ptx)

structlab_library(device device structlab_ptx)
# Slots are bytes read as whichever type an instruction names, and each PTX operation must round exactly once.
target_compile_options(structlab_device PRIVATE -O3 -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(NOT STRUCTLAB_PORTABLE)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }" STRUCTLAB_HAS_AVX2)
    if(STRUCTLAB_HAS_AVX2)
        target_compile_options(structlab_device PRIVATE -march=x86-64-v3)
    endif()
endif()

structlab_library(trace trace nlohmann_json::nlohmann_json)
structlab_library(debuginfo debuginfo structlab_trace Elfutils::dw ${CMAKE_DL_LIBS})

# Objects rather than an archive: nothing of ours refers to the hooks that the program calls.
file(GLOB sources CONFIGURE_DEPENDS recorder/*.cpp)
add_library(structlab_recorder OBJECT ${sources})
target_link_libraries(structlab_recorder PUBLIC structlab_debuginfo structlab_ptx fmt::fmt)
target_compile_options(structlab_recorder PRIVATE -fno-omit-frame-pointer -fno-semantic-interposition)

# The hooks that go into each executable. Every instruction of theirs is paid for at each of the host's accesses.
add_library(structlab_hooks STATIC recorder/linked/permitted_hooks.cpp)
target_link_libraries(structlab_hooks PRIVATE structlab_options)
target_compile_options(structlab_hooks PRIVATE -O2 -g0 -fno-plt -fvisibility=hidden -fomit-frame-pointer -fno-stack-protector
    -fcf-protection=none -fno-sanitize=all -fno-tree-vectorize -falign-functions=64)
set_target_properties(structlab_hooks PROPERTIES OUTPUT_NAME structlab-hooks
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/structlab/virtual")

include("${PROJECT_SOURCE_DIR}/cmake/RuntimeTables.cmake")

# A stand-in for the CUDA runtime. Programs find one or the other by their library path.
function(structlab_runtime name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(structlab_${name} SHARED ${sources} "${runtime_tables}/error_words.inc")
    target_include_directories(structlab_${name} PRIVATE "${runtime_tables}")
    target_link_libraries(structlab_${name} PRIVATE structlab_recorder CUDA::toolkit ${ARGN})
    add_dependencies(structlab_${name} structlab_hooks)
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/recorder/exports.map")
    target_link_options(structlab_${name} PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,defs LINKER:-z,now)
    set_target_properties(structlab_${name} PROPERTIES OUTPUT_NAME structlab-runtime LINK_DEPENDS "${exports}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/structlab/${name}")
endfunction()

structlab_runtime(virtual runtime structlab_device)
structlab_runtime(gpu gpu ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS replay/*.cpp)
add_executable(structlab-replay ${sources})
target_link_libraries(structlab-replay PRIVATE structlab_base structlab_debuginfo structlab_device)
structlab_in_batches(structlab-replay)

file(GLOB sources CONFIGURE_DEPENDS sandbox/*.cpp)
add_executable(structlab-sandbox ${sources})
target_link_libraries(structlab-sandbox PRIVATE structlab_options Seccomp::seccomp)

structlab_library(toolchain toolchain structlab_base structlab_debuginfo structlab_ptx fmt::fmt ${CMAKE_DL_LIBS})

# Tells toolchain/installation.cpp where something was found.
function(structlab_found name path)
    if(STRUCTLAB_RELOCATABLE)
        cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    endif()
    set_property(SOURCE toolchain/installation.cpp APPEND PROPERTY COMPILE_DEFINITIONS STRUCTLAB_BUILT_${name}="${path}")
endfunction()

find_program(STRUCTLAB_BUBBLEWRAP bwrap)
if(NOT STRUCTLAB_BUBBLEWRAP)
    set(STRUCTLAB_BUBBLEWRAP /usr/bin/bwrap)
endif()
find_path(STRUCTLAB_CATCH2_HEADERS catch2/catch_test_macros.hpp HINTS "${Catch2_DIR}/../../../include" REQUIRED)
structlab_found(NVCC "${CUDAToolkit_NVCC_EXECUTABLE}")
structlab_found(HOST_COMPILER "${CMAKE_CXX_COMPILER}")
structlab_found(CUDART "${CUDA_cudart_LIBRARY}")
structlab_found(BUBBLEWRAP "${STRUCTLAB_BUBBLEWRAP}")
structlab_found(HEADERS "${STRUCTLAB_CATCH2_HEADERS}")
structlab_found(COURSE "${PROJECT_SOURCE_DIR}")

structlab_library(building building structlab_toolchain)
add_executable(structlab-compiler compiler/main.cpp)
target_link_libraries(structlab-compiler PRIVATE structlab_building)

# It is loaded into the system's own programs, so it must not bring our C++ library with it.
add_library(structlab_redirect MODULE redirect/redirect.cpp)
target_link_libraries(structlab_redirect PRIVATE structlab_options ${CMAKE_DL_LIBS})
target_compile_options(structlab_redirect PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_options(structlab_redirect PRIVATE -nostdlib++ -static-libgcc LINKER:-z,defs)
set_target_properties(structlab_redirect PROPERTIES OUTPUT_NAME structlab-redirect
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/structlab")

structlab_library(analysis analysis structlab_base structlab_trace fmt::fmt)
structlab_library(course course structlab_analysis structlab_toolchain tomlplusplus::tomlplusplus)
structlab_library(fixing fixing structlab_analysis structlab_toolchain)

structlab_library(grading grading structlab_course LibArchive::LibArchive ${SQLite3_LIBRARIES})
# The name of the imported target differs among the versions of CMake that we support.
target_include_directories(structlab_grading SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})

# The judge loads one library of criteria, which may use anything in these two libraries of ours.
file(GLOB sources CONFIGURE_DEPENDS judge/*.cpp)
add_executable(structlab-judge ${sources})
target_link_libraries(structlab-judge PRIVATE structlab_course Catch2::Catch2)
structlab_in_batches(structlab-judge)
set_target_properties(structlab-judge PROPERTIES ENABLE_EXPORTS ON
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,structlab_analysis,structlab_trace")

# Criteria are small and their headers are not, so they are compiled as one file.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/exercises/*/criteria.cpp")
add_library(structlab_criteria MODULE ${sources})
target_link_libraries(structlab_criteria PRIVATE structlab_options fmt::fmt Catch2::Catch2)
target_compile_options(structlab_criteria PRIVATE -O0)
set_target_properties(structlab_criteria PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 PREFIX "" OUTPUT_NAME criteria
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/structlab")

foreach(name IN ITEMS base ptx device trace debuginfo recorder virtual gpu toolchain building analysis course fixing grading)
    structlab_in_batches(structlab_${name})
endforeach()
# These mostly wait for other programs, and optimising them further would only lengthen the build.
foreach(name IN ITEMS _base _gpu _toolchain _building _course _fixing _grading -judge)
    target_compile_options(structlab${name} PRIVATE -O1)
endforeach()
# The instructions' files share many short names. The others define the allocator, or weak twins of their neighbours' functions.
file(GLOB alone device/ops_*.cpp)
set_source_files_properties(${alone} recorder/heap.cpp recorder/side_heap.cpp runtime/unsupported.cpp gpu/forward.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
