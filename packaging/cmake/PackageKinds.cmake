# Read by cpack once for each kind of package.

if(CPACK_GENERATOR STREQUAL "TGZ")
    # The list is: build folder, project, component, subfolder.
    list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" capture)
endif()
