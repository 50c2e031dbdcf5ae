#pragma once

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "live/secret_watch.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/search.h"

// Tables of secrets and search hits, whose rows lead to the calls that they came from.
namespace aftertrace::viewer {

/// Its call, or its session if it has none.
Focus focus_of(const analysis::Origin& origin);

/// Its command or path, with its session's number.
Cell origin_cell(const analysis::Origin& origin, const OpenSessions& sessions);

QString secret_name(const analysis::SecretFlow& flow);

/// A range picks the secrets, and each is still shown with all of its steps.
bool turns_up_in(const analysis::SecretFlow& flow, const TimeRange& range);

Columns secret_columns();
RowsPtr secret_rows(const OpenSessionsPtr& sessions, const SecretsPtr& flows, const TimeRange& range,
                    const Folds& folds);
/// Where a secret was read or used.
Cell flow_step_cell(const analysis::FlowStep& step);

Columns search_columns();
RowsPtr search_rows(const queries::SearchHits& found, const Catalog& catalog);

}  // namespace aftertrace::viewer
