#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

#include "panes/live_pane.h"
#include "panes/panes.h"
#include "queries/standing.h"
#include "report/text/review_text.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

/// A line that is cut short rather than wrapped, and can be clicked.
class VerdictButton : public QAbstractButton {
public:
    VerdictButton() {
        set_names(this, "Verdict");
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(line_height() + 10);
    }

    void set_cell(const Cell& cell) {
        cell_ = cell;
        setAccessibleDescription(cell.text);
        setToolTip(plain_tooltip(cell.text));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        draw_cell(painter, rect().adjusted(4, 0, 0, 0), cell_);
        if (hasFocus()) {
            painter.fillRect(0, height() - 2, width(), 2, theme()[Tone::Accent]);
        }
    }

private:
    Cell cell_;
};

Cell verdict_cell(const queries::Review& standing) {
    const report::ReviewVerdict verdict = report::review_verdict(standing);
    const QString text = line_of(verdict.text);
    switch (verdict.tone) {
        case report::Tone::Good:
            return {text, Tone::Normal, Glyph::Check, Tone::Good};
        case report::Tone::Plain:
            return {text, Tone::Normal, Glyph::Ring, Tone::Muted};
        case report::Tone::Warning:
            return {text, Tone::Normal, Glyph::Warning, Tone::Warning};
        default:
            return {text, Tone::Danger, Glyph::Warning};
    }
}

class VerdictBar : public LivePane {
public:
    explicit VerdictBar(State& state) : LivePane(state) {
        setObjectName("verdict_bar");
        failed_test_->setCheckable(false);
        failed_test_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        failed_test_->setIcon(icon_of(Glyph::Cross, Tone::Danger));
        failed_test_->hide();
        QWidget* bar = bar_of({sentence_, failed_test_});
        bar->layout()->setContentsMargins(8, 2, 8, 2);
        column_in(this)->addWidget(bar);
        connect(&state.secrets, &SecretWatch::changed, this, [this] { invalidate(Cause::NewData); });
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        connect(sentence_, &QAbstractButton::clicked, this, [this] { state_.navigator.show_pane(Pane::Triage); });
        connect(failed_test_, &QAbstractButton::clicked, this, [this] { state_.navigator.reveal(Focus(test_)); });
    }

private:
    /// It speaks of whole sessions, so that a time range cannot make them look clean.
    bool is_changed_by_move(const ViewState& /*from*/) const override { return false; }

    void rebuild(Cause cause) override {
        const OpenSessionsPtr& sessions = state_.workspace.sessions();
        if (sessions->loading || sessions->loaded.empty()) {
            job_.cancel();
            sentence_->set_cell(muted(placeholder({})));
            failed_test_->hide();
            return;
        }
        job_.run(
            cause,
            [sessions, secrets = state_.secrets.flows()](const Ticket&) {
                return std::make_shared<queries::Review>(
                    queries::standing_of(sessions->loaded, *secrets, sessions->snapshot->prices()));
            },
            [this, known = state_.secrets.is_known()](const std::shared_ptr<const queries::Review>& standing) {
                const Cell cell = verdict_cell(*standing);
                sentence_->set_cell(known || cell.glyph == Glyph::Warning ? cell : muted("Looking for secrets…"));
                const std::optional<queries::LastTest>& test = standing->last_test;
                test_ =
                    test && test->passed == false ? Focus::call(test->origin.session, test->origin.call_id) : Focus();
                failed_test_->setVisible(static_cast<bool>(test_));
            });
    }

    VerdictButton* sentence_ = new VerdictButton;
    QToolButton* failed_test_ = toggle_button("Show the failed tests", "Tests failed");
    Focus test_;
};

}  // namespace

QWidget* make_verdict_bar(State& state) {
    return new VerdictBar(state);
}

}  // namespace aftertrace::viewer
