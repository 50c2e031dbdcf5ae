#pragma once

#include <string>

namespace aftertrace::hook {

/// From here on a crash or an uncaught exception exits 0, and leaves no core file with the payload in it.
void exit_quietly_on_faults();

/// What to print on such an exit: the guard's denial, while a call is still to be judged.
void set_crash_output(std::string words);

}  // namespace aftertrace::hook
