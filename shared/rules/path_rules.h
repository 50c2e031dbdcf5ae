#pragma once

#include "effects/footprint.h"
#include "rules/catalog.h"

namespace aftertrace::rules {

/// Applies the rules about places to one touch. Returns whether it reads something sensitive.
bool judge_path(const effects::Touch& touch, const effects::Roots& roots, const Table& table, Findings& findings);

}  // namespace aftertrace::rules
