#pragma once

#include <string>

#include "rules/rule_set.h"

namespace aftertrace::rules {

/// The lines of rules.toml that come nearest to allowing only this finding. Each ends in a newline.
std::string exception_lines(const Finding& finding);

}  // namespace aftertrace::rules
