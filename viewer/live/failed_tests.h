#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "library/snapshot.h"

namespace aftertrace::viewer {

/// Finds the calls that ended well although their tests failed, as `pytest | tail` does. That takes reading their
/// output, so it remembers each answer while a session grows.
class FailedTests {
public:
    /// In order. Only the session's latest test runs are judged.
    std::vector<session::Index> of(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed);

private:
    std::map<std::pair<session::Index, std::uint64_t>, bool> failed_;  ///< by the call and where its result is
};

}  // namespace aftertrace::viewer
