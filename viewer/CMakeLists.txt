structlab_library(layout layout structlab_analysis)

# The exported page's template goes into the program as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS export/page.html)
file(READ export/page.html page)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
structlab_library(export export structlab_layout structlab_course)
target_sources(structlab_export PRIVATE runs.cpp insides.cpp draft.cpp own_editor.cpp)
target_include_directories(structlab_export PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
structlab_in_batches(structlab_layout)
structlab_in_batches(structlab_export)

if(NOT STRUCTLAB_GUI)
    add_library(structlab_viewer STATIC no_window.cpp)
    target_link_libraries(structlab_viewer PUBLIC structlab_export)
    return()
endif()

find_package(DearImGui REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glad REQUIRED)
find_package(PNG REQUIRED)
find_path(STRUCTLAB_FONT_FOLDER SourceCodePro-Regular.ttf PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES fonts REQUIRED
    DOC "The folder with Source Code Pro and Ubuntu")

structlab_library(viewer panels structlab_export structlab_fixing)
target_sources(structlab_viewer PRIVATE state.cpp inside_state.cpp editing.cpp main_loop.cpp)
structlab_in_batches(structlab_viewer)
target_link_libraries(structlab_viewer PRIVATE DearImGui::imgui glfw glad::glad PNG::PNG)
target_compile_definitions(structlab_viewer PUBLIC STRUCTLAB_FONT_FOLDER="${STRUCTLAB_FONT_FOLDER}")

if(STRUCTLAB_TESTS)
    add_executable(structlab-frames "${PROJECT_SOURCE_DIR}/bench/frames.cpp")
    target_link_libraries(structlab-frames PRIVATE structlab_viewer DearImGui::imgui)
endif()
