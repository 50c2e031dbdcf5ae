#pragma once

#include <QStringList>
#include <QTimer>

#include "live/auditor.h"
#include "live/navigator.h"
#include "live/preferences.h"
#include "live/secret_watch.h"
#include "live/workspace.h"

namespace aftertrace::viewer {

/// All that the panes share: the store, and where in it the person is. It must outlive them.
class State : public QObject {
    Q_OBJECT
public:
    State();

    /// `session` is an id, a unique prefix or "latest".
    void open(const Locations& locations, const std::string& session = "latest");

    const ViewState& view() const { return navigator.view(); }
    /// Whether everything asked for has been read and worked out.
    bool settled() const;
    /// Why the session that open() was given could not be found; empty if it was.
    const std::string& open_problem() const { return open_problem_; }

    Workspace workspace;
    Navigator navigator;
    Auditor auditor{workspace};
    SecretWatch secrets{workspace};
    Preferences preferences;
    QStringList viewed_changes;  ///< see ChangeItem::viewed_key(); the latest is last

Q_SIGNALS:
    /// A line for the status bar.
    void announced(const QString& message);
    /// Every second while a call of the selected sessions is running.
    void ticked();

private:
    void select_wanted();
    void run_clock_if_needed();

    QTimer clock_;
    std::string wanted_;
    std::string open_problem_;
};

}  // namespace aftertrace::viewer
