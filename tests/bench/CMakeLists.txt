# One tool for each .cpp file.
file(GLOB tools CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS tools)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE aftertrace_test_support)
endforeach()
