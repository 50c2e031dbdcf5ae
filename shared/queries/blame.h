#pragma once

#include <string>
#include <vector>

#include "analysis/origin.h"
#include "library/snapshot.h"

namespace aftertrace::queries {

struct BlameLine {
    std::string text;                        ///< redacted, without its newline
    session::Index author = session::kNone;  ///< into Blame::authors; kNone when no recorded call wrote it
};

/// A call that wrote lines, and why.
struct BlameAuthor {
    analysis::Origin origin;
    std::string prompt;  ///< the one that the call answered
    std::string said;    ///< the agent's last words before the call, within that turn
};

struct Blame {
    std::vector<BlameLine> lines;  ///< of the file as it is now
    std::vector<BlameAuthor> authors;
    std::vector<std::string> problems;  ///< sessions and changes that could not be read
};

/// `path` is absolute.
Result<Blame> blame(const library::Snapshot& snapshot, const std::string& path);

}  // namespace aftertrace::queries
