file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
# The recorder stands in for the allocator, so it cannot be linked whole.
add_executable(structlab-tests ${sources} ../engine/recorder/block_index.cpp)
target_link_libraries(structlab-tests PRIVATE structlab_fixing structlab_grading structlab_device structlab_export Catch2::Catch2WithMain)
target_compile_options(structlab-tests PRIVATE -O0)
structlab_in_batches(structlab-tests)
set_source_files_properties(../engine/recorder/block_index.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(structlab-tests structlab)

# Compiled here so that they keep building; tests/fuzz/run links them with libFuzzer.
add_library(structlab_fuzzers OBJECT fuzz/ptx.cpp fuzz/trace.cpp)
target_link_libraries(structlab_fuzzers PRIVATE structlab_analysis)

# The tests never touch the learner's workspace.
set(environment "STRUCTLAB_WORKSPACE=${CMAKE_CURRENT_BINARY_DIR}/workspace")
include(Catch)
catch_discover_tests(structlab-tests DISCOVERY_MODE PRE_TEST ADD_TAGS_AS_LABELS PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)

add_test(NAME "The launcher sets up, verifies and resumes" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/launcher_test.sh")
set_tests_properties("The launcher sets up, verifies and resumes" PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME "What is built runs on an older system" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/portability_test.sh"
    "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}" "${CMAKE_READELF}")
set_tests_properties("What is built runs on an older system" PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME "The build refuses an include against the layers"
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh" "${CMAKE_COMMAND}")
add_test(NAME "The course is sound" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/course_is_sound.sh" $<TARGET_FILE:structlab>)
set_tests_properties("The course is sound" PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1800 PROCESSORS 2 COST 1000)
add_test(NAME "Pages, the site and the server, driven in a browser" COMMAND sh -c
    "command -v python3 || { echo skipped: python3 is not installed; exit 77; }; exec python3 \"$0\" \"$1\""
    "${CMAKE_CURRENT_SOURCE_DIR}/page_test.py" $<TARGET_FILE:structlab>)
set_tests_properties("Pages, the site and the server, driven in a browser" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 COST 500)
if(STRUCTLAB_GUI)
    add_test(NAME "The window, driven under Xvfb" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh" $<TARGET_FILE:structlab>)
    set_tests_properties("The window, driven under Xvfb" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
