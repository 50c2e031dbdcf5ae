#include "queries/overwrites.h"

#include <algorithm>

#include "history/file_status.h"
#include "library/catalog_entry.h"
#include "queries/findings.h"

namespace aftertrace::queries {

std::vector<Overwrite> overwrites_of(const library::Snapshot& snapshot, const session::Session& session,
                                     const Progress& progress) {
    const auto is_over_it = [&session](const library::Clobber& each) { return each.other_session == session.id; };
    std::vector<Overwrite> found;
    for (const analysis::Summary& writer : snapshot.summaries()) {
        const std::vector<library::Clobber>& clobbers = snapshot.clobbers(writer);
        if (std::ranges::none_of(clobbers, is_over_it)) {
            continue;
        }
        // There is no finding if the user has switched the rule off.
        const auto flagged = findings(snapshot, {.sessions = {writer.id}}, {.rule = "clobbered-edit"}, progress);
        for (const analysis::FindingRow& row : flagged.value.rows) {
            for (const library::Clobber& clobber : clobbers) {
                if (clobber.call == row.origin.call_id && is_over_it(clobber)) {
                    found.push_back({history::with_real_folders(clobber.path), row.origin});
                }
            }
        }
    }
    return found;
}

}  // namespace aftertrace::queries
