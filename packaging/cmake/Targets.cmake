# The shapes of target that the project repeats.

# Compiles each folder of a target as one unit. Our files are small, so nearly all of their cost is in the headers.
function(aftertrace_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${AFTERTRACE_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

# A static library of every .cpp file under the given folders.
function(aftertrace_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK")
    list(TRANSFORM arg_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${arg_LINK})
    aftertrace_unity(${name})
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
