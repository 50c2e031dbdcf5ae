#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/cost_breakdown.h"
#include "queries/questions.h"

namespace aftertrace::queries {

/// What the selected sessions cost within the selection's span of time. It reads no log, so it is quick.
analysis::CostBreakdown spend(const library::Snapshot& snapshot, const Selection& selection, analysis::CostGroup group);

struct ProjectDay {
    std::string project;
    std::string day;  ///< as a key of CostGroup::Day
    double usd = 0;
};

/// The same by day and project at once, in no order.
std::vector<ProjectDay> spend_by_project_and_day(const library::Snapshot& snapshot, const analysis::Scope& scope);

/// What sessions did and spent in a span of time, to the millisecond.
struct Figures {
    struct Step {
        Millis time = 0;
        double usd = 0;
        double total = 0;         ///< with those before it
        std::uint32_t owner = 0;  ///< into the sessions that were asked
        session::Index agent = session::kNone;
    };
    std::vector<analysis::Summary> summaries;  ///< each with the tally and the cost of that time
    analysis::Tally tally;
    analysis::CostBreakdown by_model;
    analysis::CostBreakdown by_agent;
    std::vector<Step> steps;  ///< one for each response, by time
};

/// Of sessions that are in memory. It reads nothing, so it suits a live session.
Figures figures_of(const library::Snapshot& snapshot, std::span<const analysis::AnalyzedPtr> sessions,
                   const analysis::Scope& scope);

/// The call that came of a step's response; kNone if its turn has none.
session::Index call_after(const session::Session& session, const Figures::Step& step);

}  // namespace aftertrace::queries
