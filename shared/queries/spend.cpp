#include "queries/spend.h"

namespace aftertrace::queries {

analysis::CostBreakdown spend(const library::Snapshot& snapshot, const Selection& selection,
                              analysis::CostGroup group) {
    if (selection.sessions.empty()) {
        return cost_by(snapshot.summaries(), group, selection.scope);
    }
    std::vector<analysis::Summary> named;
    for (const std::string& id : selection.sessions) {
        if (const analysis::Summary* summary = snapshot.summary(id)) {
            named.push_back(*summary);
        }
    }
    return cost_by(named, group, selection.scope);
}

}  // namespace aftertrace::queries
