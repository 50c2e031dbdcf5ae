#pragma once

#include <map>

#include "live/preferences.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/activity.h"

namespace aftertrace::viewer {

struct SessionOptions {
    QString filter;
    Preferences preferences;
    TimeRange dates;
    Folds folds;
    std::string home;  ///< shown as ~
    std::vector<approvals::HeldCall> held;
    OpenSessionsPtr selected = std::make_shared<OpenSessions>();
    Millis opened_at = 0;                      ///< what happened since is unread
    std::map<std::string, Millis> read_until;  ///< for the sessions that were looked at
};

/// Where each part of a row is among its cells. In place of a time, a project has the folder that it lies in.
enum SessionCell : std::uint8_t { kTitleCell, kWhenCell, kSizeCell, kCostCell, kHealthCell, kFindingCell, kOriginCell };

struct SessionItem {
    const analysis::Summary* summary = nullptr;  ///< null for a project
    std::size_t project = 0;
};

class SessionRows : public RowsOf<SessionItem> {
public:
    SessionRows(CatalogPtr catalog, SessionOptions options);

    int find(const Focus& target) const override;
    /// The session of a row, or all those of a project's row.
    std::vector<std::string> sessions_at(int row) const;
    bool is_open_project(int row) const;

private:
    struct Project {
        std::vector<const analysis::Summary*> sessions;
        Fold fold = Fold::Open;
    };

    Row describe(const SessionItem& item) const override;
    Row describe_session(const analysis::Summary& summary) const;
    bool is_listed(const analysis::Summary& summary) const;
    bool is_unread(const analysis::Summary& summary) const;
    Row describe_project(const Project& project) const;

    CatalogPtr catalog_;
    SessionOptions options_;
    bool several_clients_ = false;
    std::vector<Project> projects_;
};

/// Empty for an idle session.
Cell state_cell(queries::SessionState state);

/// Its title, or failing that its id.
QString title_of(const analysis::Summary& summary);
QString title_of(const session::Session& session);

}  // namespace aftertrace::viewer
