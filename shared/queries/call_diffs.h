#pragma once

#include <string>
#include <vector>

#include "library/bodies.h"

namespace aftertrace::queries {

/// What history saw a call change, or else what its client reported. With `paths` it has at least those files, and
/// without them the first few hundred.
std::vector<call::FileDiff> diffs_of_call(const library::Bodies& bodies, const session::Call& call,
                                          const std::vector<std::string>& paths = {});

}  // namespace aftertrace::queries
