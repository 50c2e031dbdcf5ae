#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/origin.h"
#include "analysis/summary.h"

namespace aftertrace::analysis {

struct FindingRow {
    Origin origin;
    rules::Finding finding;
    Index activity = kNone;
    std::string id;     ///< the same on every reading
    std::string group;  ///< equal for repeats of one thing in one session
    FindingStatus status = FindingStatus::Open;

    bool is_open() const { return status == FindingStatus::Open; }
};

inline constexpr std::string_view kFindingPrefix = "f-";
inline constexpr std::string_view kGroupPrefix = "g-";

std::string finding_id(const AnalyzedSession& analyzed, const SessionFinding& found);
FindingRow finding_row(const AnalyzedSession& analyzed, const SessionFinding& found);

/// One session's own findings, gravest first and then latest first. With `single_session`, what a run shares with an
/// agent's session counts too.
std::vector<FindingRow> findings_of(const AnalyzedSession& analyzed, const Scope& scope = {},
                                    bool single_session = true);

void sort_gravest_first(std::vector<FindingRow>& findings);

/// Repeats of one thing that have one status.
struct FindingGroup {
    std::vector<FindingRow> rows;  ///< never empty

    const FindingRow& latest() const { return rows.front(); }
    /// What to give `resolve`: the finding's id if it is alone, else the group's.
    const std::string& id() const { return rows.size() == 1 ? latest().id : latest().group; }
};

/// Keeps the order of the rows, which should be gravest first.
std::vector<FindingGroup> group_findings(std::span<const FindingRow> rows);

}  // namespace aftertrace::analysis
