#pragma once

#include "analysis/cost_breakdown.h"
#include "queries/questions.h"

namespace aftertrace::queries {

/// What the selected sessions cost within the selection's span of time. It reads no log, so it is quick.
analysis::CostBreakdown spend(const library::Snapshot& snapshot, const Selection& selection, analysis::CostGroup group);

}  // namespace aftertrace::queries
