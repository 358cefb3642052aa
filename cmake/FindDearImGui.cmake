# Defines DearImGui::imgui. The library's own CMake package insists on the Vulkan and SDL headers, for back ends that
# the viewer does not use.
find_path(DearImGui_INCLUDE_DIR imgui_impl_glfw.h)
find_library(DearImGui_LIBRARY imgui)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DearImGui REQUIRED_VARS DearImGui_LIBRARY DearImGui_INCLUDE_DIR)

add_library(DearImGui::imgui INTERFACE IMPORTED)
target_include_directories(DearImGui::imgui INTERFACE "${DearImGui_INCLUDE_DIR}")
target_link_libraries(DearImGui::imgui INTERFACE "${DearImGui_LIBRARY}")
