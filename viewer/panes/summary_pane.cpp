#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

#include "models/spend_rows.h"
#include "pages/overview.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "widgets/controls.h"
#include "widgets/cost_chart.h"
#include "widgets/drawing.h"
#include "widgets/page_view.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr int kTileMargin = 8;

class TileStrip : public QWidget {
public:
    TileStrip() {
        setObjectName("figures");
        setAccessibleName("Figures");
        setFixedHeight(line_height() * 5);
    }

    void set_tiles(std::vector<Tile> tiles) {
        tiles_ = std::move(tiles);
        QStringList lines;
        for (const Tile& tile : tiles_) {
            lines << tile.label + ": " + tile.value.text + " (" + tile.note + ')';
        }
        setAccessibleDescription(lines.join('\n'));
        setToolTip(plain_tooltip(lines.join('\n')));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const int pitch = (width() - kTileMargin) / std::max(1, static_cast<int>(tiles_.size()));
        QRect box(kTileMargin, 0, pitch - kTileMargin, height());
        for (const Tile& tile : tiles_) {
            draw_tile(painter, box, tile);
            box.translate(pitch, 0);
        }
    }

private:
    static void draw_tile(QPainter& painter, const QRect& box, const Tile& tile) {
        const int line = line_height();
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().sunken);
        painter.drawRoundedRect(box, 8, 8);
        const QRect inside = box.adjusted(10, line / 2, -6, -line / 2);
        draw_cell(painter, {inside.left(), inside.top(), inside.width(), line}, muted(tile.label));
        draw_cell(painter, {inside.left(), inside.bottom() - line, inside.width(), line}, muted(tile.note));
        const double room = inside.width() / std::max(1.0, 1.0 * width_of({.text = tile.value.text, .strong = true}));
        painter.setFont(text_font(std::clamp(room, 0.8, 1.55), true));
        painter.setPen(theme()[tile.value.tone]);
        painter.drawText(inside, Qt::AlignVCenter, tile.value.text);
    }

    std::vector<Tile> tiles_;
};

class SummaryPane : public LivePane {
public:
    explicit SummaryPane(State& state)
        : LivePane(state),

          chart_(new CostChart([&state](const Focus& target) { state.navigator.focus(target); })),
          by_model_(new RowView("Cost by model", spend_columns("Model"))),
          by_agent_(new RowView("Cost by agent", spend_columns("Agent"))),
          verdicts_(add_page("Health and limits")) {
        verdicts_->fit_text();

        QBoxLayout* layout = scrolling_column_in(column_in(this));
        layout->addSpacing(line_height() * 3 / 4);
        layout->addWidget(tiles_);
        layout->addWidget(make_spend_section());
        layout->addWidget(heading_label("Health and limits, over whole sessions"));
        layout->addWidget(verdicts_);
        layout->addStretch();

        setFocusProxy(chart_);
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { invalidate(Cause::NewData); });
    }

private:
    QWidget* make_spend_section() {
        constexpr int kSpendRows = 8;
        QBoxLayout* layout = column_in(spend_);
        layout->addWidget(heading_label("Cost over time"));
        layout->addWidget(chart_);
        for (RowView* table : {by_model_, by_agent_}) {
            table->fit_rows(kSpendRows);
            layout->addSpacing(kTileMargin);
            layout->addWidget(table);
        }
        return spend_;
    }

    void resizeEvent(QResizeEvent* /*event*/) override {
        chart_->setFixedHeight(std::max(line_height() * 8, height() / 4));
    }

    void rebuild(Cause cause) override {
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), catalog = state_.workspace.catalog(), range = state_.view().range](
                const Ticket&) { return std::make_shared<Overview>(sessions, *catalog, range); },
            [this](const std::shared_ptr<const Overview>& overview) { show_overview(overview); });
    }

    void let_go() override {
        show_overview(std::make_shared<Overview>(std::make_shared<OpenSessions>(), Catalog(), TimeRange()));
    }

    /// Each part keeps the whole alive, so that the worker frees it all at once.
    void show_overview(const std::shared_ptr<const Overview>& overview) {
        tiles_->set_tiles(overview->tiles);
        chart_->set_curve({overview, &overview->curve});
        by_model_->set_rows({overview, overview->by_model.get()});
        by_agent_->set_rows({overview, overview->by_agent.get()});
        spend_->setVisible(!overview->curve.steps.empty());
        verdicts_->set_page({overview, &overview->verdicts}, false);
    }

    TileStrip* tiles_ = new TileStrip;
    QWidget* spend_ = new QWidget;
    CostChart* chart_;
    RowView* by_model_;
    RowView* by_agent_;
    PageView* verdicts_;
};

}  // namespace

QWidget* make_summary_pane(State& state) {
    return new SummaryPane(state);
}

}  // namespace aftertrace::viewer
