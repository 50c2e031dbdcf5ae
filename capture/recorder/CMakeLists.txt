if(NOT AFTERTRACE_RECORDER)
    return()
endif()

add_executable(aftertrace-recorder)
aftertrace_units(aftertrace-recorder .)
target_include_directories(aftertrace-recorder PRIVATE ..)
target_link_libraries(aftertrace-recorder PRIVATE aftertrace_report deps::seccomp)
if(AFTERTRACE_STATIC)
    # The C library stays dynamic, because the proxy resolves names as the system is set up to.
    target_link_options(aftertrace-recorder PRIVATE -static-libstdc++ -static-libgcc)
endif()
