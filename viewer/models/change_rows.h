#pragma once

#include "base/parallel.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/changes.h"

namespace aftertrace::viewer {

enum ChangeColumn : std::uint8_t { kActionColumn, kChangedPathColumn, kAddedColumn, kRemovedColumn, kUndoColumn };

struct ChangeItem {
    analysis::AnalyzedPtr analyzed;
    std::string root;
    queries::ChangedFile file;
};

/// The files that the selected sessions changed, session by session.
class ChangeRows : public RowsOf<ChangeItem> {
public:
    static Columns columns();

    ChangeRows() = default;
    /// A range picks the files, and each is still shown with its whole change. With a call, only what that did.
    ChangeRows(OpenSessionsPtr sessions, const TimeRange& range, const Focus& only_call, const Progress& progress);

    /// A call stands for the first file that it changed.
    int find(const Focus& target) const override;
    const OpenSessionsPtr& sessions() const { return sessions_; }
    /// "3 files, +40 −12, 1 commit"
    QString totals() const;
    /// Where the record ends, and what could not be read.
    const std::vector<std::string>& notes() const { return notes_; }
    std::string patch() const;

private:
    void add_session(const analysis::AnalyzedPtr& analyzed, const TimeRange& range, Index call);
    Row describe(const ChangeItem& item) const override;

    OpenSessionsPtr sessions_ = std::make_shared<OpenSessions>();
    std::vector<queries::MadeCommit> commits_;
    std::vector<std::string> notes_;
};

}  // namespace aftertrace::viewer
