#pragma once

#include <vector>

#include "analysis/origin.h"
#include "analysis/summary.h"

namespace aftertrace::analysis {

struct FindingRow {
    Origin origin;
    rules::Finding finding;
    Index activity = kNone;
};

/// One session's own findings, gravest first and then latest first. With `alone`, it is the only session, so what a
/// run shares with a Claude Code session counts too.
std::vector<FindingRow> findings_of(const AnalyzedSession& analyzed, const Scope& scope = {},
                                    bool single_session = true);

void sort_gravest_first(std::vector<FindingRow>& findings);

}  // namespace aftertrace::analysis
