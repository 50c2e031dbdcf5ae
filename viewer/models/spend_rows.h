#pragma once

#include "analysis/cost_breakdown.h"
#include "analysis/gate.h"
#include "models/rows.h"

namespace aftertrace::viewer {

Columns spend_columns(const char* by);
RowsPtr spend_rows(const analysis::CostBreakdown& spend, analysis::Billing billing);

}  // namespace aftertrace::viewer
