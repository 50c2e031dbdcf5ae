#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>
#include <QTabWidget>

#include "app/background_tasks.h"
#include "app/main_window.h"
#include "base/resources.h"
#include "pages/sessions_page.h"
#include "report/text/units.h"
#include "widgets/drawing.h"
#include "widgets/page_view.h"
#include "widgets/panes.h"
#include "widgets/row_view.h"
#include "widgets/timeline_view.h"

namespace aftertrace::viewer {
namespace {

constexpr double kZoomStep = 2;

constexpr const char* kTimelineHelp =
    "Drag to select a time range. Click a bar or a mark to see it.\n"
    "The wheel zooms. Shift and the wheel, or a drag on the ruler, pans.\n"
    "Over the lanes' titles, the wheel scrolls.\n\n"
    "W, S: zoom in and out\nA, D: pan\nLeft, Right: the call before or after\nUp, Down: another lane\n"
    "[ and ]: start or end the range at the selected call\nEnter: show it among the calls\n\n"
    "Bars: blue reads, green edits, violet commands, orange subagents, pink web and MCP.\n"
    "Marks: a cross failed, a barred ring was denied, a triangle is a finding, a zigzag is a gap in the record, "
    "a bubble is a prompt and a diamond is a compaction. Hatching is folded idle time.\n"
    "Trouble in a lane that is out of view shows in its session's lane, and in the strip at the bottom.";

QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, const std::function<void()>& run) {
    QAction* action = menu->addAction(text);
    action->setShortcut(keys);
    QObject::connect(action, &QAction::triggered, menu, run);
    return action;
}

void tell(QWidget* window, const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Close, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

void start_typing_in(QWidget* window, const char* name) {
    auto* box = window->findChild<QLineEdit*>(name);
    box->setFocus();
    box->selectAll();
}

}  // namespace

void MainWindow::add_menus() {
    add_file_menu();
    add_edit_menu();
    add_view_menu();
    add_go_menu();
    add_help_menu();
}

void MainWindow::add_file_menu() {
    QMenu* menu = menuBar()->addMenu("&File");
    add(menu, "&Open Store Folder…", QKeySequence::Open, [this] { choose_store(); });
    add(menu, "Open O&wn Store", {"Ctrl+Shift+O"}, [this] { state_.open(own_); });
    add(menu, "&Reload", {"F5"}, [this] { state_.workspace.reload(); });
    menu->addSeparator();
    add(menu, "&Import History", {"Ctrl+I"}, [this] { tasks_->import_history(); });
    add(menu, "Show the &Example", {}, [this] { tasks_->show_example(); });
    menu->addSeparator();
    add(menu, "&Save Report…", QKeySequence::Save, [this] { choose_report(); });
    menu->addSeparator();
    add(menu, "&Quit", {"Ctrl+Q"}, [this] { close(); });
}

void MainWindow::add_edit_menu() {
    QMenu* menu = edit_menu_ = menuBar()->addMenu("&Edit");
    add(menu, "&Copy", QKeySequence::Copy, [this] { copy_selection(); });
    add(menu, "Copy &Detail as Text", {"Ctrl+Shift+C"},
        [this] { copy(detail_->findChild<PageView*>()->toPlainText()); });
    add(menu, "Copy &Resume Command", {"Ctrl+Shift+R"}, [this] {
        const analysis::AnalyzedPtr analyzed = current_session();
        const std::string command = analyzed ? resume_command(analyzed->session) : "";
        if (command.empty()) {
            Q_EMIT state_.said("Select one Claude Code session, or a call in it, first.");
        } else {
            copy(text_of(command));
        }
    });
    menu->addSeparator();
    search_ = add(menu, "&Search Everything…", {"Ctrl+K"}, [this] { open_search(state_, this); });
    add(menu, "&Filter Calls", QKeySequence::Find, [this] {
        state_.navigator.show_pane(Pane::Calls);
        start_typing_in(this, "filter_calls");
    });
    add(menu, "Filter S&essions", {"Ctrl+Shift+F"}, [this] { start_typing_in(this, "filter_sessions"); });
}

void MainWindow::add_view_menu() {
    QMenu* menu = menuBar()->addMenu("&View");
    add(menu, "Zoom &In", {"Ctrl+="}, [this] { timeline_->zoom(kZoomStep); });
    add(menu, "Zoom &Out", {"Ctrl+-"}, [this] { timeline_->zoom(1 / kZoomStep); });
    add(menu, "Zoom to &Fit", {"Ctrl+0"}, [this] { timeline_->zoom_to_fit(); });
    add(menu, "Zoom to Time &Range", {"Ctrl+R"}, [this] { timeline_->zoom_to_range(); });
    add(menu, "&Clear Time Range", {"Esc"}, [this] { state_.navigator.set_range({}); });
    menu->addSeparator();
    add(menu, "Ra&w Record", {"Ctrl+U"}, [this] {
        auto* forms = detail_->findChild<QTabBar*>();
        forms->setCurrentIndex(1 - forms->currentIndex());
    });
    menu->addSeparator();
    QMenu* themes = menu->addMenu("&Theme");
    auto* group = new QActionGroup(this);
    for (const Scheme scheme : {Scheme::System, Scheme::Light, Scheme::Dark}) {
        QAction* action = group->addAction(
            add(themes, '&' + capitalised(name_of(scheme)), {}, [this, scheme] { set_scheme(scheme); }));
        action->setCheckable(true);
        action->setChecked(scheme == scheme_);
    }
    scheme_actions_ = group->actions();
    add(menu, "Reset &Layout", {}, [this] { reset_layout(); });
}

void MainWindow::add_go_menu() {
    QMenu* menu = menuBar()->addMenu("&Go");
    back_ = add(menu, "&Back", {"Alt+Left"}, [this] { state_.navigator.back(); });
    forward_ = add(menu, "F&orward", {"Alt+Right"}, [this] { state_.navigator.forward(); });
    back_->setIcon(icon_of(Glyph::Left, Tone::Normal));
    forward_->setIcon(icon_of(Glyph::Right, Tone::Normal));
    menu->addSeparator();
    int tab = 0;
    for (const char* name : {"&Summary", "&Calls", "&Files", "S&ecrets", "&Processes"}) {
        add(menu, name, {"Ctrl+" + QString::number(tab + 1)}, [this, tab] {
            state_.navigator.show_pane(static_cast<Pane>(tab));
            tabs_->currentWidget()->setFocus();
        });
        ++tab;
    }
    menu->addSeparator();
    add(menu, "Session &List", {"Ctrl+L"}, [this] { sessions_->setFocus(); });
    add(menu, "&Timeline", {"Ctrl+T"}, [this] { timeline_->setFocus(); });
    add(menu, "&Detail", {"Ctrl+D"}, [this] { detail_->setFocus(); });
    QAction* held = add(menu, "&Held Call", {"Ctrl+H"}, [this] { hold_banner_->setFocus(); });
    held->setEnabled(false);
    connect(&state_.workspace, &Workspace::held_calls_changed, held,
            [this, held] { held->setEnabled(!state_.workspace.held_calls().empty()); });
}

void MainWindow::add_help_menu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    add(menu, "&Timeline Keys and Marks", {"F1"}, [this] { tell(this, "The timeline", kTimelineHelp); });
    add(menu, "&About", {}, [this] {
        tell(this, "About", "aftertrace " + text_of(version()) + "\nA local-only flight recorder for coding agents.");
    });
}

void MainWindow::choose_store() {
    Locations chosen = own_;
    chosen.store = QFileDialog::getExistingDirectory(this, "Open a store", text_of(state_.workspace.locations().store))
                       .toStdString();
    if (!chosen.store.empty()) {
        state_.open(chosen);
    }
}

void MainWindow::choose_report() {
    const std::vector<std::string>& ids = state_.place().sessions;
    if (ids.empty()) {
        Q_EMIT state_.said("Select the sessions to report on first.");
        return;
    }
    const QString name = "aftertrace-" + (ids.size() == 1 ? text_of(report::short_id(ids.front())) : "report") + ".md";
    const QString path = QFileDialog::getSaveFileName(this, "Save a report", name, "Markdown or JSON (*.md *.json)");
    if (!path.isEmpty()) {
        tasks_->save_report(path.toStdString());
    }
}

void MainWindow::copy_selection() {
    if (const auto* table = qobject_cast<RowView*>(focusWidget())) {
        copy(table->selection_text());
    } else if (auto* page = qobject_cast<PageView*>(focusWidget())) {
        const QString selected = page->textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n');
        copy(selected.isEmpty() ? page->toPlainText() : selected);
    } else if (focusWidget() != nullptr) {
        copy(focusWidget()->accessibleDescription());
    }
}

void MainWindow::copy(const QString& text) {
    if (!text.isEmpty()) {
        QApplication::clipboard()->setText(text);
        Q_EMIT state_.said("Copied");
    }
}

analysis::AnalyzedPtr MainWindow::current_session() const {
    const ViewState& place = state_.place();
    return state_.workspace.opened()->find(place.sessions.size() == 1 ? place.sessions.front() : place.focus.session);
}

}  // namespace aftertrace::viewer
