#pragma once

#include "base/clock.h"
#include "config/node.h"

namespace aftertrace::config {

inline constexpr Millis kMaxHold = kDay;

/// [guard] hold_seconds, from the root of config.toml.
Result<Millis> hold_time(const Node& root);

/// The longest that the guard works beyond hold_time(). The hook's timeout must exceed the sum.
inline constexpr Millis kGuardMargin = 25 * kSecond;

}  // namespace aftertrace::config
