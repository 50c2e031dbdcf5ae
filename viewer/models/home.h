#pragma once

#include <span>

#include "approvals/approvals.h"
#include "base/parallel.h"
#include "live/snapshots.h"
#include "models/rows.h"

namespace aftertrace::viewer {

/// Spend by day, split among the projects that spent most. The last of several may stand for all the others.
struct DailySpend {
    struct Day {
        Millis start = 0;
        std::vector<double> usd;  ///< parallel to `projects`
        double total = 0;
    };

    std::vector<QString> projects;
    std::vector<Day> days;  ///< in order, without those on which nothing was spent
    analysis::Billing billing = analysis::Billing::PerToken;
};

/// All that Home shows from the sessions' summaries, which is quick however large the store is.
struct Home {
    static Columns attention_columns();
    static Columns session_columns();

    Home(const Catalog& catalog, std::span<const approvals::HeldCall> held, const TimeRange& dates);

    QString total;
    RowsPtr attention;
    DailySpend daily;
    RowsPtr sessions = std::make_shared<ListedRows>();  ///< most expensive first
    RowsPtr by_project = sessions;
    RowsPtr by_model = sessions;
};

/// In the columns of Home::attention_columns(). It reads logs, so call it on the worker for queries.
RowsPtr rotation_rows(const library::Snapshot& snapshot, const TimeRange& dates, const Progress& progress);

}  // namespace aftertrace::viewer
