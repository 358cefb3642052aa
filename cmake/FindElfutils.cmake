# elfutils ships no CMake package. Defines Elfutils::dw, which brings libelf with it.
find_path(Elfutils_INCLUDE_DIR elfutils/libdw.h)
find_library(Elfutils_DW_LIBRARY dw)
find_library(Elfutils_ELF_LIBRARY elf)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Elfutils REQUIRED_VARS Elfutils_DW_LIBRARY Elfutils_ELF_LIBRARY Elfutils_INCLUDE_DIR)

add_library(Elfutils::dw INTERFACE IMPORTED)
target_include_directories(Elfutils::dw INTERFACE "${Elfutils_INCLUDE_DIR}")
target_link_libraries(Elfutils::dw INTERFACE "${Elfutils_DW_LIBRARY}" "${Elfutils_ELF_LIBRARY}")
