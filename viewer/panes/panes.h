#pragma once

class QWidget;

// Each pane talks to the others only through the State, so the window needs to know nothing of their types.
namespace aftertrace::viewer {

class State;

QWidget* make_sessions_pane(State& state);
QWidget* make_home_pane(State& state);
QWidget* make_story_pane(State& state);
QWidget* make_changes_pane(State& state);
QWidget* make_triage_pane(State& state);
QWidget* make_summary_pane(State& state);
QWidget* make_calls_pane(State& state);
QWidget* make_files_pane(State& state);
QWidget* make_secrets_pane(State& state);
QWidget* make_processes_pane(State& state);
QWidget* make_detail_pane(State& state);

/// One sentence on the selected sessions.
QWidget* make_verdict_bar(State& state);

/// Raises a desktop notice for each call that the guard holds, for as long as the window lives.
void notify_of_holds(State& state, QWidget* window);
/// Shows itself while the guard holds a call.
QWidget* make_hold_banner(State& state);

/// Opens over the window, and deletes itself when it closes.
void open_search(State& state, QWidget* window);

}  // namespace aftertrace::viewer
