if(AFTERTRACE_VIEWER)
    add_library(aftertrace_viewer_driver STATIC driver.cpp)
    target_include_directories(aftertrace_viewer_driver PUBLIC .)
    target_compile_options(aftertrace_viewer_driver PRIVATE -O0)
    target_link_libraries(aftertrace_viewer_driver PUBLIC aftertrace_viewer_core Qt6::Test)
    if(AFTERTRACE_RECORDER)
        target_compile_definitions(aftertrace_viewer_driver PUBLIC AFTERTRACE_HAS_RECORDER)
    endif()
    aftertrace_qt_tests("${CMAKE_CURRENT_SOURCE_DIR}" aftertrace_viewer_driver)

    # The half of tests/bench/viewer_bench.py that runs inside the window.
    add_executable(viewer_probe viewer_probe.cpp)
    target_link_libraries(viewer_probe PRIVATE aftertrace_viewer_driver)
endif()
