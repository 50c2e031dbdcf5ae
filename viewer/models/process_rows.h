#pragma once

#include "live/snapshots.h"
#include "models/rows.h"

// What `aftertrace run` observed.
namespace aftertrace::viewer {

Columns process_columns();
/// Each process over what it did and what it started. Library and locale noise is folded into a row of its own.
RowsPtr process_rows(const OpenSessionsPtr& sessions, const TimeRange& range, const Folds& folds);

Columns network_columns();
RowsPtr network_rows(const OpenSessionsPtr& sessions, const TimeRange& range);

/// "read /etc/hosts", "rename a → b"
QString activity_text(const session::Activity& activity, const effects::Roots& roots);
/// Says so if it was blocked, failed or never finished.
Cell activity_result(const session::Activity& activity);
Cell process_result(const session::Process& process);

}  // namespace aftertrace::viewer
