aftertrace_library(aftertrace_test_support UNITS support LINK aftertrace_report)
target_include_directories(aftertrace_test_support PUBLIC .)

# One Qt Test executable for each *_test.cpp in a folder.
function(aftertrace_qt_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*_test.cpp")
    foreach(source IN LISTS sources)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
        # Optimising test bodies doubles their build time and gains nothing.
        target_compile_options(${name} PRIVATE -O0)
        target_link_libraries(${name} PRIVATE aftertrace_test_support Qt6::Test ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        # Under the sanitizers, a property test can outlast Qt Test's usual five minutes.
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
                             "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=1200000;AFTERTRACE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    endforeach()
endfunction()

aftertrace_qt_tests(unit)

aftertrace_add_subdirectories()
