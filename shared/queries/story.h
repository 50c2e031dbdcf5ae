#pragma once

#include <vector>

#include "library/snapshot.h"
#include "session/story.h"

namespace aftertrace::queries {

struct StoryFilter {
    session::Index call = session::kNone;  ///< only this call
    bool failed_only = false;              ///< only calls that failed or were denied, and test runs that failed
};

/// What `show` tells of one session.
struct Story {
    analysis::Summary summary;
    std::vector<analysis::Summary> inside;  ///< the agent's sessions that a run observed
    std::vector<session::Index> calls;      ///< those that pass the filter, by start time
    bool filtered = false;
};

Story story(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies,
            const StoryFilter& filter = {});

/// In reading order. A filtered story has only its calls, the prompts that led to them, and the gaps.
std::vector<session::Step> steps_of(const session::Session& session, const Story& story);

/// The runner's line if the call ran tests and they failed, whatever its exit status was; else empty.
std::string failed_tests_line(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies,
                              session::Index call);

}  // namespace aftertrace::queries
