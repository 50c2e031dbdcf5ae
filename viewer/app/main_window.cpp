#include "app/main_window.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QMouseEvent>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>

#include "app/background_tasks.h"
#include "app/top_bar.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/panes.h"
#include "widgets/timeline_view.h"

namespace aftertrace::viewer {
namespace {

constexpr int kMessageMillis = 15000;

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

QString splitter_key(std::size_t index) {
    return "layout/splitter" + QString::number(index);
}

}  // namespace

MainWindow::MainWindow(State& state, const Locations& own)
    : state_(state),
      own_(own),
      tasks_(new BackgroundTasks(state, own)),
      timeline_(new TimelineView(state)),
      sessions_(make_sessions_pane(state)),
      detail_(make_detail_pane(state)),
      hold_banner_(make_hold_banner(state)),
      tabs_(new QTabWidget),
      pages_(new QStackedWidget),
      store_label_(shrinking(plain_label({}, Tone::Muted))) {
    add_menus();
    lay_out();
    follow_state();
    resize(QSize(line_height() * 92, line_height() * 56).boundedTo(screen()->availableSize()));
    sessions_->setFocus();
}

void MainWindow::lay_out() {
    tabs_->setObjectName("panes");
    tabs_->tabBar()->setAccessibleName("Panes");
    tabs_->tabBar()->setDrawBase(false);
    tabs_->tabBar()->setExpanding(false);
    tabs_->setDocumentMode(true);
    tabs_->addTab(make_summary_pane(state_), "Summary");
    tabs_->addTab(make_calls_pane(state_), "Calls");
    tabs_->addTab(make_files_pane(state_), "Files");
    tabs_->addTab(make_secrets_pane(state_), "Secrets");
    tabs_->addTab(make_processes_pane(state_), "Processes");

    auto* analyzed = new QWidget;
    splitters_[2] = split(Qt::Horizontal, tabs_, detail_);
    splitters_[1] = split(Qt::Vertical, timeline_, splitters_[2]);
    splitters_[0] = split(Qt::Horizontal, sessions_, analyzed);
    splitters_[0]->setStretchFactor(1, 1);
    splitters_[1]->setStretchFactor(1, 1);
    QBoxLayout* review_layout = column_in(analyzed);
    review_layout->addWidget(make_top_bar(state_, back_, forward_, search_));
    review_layout->addWidget(splitters_[1]);
    pages_->addWidget(splitters_[0]);
    pages_->addWidget(make_welcome(state_, *tasks_));

    setCentralWidget(new QWidget);
    QBoxLayout* layout = column_in(centralWidget());
    layout->addWidget(hold_banner_);
    layout->addWidget(tasks_);
    layout->addWidget(pages_, 1);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(store_label_);
    store_label_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    store_label_->setIndent(8);
}

void MainWindow::follow_state() {
    connect(tabs_, &QTabWidget::currentChanged, this,
            [this](int tab) { state_.navigator.show_pane(static_cast<Pane>(tab)); });
    connect(&state_.navigator, &Navigator::moved, this, &MainWindow::show_place);
    connect(&state_.workspace, &Workspace::catalog_changed, this, &MainWindow::show_store);
    connect(&state_.workspace, &Workspace::held_calls_changed, this, &MainWindow::update_title);
    connect(&state_.workspace, &Workspace::opened_changed, this, [this] {
        update_processes_tab();
        show_store();
    });
    connect(&state_, &State::said, this,
            [this](const QString& text) { statusBar()->showMessage(text, kMessageMillis); });
    show_place();
    update_title();
}

void MainWindow::show_place() {
    back_->setEnabled(state_.navigator.can_go_back());
    forward_->setEnabled(state_.navigator.can_go_forward());
    const QSignalBlocker quiet(tabs_);
    update_processes_tab();
    tabs_->setCurrentIndex(static_cast<int>(state_.place().pane));
}

void MainWindow::update_processes_tab() {
    const auto& loaded = state_.workspace.opened()->loaded;
    const bool wanted =
        state_.place().pane == Pane::Processes || std::any_of(loaded.begin(), loaded.end(), [](const auto& analyzed) {
            return !analyzed->session.processes.processes.empty();
        });
    if (const int tab = static_cast<int>(Pane::Processes); wanted != tabs_->isTabVisible(tab)) {
        tabs_->setTabVisible(tab, wanted);
    }
}

void MainWindow::show_store() {
    const Catalog& catalog = *state_.workspace.catalog();
    const bool loading = catalog.loading || state_.workspace.opened()->loading;
    pages_->setCurrentIndex(!catalog.loading && catalog.summaries.empty() ? 1 : 0);
    const bool counted = !catalog.loading || !catalog.summaries.empty();
    store_label_->setText((loading ? "Loading…  " : "") +
                          (counted ? text_of(report::counted(catalog.summaries.size(), "session")) + " in " : "") +
                          path_text(state_.workspace.locations().store, {.home = own_.home}));
}

void MainWindow::update_title() {
    const std::size_t held = state_.workspace.held_calls().size();
    setWindowTitle(held == 0 ? "aftertrace" : text_of(report::counted(held, "call")) + " held - aftertrace");
}

void MainWindow::reset_layout() {
    const int line = line_height();
    const int side = std::clamp(width() / 5, line * 19, line * 28);
    const int top = std::clamp(height() / 5, line * 11 + 20, line * 20);
    splitters_[0]->setSizes({side, width() - side});
    splitters_[1]->setSizes({top, splitters_[1]->height() - top});
    splitters_[2]->setSizes({width() * 61, width() * 39});
    laid_out_ = true;
}

void MainWindow::set_scheme(Scheme scheme) {
    scheme_ = scheme;
    scheme_actions_[static_cast<int>(scheme)]->setChecked(true);
    apply_scheme(scheme);
}

void MainWindow::remember_layout() {
    if (own_.config.empty()) {
        return;
    }
    settings_file_ = text_of(own_.config + "/viewer.ini");
    const QSettings settings(settings_file_, QSettings::IniFormat);
    restoreGeometry(settings.value("layout/geometry").toByteArray());
    laid_out_ = true;
    for (std::size_t index = 0; index < splitters_.size(); ++index) {
        laid_out_ = splitters_[index]->restoreState(settings.value(splitter_key(index)).toByteArray()) && laid_out_;
    }
    set_scheme(from_name<Scheme>(settings.value("theme").toString().toStdString()).value_or(Scheme::System));
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
    if (!laid_out_) {
        reset_layout();
    }
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    if (settings_file_.isEmpty()) {
        return;
    }
    QSettings settings(settings_file_, QSettings::IniFormat);
    settings.setValue("theme", text_of(name_of(scheme_)));
    settings.setValue("layout/geometry", saveGeometry());
    for (std::size_t index = 0; index < splitters_.size(); ++index) {
        settings.setValue(splitter_key(index), splitters_[index]->saveState());
    }
}

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    edit_menu_->popup(event->globalPos());
}

void MainWindow::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::BackButton) {
        state_.navigator.back();
    } else if (event->button() == Qt::ForwardButton) {
        state_.navigator.forward();
    }
}

}  // namespace aftertrace::viewer
