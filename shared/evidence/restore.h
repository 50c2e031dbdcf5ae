#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/result.h"

namespace aftertrace::evidence {

struct Restored {
    std::string session;
    std::uint64_t records = 0;
    std::string set_aside;  ///< where the log that was there has gone, if there was one
};

/// Puts the signer's copy in the place of each log that is missing or differs from it. With an `id`, which may be a
/// unique prefix, it does so for that session alone, even if it was pruned.
Result<std::vector<Restored>> restore(const Locations& locations, const std::string& id);

}  // namespace aftertrace::evidence
