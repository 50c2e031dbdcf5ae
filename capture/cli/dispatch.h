#pragma once

namespace aftertrace::cli {

/// Parses the command line, runs the command, and returns the exit status.
int dispatch(int argc, const char* const* argv);

}  // namespace aftertrace::cli
