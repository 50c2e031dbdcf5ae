#pragma once

#include "live/auditor.h"
#include "live/navigator.h"
#include "live/workspace.h"

namespace aftertrace::viewer {

/// All that the panes share: the store, and where in it the person is. It must outlive them.
class State : public QObject {
    Q_OBJECT
public:
    State();

    /// `session` is an id, a unique prefix or "latest".
    void open(const Locations& locations, const std::string& session = "latest");

    const ViewState& place() const { return navigator.place(); }
    /// Whether everything asked for has been read and worked out.
    bool settled() const;
    /// Why the session that open() was given could not be found; empty if it was.
    const std::string& open_problem() const { return open_problem_; }

    Workspace workspace;
    Navigator navigator;
    Auditor auditor{workspace};

Q_SIGNALS:
    /// A line for the status bar.
    void said(const QString& message);

private:
    void select_wanted();

    Job find_job_{workspace.worker(Workspace::Lane::Library)};
    std::string wanted_;
    std::string open_problem_;
};

}  // namespace aftertrace::viewer
