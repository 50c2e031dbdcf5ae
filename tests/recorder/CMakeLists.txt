if(AFTERTRACE_RECORDER)
    add_executable(aftertrace-decoy decoy.cpp)
    set_target_properties(aftertrace-decoy PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endif()
