#include "queries/session_files.h"

#include "base/path.h"
#include "base/real_path.h"
#include "queries/touch_diffs.h"

namespace aftertrace::queries {

Result<analysis::FileHistory> session_files(const library::Snapshot& snapshot,
                                            const analysis::AnalyzedSession& analyzed, const FileOptions& options) {
    analysis::FileHistory history = analysis::touches_of(analyzed, options.noise);
    if (options.changes_only) {
        history.drop_reads();
    }
    if (options.diffs == Diffs::With) {
        RETURN_IF_ERROR(attach_diffs(*snapshot.store(), analyzed, history.touches));
    }
    return history;
}

Answer<analysis::FileHistory> typed_path_history(const library::Snapshot& snapshot,
                                                 const analysis::PathPattern& pattern, const Selection& selection,
                                                 const FileOptions& options) {
    Answer<analysis::FileHistory> answer = file_history(snapshot, pattern, selection, {}, options.diffs);
    // Records mostly hold paths with their symlinks resolved.
    const std::string real = answer.value.touches.empty() ? real_path(pattern.text()) : "";
    if (!real.empty() && real != resolve_path(current_directory(), pattern.text())) {
        answer = file_history(snapshot, analysis::PathPattern(real), selection, {}, options.diffs);
    }
    if (options.changes_only) {
        answer.value.drop_reads();
    }
    return answer;
}

}  // namespace aftertrace::queries
