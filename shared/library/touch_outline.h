#pragma once

#include <string>
#include <vector>

#include "analysis/analyzed_session.h"
#include "analysis/path_pattern.h"

namespace aftertrace::library {

/// Enough of a session's touches to tell, without loading it, that it has nothing to do with a path.
struct TouchOutline {
    bool is_known = false;  ///< not for a session with too many, which is then always loaded
    std::string names;      ///< a sorted array of 16-bit hashes: those of every component of every path
    std::string sweeps;     ///< the distinct touches of globs and whole folders, packed

    static TouchOutline of(const analysis::AnalyzedSession& analyzed);

    /// False only if no touch matches. `cwd` is the session's.
    bool may_match(const analysis::PathPattern& pattern, std::string_view cwd) const;
    std::vector<effects::FileEffect> sweeping_effects() const;
};

}  // namespace aftertrace::library
