#pragma once

#include "analysis/cost_breakdown.h"
#include "json/value.h"

namespace aftertrace::report {

json::Value cost_json(const analysis::CostBreakdown& breakdown, analysis::CostGroup group);

}  // namespace aftertrace::report
