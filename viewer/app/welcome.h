#pragma once

class QWidget;

namespace aftertrace::viewer {

class BackgroundTasks;
class State;

/// What an empty or unreadable store shows in place of the panes.
QWidget* make_welcome(State& state, BackgroundTasks& tasks);

}  // namespace aftertrace::viewer
