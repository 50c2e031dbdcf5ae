#pragma once

#include "live/snapshots.h"
#include "models/rows.h"

namespace aftertrace::viewer {

enum class SessionOrder : std::uint8_t { Latest, Cost, Health, Finding, Calls, Title };

struct SessionOptions {
    QString filter;
    SessionOrder order = SessionOrder::Latest;
    bool grouped = true;
    Folds folds;
    std::string home;  ///< shown as ~
};

/// Where each part of a row is among its cells. In place of a time, a project has the folder that it lies in.
enum SessionCell : std::uint8_t { kTitleCell, kWhenCell, kSizeCell, kCostCell, kHealthCell, kFindingCell };

struct SessionItem {
    const analysis::Summary* summary = nullptr;  ///< null for a project
    std::size_t project = 0;
};

class SessionRows : public RowsOf<SessionItem> {
public:
    SessionRows(CatalogPtr catalog, const SessionOptions& options);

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
    Row describe_project(const Project& project) const;

    CatalogPtr catalog_;
    std::string home_;
    std::vector<Project> projects_;
};

/// The first prompt, or failing that the id.
QString title_of(const analysis::Summary& summary);
QString title_of(const session::Session& session);

}  // namespace aftertrace::viewer
