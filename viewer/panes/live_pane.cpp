#include "panes/live_pane.h"

#include <QClipboard>
#include <QGuiApplication>

#include "widgets/page_view.h"
#include "widgets/row_view.h"

namespace aftertrace::viewer {

LivePane::LivePane(State& state, Workspace::Lane lane) : state_(state), job_(state.workspace.worker(lane)) {
    setObjectName("sheet");
    setAttribute(Qt::WA_StyledBackground);
    connect(&state.workspace, &Workspace::sessions_changed, this, &LivePane::take_sessions);
    connect(&state.navigator, &Navigator::moved, this, [this](const ViewState& from) {
        if (is_changed_by_move(from)) {
            invalidate(Cause::NewQuestion);
        }
    });
}

void LivePane::take_sessions(Cause cause) {
    // A hidden pane would otherwise keep a session in memory long after another was selected.
    if (cause == Cause::NewQuestion && !isVisible()) {
        for (RowView* table : tables_) {
            table->set_rows(std::make_shared<ListedRows>());
        }
        let_go();
    }
    invalidate(cause);
}

void LivePane::invalidate(Cause cause) {
    stale_ = !isVisible();
    if (stale_) {
        job_.cancel();
    } else {
        rebuild(cause);
    }
}

void LivePane::showEvent(QShowEvent* /*event*/) {
    if (stale_) {
        invalidate(Cause::NewQuestion);
    }
}

QString LivePane::placeholder(const QString& nothing) const {
    const OpenSessions& sessions = *state_.workspace.sessions();
    if (sessions.loading) {
        return "Loading…";
    }
    if (sessions.loaded.empty()) {
        return sessions.ids.empty() ? "No session is selected." : "The session cannot be read.";
    }
    return nothing;
}

bool LivePane::shows_live_session() const {
    const std::vector<std::string>& ids = state_.view().sessions;
    const analysis::Summary* summary = ids.size() == 1 ? state_.workspace.catalog()->find(ids.front()) : nullptr;
    return summary != nullptr && summary->is_live(now());
}

void LivePane::copy(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    Q_EMIT state_.announced("Copied");
}

RowView* LivePane::add_table(const QString& name, Columns columns) {
    auto* table = new RowView(name, std::move(columns));
    tables_.push_back(table);
    connect(table, &RowView::chosen, &state_.navigator, &Navigator::focus);
    connect(table, &RowView::open_requested, &state_.navigator, &Navigator::reveal);
    connect(table, &RowView::fold_toggled, this, [this](const std::string& key) {
        folds_.toggle(key);
        invalidate(Cause::NewQuestion);
    });
    connect(&state_.navigator, &Navigator::moved, table, [this, table] { table->show_focus(state_.view().focus); });
    table->show_focus(state_.view().focus);
    return table;
}

PageView* LivePane::add_page(const QString& name) {
    auto* page = new PageView(name);
    connect(page, &PageView::followed, &state_.navigator, &Navigator::focus);
    connect(page, &PageView::copied, this, &LivePane::copy);
    return page;
}

}  // namespace aftertrace::viewer
