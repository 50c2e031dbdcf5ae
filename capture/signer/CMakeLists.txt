file(GLOB sources CONFIGURE_DEPENDS *.cpp)
aftertrace_capture_executable(aftertrace-signer SOURCES ${sources} LINK aftertrace_shared)
aftertrace_unity(aftertrace-signer)
target_include_directories(aftertrace-signer PRIVATE ..)
