# Language level, warnings and link mode for every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base folder, two checkouts share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
                    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers
                    -fstack-protector-strong -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 raises this inside std::string for correct code.
    add_compile_options(-Wno-restrict)
endif()
if(AFTERTRACE_WERROR)
    add_compile_options(-Werror)
endif()

if(AFTERTRACE_SANITIZE)
    add_compile_options(-fsanitize=${AFTERTRACE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${AFTERTRACE_SANITIZE})
    add_compile_definitions(AFTERTRACE_SANITIZED _GLIBCXX_ASSERTIONS)
endif()

set(AFTERTRACE_STATIC OFF)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_link_options(LINKER:--gc-sections LINKER:-z,relro LINKER:-z,now)
    if(NOT AFTERTRACE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
        set(AFTERTRACE_STATIC ON)
    endif()
endif()
