#pragma once

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/search.h"

// Tables of findings, secrets and search hits, whose rows lead to the calls that they came from.
namespace aftertrace::viewer {

/// Its call, or its session if it has none.
Focus focus_of(const analysis::Origin& origin);

Columns finding_columns();
RowsPtr finding_rows(const OpenedPtr& opened, const TimeRange& range);

Columns secret_columns();
RowsPtr secret_rows(const OpenedPtr& opened, const TimeRange& range, const Folds& folds);
/// Where a secret was read or used.
Cell flow_step_cell(const analysis::FlowStep& step);

Columns search_columns();
RowsPtr search_rows(const queries::SearchHits& found, const Catalog& catalog);

}  // namespace aftertrace::viewer
