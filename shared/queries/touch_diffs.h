#pragma once

#include <span>

#include "analysis/touches.h"
#include "base/parallel.h"
#include "library/snapshot.h"

namespace aftertrace::queries {

/// Gives each of a session's changes the part of its call's diff that is about that file.
Status attach_diffs(const store::Store& store, const analysis::AnalyzedSession& analyzed,
                    std::span<analysis::FileTouch> touches);

/// Gives diffs to the first `count` changes of a file's history, whichever sessions they are in. One that cannot be
/// read is left without.
void attach_first_diffs(const library::Snapshot& snapshot, std::span<analysis::FileTouch> touches, std::size_t count,
                        const Progress& progress);

}  // namespace aftertrace::queries
