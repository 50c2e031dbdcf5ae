#include "app/main_window.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QMouseEvent>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <algorithm>

#include "app/background_tasks.h"
#include "app/top_bar.h"
#include "app/welcome.h"
#include "panes/panes.h"
#include "report/text/units.h"
#include "timeline/timeline_view.h"
#include "widgets/controls.h"

namespace aftertrace::viewer {
namespace {

constexpr int kMessageMillis = 15000;
/// In lines of text, so 1,200 pixels at the usual size. Below it, the detail goes under the tabs and the list away.
constexpr int kMinWideWindow = 80;

/// In the order of Pane.
constexpr std::array kPaneMakers{make_story_pane, make_changes_pane, make_triage_pane,  make_summary_pane,
                                 make_calls_pane, make_files_pane,   make_secrets_pane, make_processes_pane};
static_assert(kPaneMakers.size() == static_cast<std::size_t>(Pane::Home));

}  // namespace

MainWindow::MainWindow(State& state, const Locations& own)
    : state_(state),
      own_(own),
      tasks_(new BackgroundTasks(state, own)),
      store_label_(shrinking(plain_label({}, Tone::Muted))) {
    add_menus();
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(store_label_);
    store_label_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    store_label_->setIndent(8);
    resize(QSize(line_height() * 92, line_height() * 56).boundedTo(screen()->availableSize()));
    make_panes();
    follow_state();
    notify_of_holds(state, this);
}

QWidget* MainWindow::make_review_page() {
    tabs_ = new QTabWidget;
    tabs_->setObjectName("panes");
    tabs_->tabBar()->setAccessibleName("Panes");
    tabs_->tabBar()->setDrawBase(false);
    tabs_->tabBar()->setExpanding(false);
    tabs_->setDocumentMode(true);
    for (std::size_t pane = 0; pane < kPaneMakers.size(); ++pane) {
        tabs_->addTab(kPaneMakers[pane](state_), capitalised(kEnumNames<Pane>[pane]));
    }
    connect(tabs_, &QTabWidget::currentChanged, tabs_,
            [this](int tab) { state_.navigator.show_pane(static_cast<Pane>(tab)); });
    timeline_ = new TimelineView(state_);
    detail_ = make_detail_pane(state_);
    detail_splitter_ = split_between(narrow_ ? Qt::Vertical : Qt::Horizontal, tabs_, detail_);
    timeline_splitter_ = split_between(Qt::Vertical, timeline_, detail_splitter_);
    timeline_splitter_->setStretchFactor(1, 1);
    connect(timeline_, &TimelineView::wanted_height_changed, this, &MainWindow::fit_timeline);

    auto* page = new QWidget;
    QBoxLayout* layout = column_in(page);
    layout->addWidget(make_verdict_bar(state_));
    layout->addWidget(timeline_splitter_);
    return page;
}

void MainWindow::make_panes() {
    review_ = new QStackedWidget;
    review_->addWidget(make_review_page());
    review_->addWidget(make_home_pane(state_));
    auto* right = new QWidget;
    QBoxLayout* right_layout = column_in(right);
    right_layout->addWidget(make_top_bar(state_, {show_list_, home_, back_, forward_}, search_));
    right_layout->addWidget(review_);

    session_list_ = make_sessions_pane(state_);
    list_splitter_ = split_between(Qt::Horizontal, session_list_, right);
    list_splitter_->setStretchFactor(1, 1);
    pages_ = new QStackedWidget;
    pages_->addWidget(list_splitter_);
    pages_->addWidget(make_welcome(state_, *tasks_));
    hold_banner_ = make_hold_banner(state_);

    auto* central = new QWidget;
    QBoxLayout* layout = column_in(central);
    const bool importing = tasks_->isVisible();
    layout->addWidget(hold_banner_);
    layout->addWidget(tasks_);
    layout->addWidget(pages_, 1);
    delete takeCentralWidget();
    setCentralWidget(central);
    tasks_->setVisible(importing);
    session_list_->setFocus();
    show_view();
    show_store();
}

void MainWindow::follow_state() {
    connect(&state_.navigator, &Navigator::moved, this, &MainWindow::show_view);
    connect(&state_.navigator, &Navigator::revealed, this, &MainWindow::focus_pane);
    connect(&state_.workspace, &Workspace::catalog_changed, this, &MainWindow::show_store);
    connect(&state_.workspace, &Workspace::held_calls_changed, this, &MainWindow::update_title);
    connect(&state_.workspace, &Workspace::sessions_changed, this, [this] {
        update_processes_tab();
        show_store();
    });
    connect(&state_, &State::announced, this,
            [this](const QString& text) { statusBar()->showMessage(text, kMessageMillis); });
    update_title();
}

void MainWindow::show_view() {
    const bool at_home = state_.view().pane == Pane::Home;
    back_->setEnabled(state_.navigator.can_go_back());
    forward_->setEnabled(state_.navigator.can_go_forward());
    home_->setChecked(at_home);
    const QSignalBlocker quiet(tabs_);
    update_processes_tab();
    if (!at_home) {
        tabs_->setCurrentIndex(static_cast<int>(state_.view().pane));
    }
    review_->setCurrentIndex(at_home ? 1 : 0);
    arrange();
}

void MainWindow::focus_pane() {
    (state_.view().pane == Pane::Home ? review_->currentWidget() : tabs_->currentWidget())->setFocus();
}

void MainWindow::update_processes_tab() {
    const auto& loaded = state_.workspace.sessions()->loaded;
    const bool wanted = state_.view().pane == Pane::Processes || std::ranges::any_of(loaded, [](const auto& analyzed) {
                            return !analyzed->session.processes.processes.empty();
                        });
    if (const int tab = static_cast<int>(Pane::Processes); wanted != tabs_->isTabVisible(tab)) {
        tabs_->setTabVisible(tab, wanted);
    }
}

void MainWindow::show_store() {
    const Catalog& catalog = *state_.workspace.catalog();
    const bool loading = catalog.loading || state_.workspace.sessions()->loading;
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

void MainWindow::arrange() {
    if (const bool narrow = width() < kMinWideWindow * line_height(); narrow != std::exchange(narrow_, narrow)) {
        show_list_->setChecked(!narrow);
        detail_splitter_->setOrientation(narrow ? Qt::Vertical : Qt::Horizontal);
        reset_layout();
    }
    const ViewState& view = state_.view();
    const bool alone = maximise_->isChecked();
    // The story has replies and thinking in full already, and where room is short they are not shown twice.
    const Focus::Kind kind = view.focus.kind;
    const bool is_text = kind == Focus::Kind::Message || kind == Focus::Kind::Thought;
    const bool is_in_story = view.pane == Pane::Story && is_text;
    const bool has_detail = view.pane != Pane::Changes && (!narrow_ || (view.focus && !is_in_story));
    const bool has_list = show_list_->isChecked() && !alone;
    if (!has_list && session_list_->isAncestorOf(focusWidget())) {
        focus_pane();
    }
    session_list_->setVisible(has_list);
    timeline_->setVisible(!alone);
    detail_->setVisible(has_detail && !alone);
}

void MainWindow::reset_layout() {
    const int line = line_height();
    const int side = std::clamp(width() / 5, line * 18, line * 28);

    list_splitter_->setSizes({side, width() - side});
    fit_timeline();
    detail_splitter_->setSizes({width() * 63, width() * 37});
    laid_out_ = true;
}

void MainWindow::fit_timeline() {
    const int top = std::min(timeline_->wanted_height(), height() / 4);
    timeline_splitter_->setSizes({top, std::max(top, timeline_splitter_->height() - top)});
}

void MainWindow::set_text_size(int percent) {
    state_.preferences.text_percent = percent;
    apply_text_size(percent);
    make_panes();
    reset_layout();
}

void MainWindow::set_scheme(Scheme scheme) {
    scheme_ = scheme;
    scheme_actions_[static_cast<int>(scheme)]->setChecked(true);
    apply_scheme(scheme);
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
    if (!laid_out_) {
        reset_layout();
    }
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    save_layout();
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
