#pragma once

#include <QWidget>

#include "live/state.h"
#include "models/rows.h"

namespace aftertrace::viewer {

class PageView;
class RowView;

/// A view of the selected sessions that is worked out in the background, and only while it is on screen.
class LivePane : public QWidget {
protected:
    explicit LivePane(State& state, Workspace::Lane lane = Workspace::Lane::Panes);

    /// Starts the job.
    virtual void rebuild(Cause cause) = 0;
    /// Drops whatever holds the sessions, other than the tables from add_table().
    virtual void let_go() {}
    /// Whether a move changes what it shows, other than by selecting other sessions.
    virtual bool is_changed_by_move(const ViewState& from) const { return from.range != state_.view().range; }

    void invalidate(Cause cause);
    /// What an empty table says: `nothing`, unless it is empty because no session has been read.
    QString placeholder(const QString& nothing) const;
    bool shows_live_session() const;
    void copy(const QString& text);
    /// A table that shares the window's selection, and whose branches open and close through `folds_`.
    RowView* add_table(const QString& name, Columns columns);
    PageView* add_page(const QString& name);

    void showEvent(QShowEvent* event) override;

    State& state_;
    Job job_;
    Folds folds_;

private:
    void take_sessions(Cause cause);

    std::vector<RowView*> tables_;
    bool stale_ = true;
};

}  // namespace aftertrace::viewer
