#pragma once

#include <vector>

#include "analysis/origin.h"
#include "analysis/summary.h"

namespace aftertrace::analysis {

struct Flagged {
    Origin origin;
    rules::Finding finding;
    Index activity = kNone;
};

/// One session's own findings, gravest first and then latest first. With `alone`, it is the only session, so what a
/// run shares with a Claude Code session counts too.
std::vector<Flagged> findings_of(const Review& review, const Scope& scope = {}, bool alone = true);

void sort_gravest_first(std::vector<Flagged>& findings);

}  // namespace aftertrace::analysis
