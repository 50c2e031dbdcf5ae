#pragma once

#include <QMainWindow>
#include <array>

#include "live/state.h"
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

    /// Takes up the size, splitters, theme and preferences that it had last time, and saves them again when it closes.
    void remember_layout();
    void set_scheme(Scheme scheme);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// Panes take their sizes from the font when they are made, so a new text size makes them again.
    void make_panes();
    QWidget* make_review_page();
    void follow_state();
    void show_view();
    void show_store();
    void update_title();
    void update_processes_tab();
    /// Shows and hides the parts around the tabs, to suit the width and the pane.
    void arrange();
    void reset_layout();
    void fit_timeline();
    void set_text_size(int percent);
    void focus_pane();

    // In settings.cpp.
    void save_layout() const;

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
    enum class FilterBy : std::uint8_t { Tool, File, Agent };
    void filter_by_selection(FilterBy by);
    /// The one that the selected call is in, or the only one selected.
    analysis::AnalyzedPtr current_session() const;

    State& state_;
    Locations own_;
    QString settings_file_;
    Scheme scheme_ = Scheme::System;
    bool laid_out_ = false;
    bool narrow_ = false;

    BackgroundTasks* tasks_;
    QLabel* store_label_;
    TimelineView* timeline_ = nullptr;
    QWidget* session_list_ = nullptr;
    QWidget* detail_ = nullptr;
    QWidget* hold_banner_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    QStackedWidget* pages_ = nullptr;   ///< the panes, or the welcome
    QStackedWidget* review_ = nullptr;  ///< the selected sessions, or Home
    QSplitter* list_splitter_ = nullptr;
    QSplitter* timeline_splitter_ = nullptr;
    QSplitter* detail_splitter_ = nullptr;

    QMenu* edit_menu_ = nullptr;
    QAction* back_ = nullptr;
    QAction* forward_ = nullptr;
    QAction* home_ = nullptr;
    QAction* search_ = nullptr;
    QAction* show_list_ = nullptr;
    QAction* maximise_ = nullptr;
    QList<QAction*> scheme_actions_;
};

}  // namespace aftertrace::viewer
