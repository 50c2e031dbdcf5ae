#pragma once

#include "queries/questions.h"

namespace aftertrace::queries {

struct FileOptions {
    bool changes_only = false;
    Diffs diffs = Diffs::Without;
    analysis::Noise noise = analysis::Noise::Fold;  ///< for one session's files; asking for a path always finds it
};

/// All that one session touched itself.
Result<analysis::FileHistory> session_files(const library::Snapshot& snapshot,
                                            const analysis::AnalyzedSession& analyzed, const FileOptions& options = {});

/// The history of a path as a person typed it. If no record has it, where its symlinks lead is tried.
Answer<analysis::FileHistory> typed_path_history(const library::Snapshot& snapshot,
                                                 const analysis::PathPattern& pattern, const Selection& selection,
                                                 const FileOptions& options = {});

}  // namespace aftertrace::queries
