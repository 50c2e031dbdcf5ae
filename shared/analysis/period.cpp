#include "analysis/period.h"

#include <cstdlib>

namespace aftertrace::analysis {

Period period_of(const session::Session& session, const Cost& whole, const Prices& prices, const Scope& scope) {
    Period period;
    for (const session::Call& call : session.calls) {
        if (!call.inherited && scope.includes(call.started)) {
            period.tally.add(call);
        }
    }
    session::Session part;
    part.agents = session.agents;
    for (const session::Response& response : session.usage.responses) {
        if (scope.includes(response.time)) {
            part.usage.responses.push_back(response);
        }
    }
    period.cost = cost_of(part, prices);
    period.cost.known = whole.known;
    // Overhead is what the running totals hold beyond every response, so only the whole session can tell it.
    for (const CostRow& row : whole.rows) {
        if (row.agent == kOverheadAgent && scope.includes(row.time)) {
            period.cost.rows.push_back(row);
            period.cost.tokens += row.tokens;
            period.cost.usd += row.usd;
        }
    }
    return period;
}

Index call_nearest(const session::Session& session, Millis moment, Index agent) {
    Index nearest = kNone;
    Millis least = INT64_MAX;
    for (Index index = 0; index < session.calls.size(); ++index) {
        const session::Call& call = session.calls[index];
        if (const Millis distance = std::abs(call.started - moment); call.agent == agent && distance < least) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

}  // namespace aftertrace::analysis
