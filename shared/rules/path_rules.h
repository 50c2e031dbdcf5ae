#pragma once

#include "effects/footprint.h"
#include "rules/judging.h"

namespace aftertrace::rules {

/// Applies the rules about places to one touch. Returns whether it reads something sensitive.
bool judge_path(const effects::Touch& touch, Judging& judging);

}  // namespace aftertrace::rules
