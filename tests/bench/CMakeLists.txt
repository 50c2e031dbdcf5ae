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
