#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QToolButton>

#include "models/call_rows.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "queries/query.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/row_view.h"

namespace aftertrace::viewer {
namespace {

class CallsPane : public LivePane {
public:
    explicit CallsPane(State& state)
        : LivePane(state),
          table_(add_table("Calls", CallRows::columns())),
          filter_(filter_box("Filter calls", "Filter: text, /regex/, tool:NAME, outcome:failed, path:src")),
          count_(plain_label({}, Tone::Muted)),
          sort_(sort_button("Sort calls", {"By time", "By tool", "By call", "By agent", "Slowest first", "By outcome"},
                            kTimeColumn, [this](int column) { sort_by(column, column == kTookColumn); })) {
        count_->setObjectName("call_count");
        filter_->setToolTip(plain_tooltip(text_of(queries::query_help())));
        forward_arrow_keys(filter_, table_);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of({filter_, count_, sort_}));
        layout->addWidget(table_);
        setFocusProxy(table_);
        connect(&state, &State::ticked, table_, &RowView::refresh);

        table_->horizontalHeader()->setSectionsClickable(true);
        connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
            sort_by(column, column == options_.order ? !options_.descending : column == kTookColumn);
        });
        // Pressing a heading would otherwise select its column.
        disconnect(table_->horizontalHeader(), &QHeaderView::sectionPressed, table_, nullptr);
        disconnect(table_->horizontalHeader(), &QHeaderView::sectionEntered, table_, nullptr);
        connect(filter_, &QLineEdit::textChanged, this,
                [this](const QString& text) { state_.navigator.set_filter(text.toStdString()); });
        connect(filter_, &QLineEdit::returnPressed, table_, qOverload<>(&QWidget::setFocus));
    }

private:
    bool is_changed_by_move(const ViewState& from) const override {
        return LivePane::is_changed_by_move(from) || from.filter != state_.view().filter;
    }

    void sort_by(int column, bool descending) {
        options_.order = static_cast<CallColumn>(column);
        options_.descending = descending;
        sort_->menu()->actions()[column]->setChecked(true);
        table_->horizontalHeader()->setSortIndicator(column, descending ? Qt::DescendingOrder : Qt::AscendingOrder);
        table_->horizontalHeader()->setSortIndicatorShown(column != kTimeColumn || descending);
        invalidate(Cause::NewQuestion);
    }

    void rebuild(Cause cause) override {
        options_.filter = state_.view().filter;
        options_.range = state_.view().range;
        if (const QString filter = text_of(options_.filter); filter != filter_->text()) {
            filter_->setText(filter);
        }
        new_question_ = new_question_ || cause == Cause::NewQuestion;
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), options = options_](const Ticket& ticket) {
                return std::make_shared<CallRows>(sessions, options, ticket.progress());
            },
            [this](const std::shared_ptr<const CallRows>& rows) { show_rows(rows); });
    }

    void show_rows(const std::shared_ptr<const CallRows>& rows) {
        const QScrollBar* bar = table_->verticalScrollBar();
        const bool was_at_end = bar->value() == bar->maximum();
        const bool had_selection = table_->selectionModel()->hasSelection();
        const bool fresh = std::exchange(new_question_, false);
        table_->set_widest(kTimeColumn, rows->spans_days() ? "Mar 00 00:00:00" : "00:00:00");
        table_->set_widest(kAgentColumn, rows->has_several_agents() ? CallRows::columns()[kAgentColumn].widest : "");
        table_->set_rows(rows);

        const bool newest_last = options_.order == kTimeColumn && !options_.descending;
        if (table_->selectionModel()->hasSelection() && (fresh || !had_selection)) {
            table_->scroll_to_selection();
        } else if (newest_last && (fresh ? shows_live_session() : was_at_end)) {
            table_->scrollToBottom();
        } else if (fresh) {
            table_->scrollToTop();
        }
        describe(*rows);
    }

    void describe(const CallRows& rows) {
        const std::string all = report::counted(rows.calls_in_all(), "call");
        const bool whole = rows.calls_shown() == rows.calls_in_all();
        const std::string messages =
            rows.messages_shown() == 0 ? "" : ", " + report::counted(rows.messages_shown(), "message");
        count_->setText(text_of((whole ? all : report::grouped(rows.calls_shown()) + " of " + all) + messages));
        if (!rows.problem().empty()) {
            table_->set_placeholder(line_of(rows.problem()), text_of(queries::query_help()));
        } else {
            table_->set_placeholder(
                placeholder(whole ? "No calls." : "No call matches the filter and the time range."));
        }
    }

    RowView* table_;
    QLineEdit* filter_;
    QLabel* count_;
    QToolButton* sort_;
    CallOptions options_;
    bool new_question_ = true;
};

}  // namespace

QWidget* make_calls_pane(State& state) {
    return new CallsPane(state);
}

}  // namespace aftertrace::viewer
