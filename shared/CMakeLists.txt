aftertrace_library(aftertrace_shared FOLDERS .
                   LINK aftertrace_resources Boost::headers deps::dtl deps::expected deps::fmt deps::re2 deps::sodium
                        deps::toml Threads::Threads)
target_include_directories(aftertrace_shared PUBLIC .)
# Each of these compiles a library's implementation, whose macros must reach no other file.
set_source_files_properties(base/fmt_library.cpp config/toml.cpp json/parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
