#pragma once

namespace aftertrace::viewer {

/// The whole program. Returns its exit status.
int launch(int argc, char** argv);

}  // namespace aftertrace::viewer
