#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hook/event.h"

namespace aftertrace::hook {

/// Decides a call that is about to run, waiting for a person if a rule holds it. Returns the denial to print, if any.
std::optional<std::string> guard(Event& event);

/// The line that makes the client refuse a call which the guard could not judge. `cause` must hold no secret.
std::string denial(const clients::Client& client, std::string_view cause);

}  // namespace aftertrace::hook
