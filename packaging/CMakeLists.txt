# What `cmake --install` and the packages hold. There are two components, so that a server needs no Qt.

set(AFTERTRACE_MAINTAINER "The aftertrace authors <maintainers@aftertrace.example>" CACHE STRING
    "The maintainer that the packages name")
set(release_day "2026-12-31")
set(release_time "Thu, 31 Dec 2026 00:00:00 +0000")
set(data "${CMAKE_INSTALL_DATADIR}")
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME capture)

include(Notices)
add_subdirectory(manual)

# Debian's policy wants man pages and changelogs compressed, and -n keeps the time out of them.
function(aftertrace_install_compressed component destination)
    foreach(file IN LISTS ARGN)
        get_filename_component(name "${file}" NAME)
        set(packed "${CMAKE_CURRENT_BINARY_DIR}/${component}/${name}.gz")
        file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${component}")
        execute_process(COMMAND gzip -9nc "${file}" OUTPUT_FILE "${packed}" COMMAND_ERROR_IS_FATAL ANY)
        install(FILES "${packed}" DESTINATION "${destination}" COMPONENT ${component})
    endforeach()
endfunction()

function(aftertrace_install_papers component package page)
    configure_file("man/${page}.in" "${page}" @ONLY)
    string(REGEX MATCH "[0-9]$" section "${page}")
    aftertrace_install_compressed(${component} "${CMAKE_INSTALL_MANDIR}/man${section}" "${CMAKE_CURRENT_BINARY_DIR}/${page}")
    aftertrace_install_compressed(${component} "${data}/doc/${package}" "${CMAKE_CURRENT_BINARY_DIR}/changelog")
    install(FILES ../LICENSE DESTINATION "${data}/doc/${package}" RENAME copyright COMPONENT ${component})
    aftertrace_install_notices(${component} "${data}/doc/${package}")
endfunction()

configure_file(debian/changelog.in changelog @ONLY)

install(TARGETS aftertrace aftertrace-signer)
if(TARGET aftertrace-recorder)
    # Not CMAKE_INSTALL_LIBEXECDIR: `aftertrace run` looks in this one place, relative to itself.
    install(TARGETS aftertrace-recorder DESTINATION "${CMAKE_INSTALL_BINDIR}/../libexec/aftertrace")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    install(FILES systemd/aftertrace.sysusers DESTINATION lib/sysusers.d RENAME aftertrace.conf)
    # The unit names the signer by its full path, and --prefix can change that until the moment of installing.
    string(CONFIGURE [=[
        cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
        cmake_path(APPEND prefix [[@CMAKE_INSTALL_BINDIR@]] aftertrace-signer OUTPUT_VARIABLE signer)
        file(READ [[@CMAKE_CURRENT_SOURCE_DIR@/systemd/aftertrace-signer.service]] unit)
        string(REPLACE "=/usr/bin/aftertrace-signer" "=\"${signer}\"" unit "${unit}")
        file(INSTALL [[@CMAKE_CURRENT_SOURCE_DIR@/systemd/aftertrace-signer.service]]
             DESTINATION "${prefix}/lib/systemd/system")
        file(WRITE "$ENV{DESTDIR}${prefix}/lib/systemd/system/aftertrace-signer.service" "${unit}")
    ]=] install_unit @ONLY)
    install(CODE "${install_unit}")
endif()
install(DIRECTORY plugin DESTINATION "${data}/aftertrace")
install(FILES ../README.md ../CHANGELOG.md DESTINATION "${data}/doc/aftertrace")
install(DIRECTORY ../docs DESTINATION "${data}/doc/aftertrace")
install(FILES ../resources/prices.toml DESTINATION "${data}/doc/aftertrace/resources")
install(FILES debian/lintian-overrides DESTINATION "${data}/lintian/overrides" RENAME aftertrace)
aftertrace_install_papers(capture aftertrace aftertrace-signer.8)

if(TARGET aftertrace-viewer)
    set(icons "${PROJECT_SOURCE_DIR}/resources/icons")
    configure_file(desktop/metainfo.xml.in example.aftertrace.viewer.metainfo.xml @ONLY)
    install(TARGETS aftertrace-viewer COMPONENT viewer)
    install(FILES desktop/aftertrace.desktop DESTINATION "${data}/applications" COMPONENT viewer)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/example.aftertrace.viewer.metainfo.xml" DESTINATION "${data}/metainfo"
            COMPONENT viewer)
    install(FILES "${icons}/aftertrace.svg" DESTINATION "${data}/icons/hicolor/scalable/apps" COMPONENT viewer)
    install(FILES "${icons}/aftertrace.png" DESTINATION "${data}/icons/hicolor/256x256/apps" COMPONENT viewer)
    aftertrace_install_papers(viewer aftertrace-viewer aftertrace-viewer.1)
endif()

include(Packages)
