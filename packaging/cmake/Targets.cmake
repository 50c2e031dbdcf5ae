# The shapes of target that the project repeats.

# Adds every .cpp file under some folders. Each further argument names folders that are compiled as one unit, since our
# files are small, and most of their cost is in the headers and templates that they share.
function(aftertrace_units target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${AFTERTRACE_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(unit IN LISTS ARGN)
        string(REPLACE " " "/*.cpp;" patterns "${unit}/*.cpp")
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
        string(MAKE_C_IDENTIFIER "${unit}" group)
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP "${group}")
        target_sources(${target} PRIVATE ${sources})
    endforeach()
endfunction()

function(aftertrace_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "UNITS;LINK")
    add_library(${name} STATIC)
    aftertrace_units(${name} ${arg_UNITS})
    target_link_libraries(${name} PUBLIC ${arg_LINK})
endfunction()

# For code that does little work for each record. It compiles in two thirds of the time.
function(aftertrace_optimise_less target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# A Qt-free executable. Loading libstdc++ and RE2 takes longer than the hook's whole job, so release builds are static.
function(aftertrace_capture_executable name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    if(AFTERTRACE_STATIC)
        target_compile_options(${name} PRIVATE -fPIE)
        # Packed relocations are a fiftieth of the size, and every start reads them all.
        target_link_options(${name} PRIVATE -static-pie LINKER:-z,pack-relative-relocs)
    endif()
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(aftertrace_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()
