file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(structlab ${sources})
structlab_in_batches(structlab)
target_link_libraries(structlab PRIVATE structlab_viewer structlab_web structlab_building structlab_fixing structlab_grading CLI11::CLI11)
target_compile_options(structlab PRIVATE -O1)
target_compile_definitions(structlab PRIVATE STRUCTLAB_VERSION="${PROJECT_VERSION}")
add_dependencies(structlab structlab_virtual structlab_gpu structlab-judge structlab_criteria structlab-sandbox
    structlab-compiler structlab-replay structlab_redirect)
