#pragma once

#include <span>

#include "analysis/touches.h"
#include "base/parallel.h"
#include "library/snapshot.h"

namespace aftertrace::queries {

/// Gives diffs to the first `count` changes of a file's history, whichever sessions they are in. One that cannot be
/// read is left without.
void attach_first_diffs(const library::Snapshot& snapshot, std::span<analysis::FileTouch> touches, std::size_t count,
                        const Progress& progress);

}  // namespace aftertrace::queries
