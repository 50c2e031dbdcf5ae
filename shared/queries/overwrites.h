#pragma once

#include <string>
#include <vector>

#include "queries/questions.h"

namespace aftertrace::queries {

struct Overwrite {
    std::string path;         ///< absolute, with links resolved
    analysis::Origin origin;  ///< the call that did it
};

/// Where other sessions wrote over this one's changes without having read them: their clobbered-edit findings.
std::vector<Overwrite> overwrites_of(const library::Snapshot& snapshot, const session::Session& session,
                                     const Progress& progress = {});

}  // namespace aftertrace::queries
