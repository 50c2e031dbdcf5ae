#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "analysis/analyzed_session.h"

namespace aftertrace::analysis {

/// Under `run` a change is seen twice: by the process recorder, and by file history after the call. The recorder's
/// touch is the one to list, since it knows which process, and so which call, made it. These are history's.
class RepeatedChanges {
public:
    /// The session must outlive it.
    explicit RepeatedChanges(const AnalyzedSession& analyzed);

    bool contains(const Touch& touch) const;

private:
    const AnalyzedSession& analyzed_;
    std::map<std::pair<std::string_view, effects::Action>, std::map<Millis, Index>> calls_by_time_;
};

}  // namespace aftertrace::analysis
