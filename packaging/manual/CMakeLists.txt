# The man pages, the completions and docs/commands.md all come from the description behind --help.

add_executable(aftertrace-manual main.cpp completions.cpp pages.cpp)
target_link_libraries(aftertrace-manual PRIVATE aftertrace_cli)
set_target_properties(aftertrace-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(written "${CMAKE_CURRENT_BINARY_DIR}/written")
add_custom_command(
    OUTPUT "${written}/commands.md"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${written}"
    COMMAND aftertrace-manual "${written}" "${release_day}"
    COMMAND gzip -9nr "${written}/man1"
    DEPENDS aftertrace-manual
    VERBATIM)
add_custom_target(manual ALL DEPENDS "${written}/commands.md")
add_custom_target(update-commands-page
                  COMMAND "${CMAKE_COMMAND}" -E copy "${written}/commands.md" "${PROJECT_SOURCE_DIR}/docs/commands.md"
                  DEPENDS manual VERBATIM)

install(DIRECTORY "${written}/man1" DESTINATION "${CMAKE_INSTALL_MANDIR}")
install(FILES "${written}/aftertrace.bash" DESTINATION "${data}/bash-completion/completions" RENAME aftertrace)
install(FILES "${written}/aftertrace.fish" DESTINATION "${data}/fish/vendor_completions.d")
# Debian's zsh searches vendor-completions under /usr, and site-functions under any other prefix.
install(CODE "
    set(folder site-functions)
    if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
        set(folder vendor-completions)
    endif()
    cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${data}]] zsh \${folder} OUTPUT_VARIABLE folder)
    file(INSTALL [[${written}/_aftertrace]] DESTINATION \"\${folder}\" FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)")
