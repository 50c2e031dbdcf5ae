# One tool for each .cpp file, built only by the target `benchmarks`.
add_custom_target(benchmarks)
add_dependencies(benchmarks aftertrace)

file(GLOB tools CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS tools)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(${name} PRIVATE aftertrace_test_support)
    add_dependencies(benchmarks ${name})
endforeach()

aftertrace_capture_executable(aftertrace-mapped SOURCES ../../capture/main.cpp LINK aftertrace_cli)
set_target_properties(aftertrace-mapped PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(aftertrace-mapped PRIVATE "LINKER:-Map,${CMAKE_CURRENT_BINARY_DIR}/link.map")
add_custom_target(update-hook-order
                  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/hook_order.py" "$<TARGET_FILE:aftertrace-mapped>" link.map
                          "${PROJECT_SOURCE_DIR}/capture/hook/order.ld"
                  DEPENDS aftertrace-mapped VERBATIM)
