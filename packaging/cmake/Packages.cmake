# `cpack` makes a .deb for each component, and a tarball of the capture component.

set(CPACK_GENERATOR TGZ)
if(DPKG_QUERY)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageKinds.cmake")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
string(TOLOWER "aftertrace-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "${AFTERTRACE_MAINTAINER}")
set(CPACK_PACKAGE_VENDOR "The aftertrace authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "local-only flight recorder for coding agents")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
# Whatever the packager's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)

# Named outright, or CPack would ignore a lone component's settings.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SOURCE aftertrace)

set(CPACK_DEBIAN_CAPTURE_PACKAGE_NAME aftertrace)
set(CPACK_DEBIAN_CAPTURE_PACKAGE_SUGGESTS aftertrace-viewer)
set(CPACK_DEBIAN_CAPTURE_DESCRIPTION
    "Records each prompt and tool call of Claude Code, Codex CLI and Gemini CLI,
with secrets redacted, in a signed log on this machine. It reviews what an
agent did, finds who touched a file, and undoes changes.

This package has the hook, the command line, the process recorder and the
signer. It needs no Qt.")

set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME aftertrace-viewer)
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "aftertrace (= ${PROJECT_VERSION}), qt6-qpa-plugins")
set(CPACK_DEBIAN_VIEWER_DESCRIPTION
    "Shows recorded sessions live, as a story and a timeline, with the changes,
the secrets seen, the cost and the risks.

This package has the desktop viewer.")

include(CPack)
