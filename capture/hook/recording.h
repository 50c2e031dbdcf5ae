#pragma once

#include "hook/event.h"
#include "hook/input.h"

namespace aftertrace::hook {

/// Appends what arrived, whatever it is.
Event record_input(const Invocation& invocation, const Input& input);

}  // namespace aftertrace::hook
