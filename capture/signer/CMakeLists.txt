aftertrace_capture_executable(aftertrace-signer SOURCES archive.cpp main.cpp server.cpp service.cpp service_settings.cpp
                              LINK aftertrace_shared)
target_include_directories(aftertrace-signer PRIVATE ..)
