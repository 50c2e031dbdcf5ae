# The licence texts of the libraries inside our binaries, taken from the very packages that were linked.

set(linked_packages libc6-dev libexpected-dev libfmt-dev libre2-dev libseccomp-dev
    libsodium-dev libstdc++6 libtomlplusplus-dev libzstd-dev)
set(notices "${CMAKE_CURRENT_BINARY_DIR}/notices")
file(MAKE_DIRECTORY "${notices}")

find_program(DPKG_QUERY dpkg-query)
if(DPKG_QUERY)
    execute_process(COMMAND "${DPKG_QUERY}" --show ${linked_packages} OUTPUT_FILE "${notices}/versions.txt" ERROR_QUIET)
    list(TRANSFORM linked_packages REPLACE ".+" "/usr/share/doc/\\0/copyright" OUTPUT_VARIABLE texts)
    foreach(text IN LISTS texts ITEMS /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-2.1)
        string(REGEX REPLACE "^.*/(doc|common-licenses)/([^/]+).*" "\\2" name "${text}")
        if(EXISTS "${text}")
            configure_file("${text}" "${notices}/${name}.txt" COPYONLY)
        endif()
    endforeach()
endif()

function(aftertrace_install_notices component destination)
    install(FILES "${PROJECT_SOURCE_DIR}/packaging/NOTICES.md" DESTINATION "${destination}" COMPONENT ${component})
    install(DIRECTORY "${notices}" DESTINATION "${destination}" COMPONENT ${component})
endfunction()
