#pragma once

#include <QList>

class QAction;
class QWidget;

namespace aftertrace::viewer {

class State;

/// Buttons for `actions`, then search, the dates, the time range, and whether the record verifies.
QWidget* make_top_bar(State& state, const QList<QAction*>& actions, QAction* search);

}  // namespace aftertrace::viewer
