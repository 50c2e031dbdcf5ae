#pragma once

#include "live/snapshots.h"
#include "models/rows.h"
#include "models/time_axis.h"
#include "pages/page.h"
#include "queries/spend.h"

namespace aftertrace::viewer {

/// Spend adding up over time.
struct CostCurve {
    using Step = queries::Figures::Step;

    OpenSessionsPtr sessions;
    TimeAxis axis;
    std::vector<Step> steps;  ///< by time

    /// The call that came of the response, or else the prompt that led to it.
    Focus cause_of(const Step& step) const;
};

/// A headline figure.
struct Tile {
    QString label;
    Cell value;
    QString note;
};

/// All that the summary pane shows.
struct Overview {
    Overview(const OpenSessionsPtr& sessions, const Catalog& catalog, const TimeRange& range);

    std::vector<Tile> tiles;
    CostCurve curve;
    RowsPtr by_model;
    RowsPtr by_agent;
    Page verdicts;
};

}  // namespace aftertrace::viewer
