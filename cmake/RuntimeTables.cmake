# Two tables that come from the installed CUDA runtime, so that they match it and are not copied into this project.
set(runtime_tables "${PROJECT_BINARY_DIR}/runtime_tables")

execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${CUDA_cudart_LIBRARY}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]+" symbols "${symbols}")
list(TRANSFORM symbols REPLACE " T (.+)" "STRUCTLAB_RUNTIME_FUNCTION(\\1)")
list(JOIN symbols "\n" symbols)
file(CONFIGURE OUTPUT "${runtime_tables}/runtime_functions.inc" CONTENT "${symbols}\n")

add_executable(list_error_words "${PROJECT_SOURCE_DIR}/cmake/list_error_words.cpp")
target_link_libraries(list_error_words PRIVATE structlab_options CUDA::cudart)
add_custom_command(OUTPUT "${runtime_tables}/error_words.inc" COMMAND list_error_words "${runtime_tables}/error_words.inc" DEPENDS list_error_words)
