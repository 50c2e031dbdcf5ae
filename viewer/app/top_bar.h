#pragma once

class QAction;
class QWidget;

// The parts of the window around the panes.
namespace aftertrace::viewer {

class BackgroundTasks;
class State;

/// What an empty or unreadable store shows in place of the panes.
QWidget* make_welcome(State& state, BackgroundTasks& tasks);

/// Back and forward, search, the time range, and whether the record verifies.
QWidget* make_top_bar(State& state, QAction* back, QAction* forward, QAction* search);

}  // namespace aftertrace::viewer
