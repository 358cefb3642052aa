# cmake -DROOT=FOLDER -P Layers.cmake: fails if a file includes a header of a part that its own part may not use.
# Each row is a part, by its folder, and then all the parts that it may include from.
cmake_minimum_required(VERSION 3.25)
set(layers
    "engine/base"
    "engine/ptx"
    "engine/trace"
    "engine/sandbox"
    "engine/compatibility"
    "engine/device: ptx trace"
    "engine/debuginfo: trace"
    "engine/recorder: debuginfo ptx trace"
    "engine/replay: base debuginfo device ptx trace"
    "engine/runtime: compatibility debuginfo device ptx recorder replay trace"
    "engine/gpu: compatibility debuginfo ptx recorder trace"
    "engine/toolchain: base compatibility debuginfo ptx trace"
    "engine/redirect"
    "engine/building: base redirect toolchain trace"
    "engine/compiler: building redirect"
    "engine/analysis: base trace"
    "engine/course: analysis base toolchain trace"
    "engine/fixing: analysis base course toolchain trace"
    "engine/judge: analysis base course toolchain trace"
    "engine/grading: analysis base course toolchain trace"
    "viewer/layout: analysis base trace"
    "viewer/export: analysis base course toolchain trace viewer viewer/layout"
    "viewer/web: analysis base course toolchain trace viewer viewer/export viewer/layout"
    "viewer/panels: analysis base course trace viewer viewer/layout"
    "viewer: analysis base course fixing toolchain trace viewer/export viewer/layout viewer/panels"
    "cli: analysis base building course fixing grading toolchain trace viewer viewer/export viewer/layout viewer/web")

foreach(layer IN LISTS layers)
    string(REGEX MATCHALL "[^: ]+" allowed "${layer}")
    list(POP_FRONT allowed folder)
    string(REGEX REPLACE "^engine/" "" own "${folder}")
    set("allowed_in_${own}" ${own} ${allowed})
endforeach()

# The part that a path lies in, by the path as an #include spells it.
function(part_of path result)
    string(REGEX MATCH "^(viewer/[^/]+/|[^/]+/)" part "${path}")
    string(REGEX REPLACE "/$" "" part "${part}")
    set(${result} "${part}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/engine/*" "${ROOT}/viewer/*" "${ROOT}/cli/*")
list(FILTER files INCLUDE REGEX "\\.(h|cpp)$")
foreach(file IN LISTS files)
    string(REGEX REPLACE "^engine/" "" path "${file}")
    part_of("${path}" own)
    file(STRINGS "${ROOT}/${file}" includes REGEX "^ *# *include *[\"<].*/")
    foreach(line IN LISTS includes)
        string(REGEX MATCH "([\"<])([^\">]+)" ignored "${line}")
        set(header "${CMAKE_MATCH_2}")
        set(opening "${CMAKE_MATCH_1}")
        part_of("${header}" used)
        if((opening STREQUAL "\"" OR DEFINED "allowed_in_${used}") AND NOT used IN_LIST "allowed_in_${own}")
            message(SEND_ERROR "${file} includes ${header}, but ${own} may not use ${used} (see cmake/Layers.cmake)")
        endif()
    endforeach()
endforeach()
