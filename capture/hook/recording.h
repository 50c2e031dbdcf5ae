#pragma once

#include "hook/event.h"
#include "hook/input.h"

namespace aftertrace::hook {

/// Appends what arrived, whatever it is, and fills in the rest of `event`. With `for_guard` the payload of a call that
/// is about to run is kept whole.
void record_input(const Input& input, bool for_guard, Event& event);

}  // namespace aftertrace::hook
