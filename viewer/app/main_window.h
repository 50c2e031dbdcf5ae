#pragma once

#include <QMainWindow>

#include "models/state.h"
#include "widgets/theme.h"

class QLabel;
class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace aftertrace::viewer {

class BackgroundTasks;
class TimelineView;

class MainWindow : public QMainWindow {
public:
    /// `own` is where the person's own store and settings are.
    MainWindow(State& state, const Locations& own);

    /// Takes up the size, splitters and theme that it had last time, and saves them again when it closes.
    void remember_layout();
    void set_scheme(Scheme scheme);

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void lay_out();
    void follow_state();
    void show_place();
    void show_store();
    void update_title();
    void update_processes_tab();
    void reset_layout();

    // In menus.cpp.
    void add_menus();
    void add_file_menu();
    void add_edit_menu();
    void add_view_menu();
    void add_go_menu();
    void add_help_menu();
    void choose_store();
    void choose_report();
    void copy_selection();
    void copy(const QString& text);
    /// The one that the selected call is in, or the only one selected.
    analysis::AnalyzedPtr current_session() const;

    State& state_;
    Locations own_;
    QString settings_file_;
    Scheme scheme_ = Scheme::System;
    bool laid_out_ = false;

    BackgroundTasks* tasks_;
    TimelineView* timeline_;
    QWidget* sessions_;
    QWidget* detail_;
    QWidget* hold_banner_;
    QTabWidget* tabs_;
    QStackedWidget* pages_;
    QLabel* store_label_;
    std::array<QSplitter*, 3> splitters_{};

    QMenu* edit_menu_ = nullptr;
    QAction* back_ = nullptr;
    QAction* forward_ = nullptr;
    QAction* search_ = nullptr;
    QList<QAction*> scheme_actions_;
};

}  // namespace aftertrace::viewer
