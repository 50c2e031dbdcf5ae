#pragma once

#include "base/clock.h"

namespace aftertrace {

/// Makes now() in this process read `moment`, and run on from there. It is how the example is recorded as an afternoon.
/// Nothing outside the process can ask for this, and it must come before any thread starts.
void shift_clock_to(Millis moment);

}  // namespace aftertrace
