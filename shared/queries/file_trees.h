#pragma once

#include <span>

#include "analysis/file_tree.h"

namespace aftertrace::queries {

/// Touches rolled up by folder.
struct FileTrees {
    analysis::FileTree inside;  ///< each session's own project
    analysis::FileTree outside;
    std::string home;
};

/// Of sessions that are in memory. It reads nothing, so it suits a live session.
FileTrees file_trees(std::span<const analysis::AnalyzedPtr> sessions, const analysis::Scope& scope,
                     analysis::Noise noise);

}  // namespace aftertrace::queries
