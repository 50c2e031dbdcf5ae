#include "queries/overwrites.h"

#include "base/text.h"
#include "history/file_status.h"
#include "queries/findings.h"

namespace aftertrace::queries {

std::vector<Overwrite> overwrites_of(const library::Snapshot& snapshot, const session::Session& session,
                                     const Progress& progress) {
    // The rule looks back a day.
    const Selection later{{session.started, session.last_activity + kDay + 1}};
    std::vector<Overwrite> found;
    for (const analysis::FindingRow& row : findings(snapshot, later, {.rule = "clobbered-edit"}, progress).value.rows) {
        if (row.origin.session == session.id || !contains(row.finding.detail, "of session " + session.id)) {
            continue;
        }
        const Result<analysis::AnalyzedPtr> writer = snapshot.analyze(row.origin.session);
        if (!writer) {
            continue;
        }
        for (const analysis::Touch& touch : (*writer)->touches) {
            if (touch.call == row.origin.call && touch.effect.action != call::Action::Read) {
                found.push_back({history::with_real_folders(touch.effect.path), row.origin});
            }
        }
    }
    return found;
}

}  // namespace aftertrace::queries
