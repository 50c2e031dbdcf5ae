file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.toml *.ndjson *.jsonl)
list(JOIN embedded "|" names)
add_custom_command(
    OUTPUT embedded.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DFILES=${names}" -DOUTPUT=embedded.cpp
            -P "${PROJECT_SOURCE_DIR}/packaging/cmake/Embed.cmake"
    DEPENDS ${embedded} "${PROJECT_SOURCE_DIR}/packaging/cmake/Embed.cmake"
    VERBATIM)

file(GLOB_RECURSE shared_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shared/*")
add_custom_command(
    OUTPUT digest.cpp
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}" -DOUTPUT=digest.cpp
            -P "${PROJECT_SOURCE_DIR}/packaging/cmake/SourceDigest.cmake"
    DEPENDS ${shared_sources} ${embedded}
    VERBATIM)

add_library(aftertrace_resources STATIC embedded.cpp digest.cpp)
