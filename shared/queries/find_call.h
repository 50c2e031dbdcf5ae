#pragma once

#include <string>

#include "library/snapshot.h"

namespace aftertrace::queries {

struct FoundCall {
    analysis::AnalyzedPtr analyzed;
    session::Index call = session::kNone;
};

/// By any part of its id, since ids share their beginnings. `session` is a whole id, or empty to look in every session;
/// a call that forks copied is then found in the session that made it. No match, or several, is an error.
Result<FoundCall> find_call(const library::Snapshot& snapshot, const std::string& part,
                            const std::string& session = "");

}  // namespace aftertrace::queries
