#pragma once

#include "analysis/summary.h"

namespace aftertrace::analysis {

/// What happened in part of a session, to the millisecond.
struct Period {
    Tally tally;
    Cost cost;
};

/// The calls that began and the responses that arrived in the scope's time. `whole` is the session's own cost.
Period period_of(const session::Session& session, const Cost& whole, const Prices& prices, const Scope& scope);

/// The agent's call that began closest to a moment, such as that of a response; kNone if it made none.
Index call_nearest(const session::Session& session, Millis moment, Index agent);

}  // namespace aftertrace::analysis
