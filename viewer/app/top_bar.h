#pragma once

#include <QList>

class QAction;
class QWidget;

// The parts of the window around the panes.
namespace aftertrace::viewer {

class BackgroundTasks;
class State;

/// What an empty or unreadable store shows in place of the panes.
QWidget* make_welcome(State& state, BackgroundTasks& tasks);

/// Buttons for `actions`, then search, the dates, the time range, and whether the record verifies.
QWidget* make_top_bar(State& state, const QList<QAction*>& actions, QAction* search);

}  // namespace aftertrace::viewer
