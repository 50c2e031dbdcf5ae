# The third-party libraries, each as an imported target.

find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

# A library that the capture binaries link statically in Linux release builds.
function(aftertrace_find_library target name header)
    set(names ${name})
    if(AFTERTRACE_STATIC)
        set(names lib${name}.a)
    endif()
    find_library(${name}_${AFTERTRACE_STATIC}_LIBRARY NAMES ${names} REQUIRED)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    add_library(${target} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${${name}_${AFTERTRACE_STATIC}_LIBRARY}"
                                               INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

# Found by header, because Debian's CMake and pkg-config files select shared libraries.
function(aftertrace_find_headers target header)
    string(MAKE_C_IDENTIFIER "${header}" variable)
    find_path(${variable}_DIR ${header} REQUIRED)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE "${${variable}_DIR}")
endfunction()

aftertrace_find_library(deps::re2 re2 re2/re2.h)
aftertrace_find_library(deps::sodium sodium sodium.h)
aftertrace_find_library(deps::zstd zstd zstd.h)
aftertrace_find_headers(deps::expected tl/expected.hpp)
aftertrace_find_headers(deps::fmt fmt/core.h)
aftertrace_find_headers(deps::toml toml++/toml.h)
if(AFTERTRACE_RECORDER)
    aftertrace_find_library(deps::seccomp seccomp seccomp.h)
endif()

if(AFTERTRACE_VIEWER)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets)
endif()
if(AFTERTRACE_TESTS)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Test)
endif()
