#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "library/bodies.h"

namespace aftertrace::library {

/// Gets back the earlier files that the log left out of edits' results. It is quickest with the calls in order. What
/// comes from history may hold a secret that is yet to be scrubbed, so redact it before showing it.
class EarlierFiles {
public:
    /// Both must outlive it.
    EarlierFiles(const session::Session& session, const Bodies& bodies) : session_(session), bodies_(bodies) {}

    /// What the client reported of the call, with the file as it was before wherever that can be had.
    std::vector<call::FileDiff> diffs_of(session::Index call);

private:
    std::optional<std::string> text_before(json::Value result);

    const session::Session& session_;
    const Bodies& bodies_;
    std::map<session::Index, std::optional<std::string>> left_by_;  ///< until the edit that starts from it
};

}  // namespace aftertrace::library
