if(NOT AFTERTRACE_RECORDER)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(aftertrace-recorder ${sources})
aftertrace_unity(aftertrace-recorder)
target_include_directories(aftertrace-recorder PRIVATE ..)
target_link_libraries(aftertrace-recorder PRIVATE aftertrace_shared deps::seccomp)
if(AFTERTRACE_STATIC)
    # The C library stays dynamic, because the proxy resolves names as the system is set up to.
    target_link_options(aftertrace-recorder PRIVATE -static-libstdc++ -static-libgcc)
endif()
