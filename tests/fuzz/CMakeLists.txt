# One libFuzzer program for each *_fuzz.cpp. They link only in the sanitize preset; other builds list them for the lint.
if(AFTERTRACE_SANITIZE)
    target_compile_options(aftertrace_shared PRIVATE -fsanitize=fuzzer-no-link)
endif()

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL "${source}")
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzz")
    target_link_libraries(${name} PRIVATE aftertrace_test_support)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
