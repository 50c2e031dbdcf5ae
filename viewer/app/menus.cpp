#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>
#include <QTabWidget>
#include <algorithm>
#include <array>

#include "app/background_tasks.h"
#include "app/help.h"
#include "app/main_window.h"
#include "base/resources.h"
#include "base/text.h"
#include "pages/sessions_page.h"
#include "panes/panes.h"
#include "report/text/units.h"
#include "timeline/timeline_view.h"
#include "widgets/drawing.h"
#include "widgets/listing_view.h"
#include "widgets/page_view.h"
#include "widgets/row_view.h"
#include "widgets/story_view.h"

namespace aftertrace::viewer {
namespace {

constexpr double kZoomStep = 2;

constexpr int kTextSizes[] = {100, 125, 150};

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
    add(menu, "Open &My Sessions", {"Ctrl+Shift+O"}, [this] { state_.open(own_); });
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
            Q_EMIT state_.announced("Select one session, or a call in it, first.");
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
    add(menu, "Filter by This &Tool", {}, [this] { filter_by_selection(FilterBy::Tool); });
    add(menu, "Filter by This F&ile", {}, [this] { filter_by_selection(FilterBy::File); });
    add(menu, "Filter by This &Agent", {}, [this] { filter_by_selection(FilterBy::Agent); });
    add(menu, "Filter S&essions", {"Ctrl+Shift+F"}, [this] {
        show_list_->setChecked(true);
        arrange();
        start_typing_in(this, "filter_sessions");
    });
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
    show_list_ = add(menu, "&Session List", {"Ctrl+B"}, [this] { arrange(); });
    show_list_->setIcon(icon_of(Glyph::Sidebar, Tone::Normal));
    show_list_->setCheckable(true);
    show_list_->setChecked(true);
    maximise_ = add(menu, "&Maximise Pane", {"Ctrl+M"}, [this] { arrange(); });
    maximise_->setCheckable(true);
    add(menu, "Next Te&xt Size", {"Ctrl+Shift+T"}, [this] {
        const int* larger = std::ranges::upper_bound(kTextSizes, state_.preferences.text_percent);
        set_text_size(larger == std::end(kTextSizes) ? kTextSizes[0] : *larger);
    });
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
    forward_ = add(menu, "&Forward", {"Alt+Right"}, [this] { state_.navigator.forward(); });
    back_->setIcon(icon_of(Glyph::Left, Tone::Normal));
    forward_->setIcon(icon_of(Glyph::Right, Tone::Normal));
    menu->addSeparator();
    const auto go_to = [this](Pane pane) {
        state_.navigator.show_pane(pane);
        show_view();
        focus_pane();
    };
    home_ = add(menu, "H&ome", {"Alt+Home"}, [go_to] { go_to(Pane::Home); });
    home_->setIcon(icon_of(Glyph::Home, Tone::Normal));
    home_->setCheckable(true);
    for (int tab = 0; tab < static_cast<int>(Pane::Home); ++tab) {
        const auto pane = static_cast<Pane>(tab);
        add(menu, capitalised(name_of(pane)), {"Ctrl+" + QString::number(tab + 1)}, [go_to, pane] { go_to(pane); });
    }
    menu->addSeparator();
    add(menu, "Session &List", {"Ctrl+L"}, [this] {
        show_list_->setChecked(true);
        arrange();
        session_list_->setFocus();
    });
    add(menu, "&Timeline", {"Ctrl+T"}, [this] { timeline_->setFocus(); });
    add(menu, "&Detail", {"Ctrl+D"}, [this] { detail_->setFocus(); });
    QAction* held = add(menu, "&Held Call", {"Ctrl+H"}, [this] { hold_banner_->setFocus(); });
    held->setEnabled(false);
    connect(&state_.workspace, &Workspace::held_calls_changed, held,
            [this, held] { held->setEnabled(!state_.workspace.held_calls().empty()); });
}

void MainWindow::add_help_menu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    add(menu, "&Keys and Marks", {"F1"}, [this] { open_help(this); });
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
    const std::vector<std::string>& ids = state_.view().sessions;
    if (ids.empty()) {
        Q_EMIT state_.announced("Select the sessions to report on first.");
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
    } else if (auto* story = qobject_cast<StoryView*>(focusWidget())) {
        copy(story->selection_text());
    } else if (auto* listing = qobject_cast<ListingView*>(focusWidget())) {
        listing->copy();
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
        Q_EMIT state_.announced("Copied");
    }
}

void MainWindow::filter_by_selection(FilterBy by) {
    const bool by_file = by == FilterBy::File;
    const Focus target = state_.view().focus;
    const analysis::AnalyzedPtr analyzed = current_session();
    const Index call =
        analyzed && target.kind == Focus::Kind::Call ? session::find_call(analyzed->session, target.key) : kNone;
    std::string value = by_file && target.kind == Focus::Kind::File ? target.key : "";
    if (call != kNone && by == FilterBy::Tool) {
        value = analyzed->session.calls[call].tool;
    } else if (call != kNone && by == FilterBy::Agent) {
        const Index agent = analyzed->session.calls[call].agent;
        value = agent == kNone ? analysis::kMainAgent : analyzed->session.agents[agent].id;
    } else if (call != kNone && analyzed->calls[call].touch_count > 0) {
        value = analyzed->touches[analyzed->calls[call].first_touch].effect.path;
    }
    if (value.empty()) {
        Q_EMIT state_.announced(by_file ? "Select a file, or a call that touched one, first." : "Select a call first.");
        return;
    }
    state_.navigator.show_pane(Pane::Calls);
    constexpr std::array kFilterNames{"tool", "path", "agent"};
    const std::string escaped = replace_all(value, "\"", "\\\"");
    state_.navigator.set_filter(fmt::format("{}:\"{}\"", kFilterNames[static_cast<std::size_t>(by)], escaped));
}

analysis::AnalyzedPtr MainWindow::current_session() const {
    const ViewState& view = state_.view();
    return state_.workspace.sessions()->find(view.sessions.size() == 1 ? view.sessions.front() : view.focus.session);
}

}  // namespace aftertrace::viewer
