#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include "models/spend_rows.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "widgets/controls.h"
#include "widgets/daily_chart.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr int kHomeTableRows = 6;
/// In lines of text. Any wider, and the eye cannot follow a row from its name to its cost.
constexpr int kMaxHomeWidth = 100;

struct DateChoice {
    const char* name;
    int first_day;  ///< counted from today
    int days;       ///< 0 for all time

    TimeRange dates() const {
        if (days == 0) {
            return {};
        }
        return {start_of_local_day(now(), first_day), start_of_local_day(now(), first_day + days)};
    }
};

constexpr DateChoice kDateChoices[] = {
    {"Today", 0, 1}, {"Yesterday", -1, 1}, {"7 days", -6, 7}, {"30 days", -29, 30}, {"All time", 0, 0}};

class HomePane : public LivePane {
public:
    explicit HomePane(State& state)
        : LivePane(state),
          secrets_job_(state.workspace.worker(Workspace::Lane::Queries)),
          attention_(add_session_table("Needs attention", Home::attention_columns())),
          secrets_(add_session_table("Secrets to rotate", Home::attention_columns())),
          chart_(new DailyChart([&state](const TimeRange& day) { state.navigator.set_dates(day); })),
          sessions_(add_session_table("Most expensive", Home::session_columns())) {
        auto* column = new QWidget;
        column->setMaximumWidth(kMaxHomeWidth * line_height());
        auto* centred = new QHBoxLayout(this);
        centred->setContentsMargins(0, 0, 0, 0);
        centred->addWidget(column);
        QBoxLayout* page = column_in(column);
        page->addWidget(make_date_bar());
        QBoxLayout* layout = scrolling_column_in(page);
        layout->addWidget(attention_heading_);
        layout->addWidget(attention_);
        layout->addWidget(secrets_);
        layout->addWidget(heading_label("Cost by day"));
        layout->addWidget(chart_);
        layout->addWidget(heading_label("Most expensive sessions"));
        layout->addWidget(sessions_);
        for (RowView* table : {by_project_, by_model_}) {
            table->fit_rows(kHomeTableRows);
            layout->addSpacing(line_height());
            layout->addWidget(table);
        }
        layout->addStretch();
        secrets_->hide();
        // So that their columns line up, whichever of them scrolls.
        keep_room_for_scroll_bar(attention_);
        keep_room_for_scroll_bar(secrets_);
        sessions_->set_placeholder("None.");
        setFocusProxy(attention_);
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { invalidate(Cause::NewData); });
        connect(&state.workspace, &Workspace::held_calls_changed, this, [this] { invalidate(Cause::NewData); });
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override {
        for (RowView* table : {attention_, secrets_, sessions_, by_project_, by_model_}) {
            table->fit_rows(std::max(kHomeTableRows, height() / line_height() / 8));
        }
    }

    QWidget* make_date_bar() {
        QWidgetList controls;
        for (const DateChoice& choice : kDateChoices) {
            QToolButton* button = toggle_button(choice.name, choice.name);
            const auto show_choice = [this, button, &choice] {
                button->setChecked(state_.view().dates == choice.dates());
            };
            connect(button, &QToolButton::clicked, this, [this, &choice, show_choice] {
                state_.navigator.set_dates(choice.dates());
                show_choice();
            });
            connect(&state_.navigator, &Navigator::moved, button, show_choice);
            show_choice();
            controls << button;
        }
        total_->setObjectName("home_total");
        total_->setFont(text_font(1.15, true));
        total_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        controls << total_;
        return bar_of(controls, static_cast<int>(controls.size()) - 1);
    }

    /// A click or Enter opens a row's session: at its triage, if the row is about a finding or a secret.
    RowView* add_session_table(const QString& name, Columns columns) {
        auto* table = new RowView(name, std::move(columns));
        table->horizontalHeader()->hide();
        table->fit_rows(kHomeTableRows);
        const auto open_session = [this, table] {
            const Row row = table->table().row_at(table->currentIndex().row());
            const Glyph mark = row.cells.front().glyph;
            state_.navigator.show_session(row.target.session,
                                          mark == Glyph::Warning || mark == Glyph::Key ? Pane::Triage : Pane::Story);
        };
        connect(table, &RowView::clicked, this, open_session);
        connect(table, &RowView::open_requested, this, open_session);
        return table;
    }

    bool is_changed_by_move(const ViewState& from) const override { return from.dates != state_.view().dates; }

    void rebuild(Cause cause) override {
        const CatalogPtr& catalog = state_.workspace.catalog();
        const TimeRange& dates = state_.view().dates;
        job_.run(
            cause,
            [catalog, held = state_.workspace.held_calls(), dates](const Ticket&) {
                return std::make_shared<Home>(*catalog, held, dates);
            },
            [this](const std::shared_ptr<const Home>& home) { show_home(home); });
        if (catalog->snapshot) {
            secrets_job_.run(
                cause,
                [snapshot = state_.workspace.snapshot(), dates](const Ticket& ticket) {
                    return rotation_rows(*snapshot, dates, ticket.progress());
                },
                [this](const RowsPtr& rows) {
                    secrets_->set_rows(rows);
                    show_tables_with_rows();
                });
        }
    }

    void show_tables_with_rows() {
        const bool has_secrets = secrets_->table().rowCount() > 0;
        const int count = attention_->table().rowCount() + secrets_->table().rowCount();
        attention_heading_->setText(count == 0 ? "Needs attention" : QString("Needs attention (%1)").arg(count));
        secrets_->setVisible(has_secrets);
        attention_->setVisible(attention_->table().rowCount() > 0 || !has_secrets);
    }

    void show_home(const std::shared_ptr<const Home>& home) {
        total_->setText(home->total);
        attention_->set_rows(home->attention);
        attention_->set_placeholder(state_.workspace.catalog()->loading ? "Reading the store…" : "Nothing.");
        chart_->setVisible(!home->total.isEmpty());
        chart_->set_spend({home, &home->daily});
        sessions_->set_rows(home->sessions);
        by_project_->set_rows(home->by_project);
        by_model_->set_rows(home->by_model);
        show_tables_with_rows();
    }

    Job secrets_job_;
    QLabel* total_ = shrinking(plain_label());
    QLabel* attention_heading_ = heading_label("Needs attention");
    RowView* attention_;
    RowView* secrets_;
    DailyChart* chart_;
    RowView* sessions_;
    RowView* by_project_ = new RowView("Spend by project", spend_columns("Project"));
    RowView* by_model_ = new RowView("Spend by model", spend_columns("Model"));
};

}  // namespace

QWidget* make_home_pane(State& state) {
    return new HomePane(state);
}

}  // namespace aftertrace::viewer
