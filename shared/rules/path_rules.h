#pragma once

#include "rules/catalog.h"
#include "rules/footprint.h"

namespace aftertrace::rules {

/// Applies the rules about places to one touch. Returns whether it reads something sensitive.
bool judge_path(const Touch& touch, const Places& places, const Table& table, Findings& findings);

}  // namespace aftertrace::rules
