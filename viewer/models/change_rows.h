#pragma once

#include <QStringList>

#include "base/parallel.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/changes.h"
#include "queries/overwrites.h"

namespace aftertrace::viewer {

enum ChangeColumn : std::uint8_t { kActionColumn, kChangedPathColumn, kAddedColumn, kRemovedColumn, kUndoColumn };

struct ChangeItem {
    analysis::AnalyzedPtr analyzed;
    std::string root;
    queries::ChangedFile file;
    queries::ChangeScope scope;  ///< what gives this change, and takes it back
    std::vector<analysis::Origin> overwritten_by;

    /// Changes when the file is changed again.
    QString viewed_key() const;
};

/// The files that the selected sessions changed, session by session.
class ChangeRows : public RowsOf<ChangeItem> {
public:
    static Columns columns();

    ChangeRows() = default;
    /// What the calls that began in the range did, or with `only_call` what that did. `snapshot` must hold the
    /// sessions. `viewed` has the keys of the ticked changes; it must outlive the rows, and is read only when one is
    /// worded.
    ChangeRows(OpenSessionsPtr sessions, const library::Snapshot& snapshot, const TimeRange& range,
               const Focus& only_call, const QStringList* viewed, const Progress& progress);

    /// A call stands for the first file that it changed.
    int find(const Focus& target) const override;
    const OpenSessionsPtr& sessions() const { return sessions_; }
    /// "3 files, +40 −12, 1 commit"
    QString totals() const;
    /// Where the record ends, and what could not be read.
    const std::vector<std::string>& notes() const { return notes_; }
    std::string patch() const;

private:
    void add_session(const library::Snapshot& snapshot, const analysis::AnalyzedPtr& analyzed,
                     queries::ChangeScope scope, const Progress& progress);
    bool is_viewed(const ChangeItem& item) const { return viewed_->contains(item.viewed_key()); }
    Row describe(const ChangeItem& item) const override;

    OpenSessionsPtr sessions_ = std::make_shared<OpenSessions>();
    const QStringList* viewed_ = nullptr;
    std::vector<queries::MadeCommit> commits_;
    std::vector<std::string> notes_;
};

}  // namespace aftertrace::viewer
