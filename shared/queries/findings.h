#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "queries/questions.h"

namespace aftertrace::queries {

struct FindingFilter {
    rules::Severity min_severity = rules::Severity::None;
    std::string rule = "*";  ///< an id, or a glob of ids
};

struct Findings {
    std::vector<analysis::FindingRow> rows;  ///< open and reviewed, gravest first
    std::uint64_t filtered_out = 0;
};

Answer<Findings> findings(const library::Snapshot& snapshot, const Selection& selection,
                          const FindingFilter& filter = {}, const Progress& progress = {});

/// The same of sessions that are in memory. It reads nothing, so it suits a live session.
Findings findings(std::span<const analysis::AnalyzedPtr> sessions, const analysis::Scope& scope = {});

/// A mistyped rule would otherwise give an answer that looks clean. `glob` may match several.
Status check_rule_exists(const std::string& glob, const rules::RuleSet& rules);

}  // namespace aftertrace::queries
