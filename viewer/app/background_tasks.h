#pragma once

#include <QWidget>

#include "live/state.h"

class QLabel;
class QProgressBar;

namespace aftertrace::viewer {

/// The longer jobs that a person asks for. As a widget it is the bar that shows an import's progress.
class BackgroundTasks : public QWidget {
public:
    /// `own` is the person's own store, which an import fills whichever store is on show.
    BackgroundTasks(State& state, Locations own);

    void import_history();
    void show_example();
    /// Of the selected sessions: JSON if the name ends in .json, else Markdown.
    void save_report(const std::string& path);

private:
    void finish(const QString& message);

    State& state_;
    Locations own_;
    Job import_job_;
    Job example_job_;
    Job report_job_;
    std::shared_ptr<std::atomic<bool>> cancelled_;
    QLabel* label_;
    QProgressBar* progress_;
};

}  // namespace aftertrace::viewer
