aftertrace_library(aftertrace_shared FOLDERS .
                   LINK aftertrace_resources Boost::headers deps::dtl deps::expected deps::fmt deps::re2 deps::sodium
                        deps::toml Threads::Threads)
target_include_directories(aftertrace_shared PUBLIC .)
