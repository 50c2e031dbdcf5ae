aftertrace_capture_executable(aftertrace-signer LINK aftertrace_shared)
aftertrace_units(aftertrace-signer .)
aftertrace_optimise_less(aftertrace-signer)
target_include_directories(aftertrace-signer PRIVATE ..)
