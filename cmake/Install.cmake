# `cmake --install`: a tree that needs neither the checkout nor the build folder, is never written to, and can be moved.
install(TARGETS structlab structlab-judge structlab-replay structlab-sandbox structlab-compiler DESTINATION bin)
install(TARGETS structlab_criteria structlab_redirect DESTINATION lib/structlab)
install(TARGETS structlab_virtual structlab_hooks DESTINATION lib/structlab/virtual)
install(TARGETS structlab_gpu DESTINATION lib/structlab/gpu)
install(DIRECTORY lessons exercises solutions templates docs DESTINATION share/structlab PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY engine/compatibility DESTINATION share/structlab/engine)
install(FILES README.md environment.yml DESTINATION share/structlab)
install(DIRECTORY packaging/platforms DESTINATION share/structlab/packaging USE_SOURCE_PERMISSIONS)
# What an instructor's own criteria may include.
install(DIRECTORY engine/analysis engine/base engine/judge engine/trace DESTINATION include/structlab FILES_MATCHING PATTERN "*.h")

# Otherwise CMake keeps room for the installed path with an empty entry, which makes the loader search the working folder.
foreach(target structlab structlab-judge structlab-replay structlab-sandbox structlab-compiler structlab_criteria structlab_redirect
        structlab_virtual structlab_gpu)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${CMAKE_BUILD_RPATH})
endforeach()
