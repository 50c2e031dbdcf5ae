#include "app/top_bar.h"

#include <QAction>
#include <QPushButton>
#include <QToolButton>

#include "live/state.h"
#include "report/text/units.h"
#include "report/text/verification.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

QToolButton* chip(const QString& name) {
    auto* button = new QToolButton;
    set_names(button, name);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->hide();
    return button;
}

QString range_text(const TimeRange& range) {
    const QString since = text_of(report::time_of_day(range.since));
    if (range.until == INT64_MAX) {
        return "From " + since;
    }
    const QString until = text_of(report::time_of_day(range.until));
    if (range.since == 0) {
        return "Until " + until;
    }
    return since + " to " + until + " (" + text_of(report::duration(range.until - range.since)) + ')';
}

QString dates_text(const TimeRange& dates) {
    const QString first = date_text(dates.since);
    const QString last = date_text(dates.until - 1);
    return first == last ? first : first.section(' ', 1, 2) + " to " + last.section(' ', 1, 2);
}

/// Shows while a range of the view is set, and a click clears it.
QToolButton* make_clearing_chip(State& state, const QString& name, TimeRange ViewState::*range,
                                QString (*text_of_range)(const TimeRange&), void (Navigator::*set)(const TimeRange&)) {
    QToolButton* button = chip(name);
    button->setIcon(icon_of(Glyph::Cross, Tone::Accent));
    button->setToolTip(name);
    const auto update = [=, &state] {
        const TimeRange& shown = state.view().*range;
        button->setText(shown.is_set() ? text_of_range(shown) : QString());
        button->setVisible(shown.is_set());
    };
    QObject::connect(button, &QToolButton::clicked, &state, [&state, set] { (state.navigator.*set)({}); });
    QObject::connect(&state.navigator, &Navigator::moved, button, update);
    QTimer::singleShot(0, button, update);
    return button;
}

void show_audit(QToolButton* button, const Auditor::Audit& audit, const Catalog& catalog) {
    const evidence::Verification& verification = audit.verification;
    Cell look{"Not verified", Tone::Muted, Glyph::Ring, Tone::Warning};
    std::string why = audit.problem;
    if (!verification.problems.empty()) {
        look = integrity_cell(evidence::Integrity::Broken);
        why = verification.problems.front().message;
    } else if (!verification.sessions.empty() && (audit.problem.empty() || !verification.ok())) {
        look = integrity_cell(verification.sessions.front().integrity);
        why = report::integrity_text(verification.sessions.front());
        const analysis::Summary* summary = catalog.find(verification.sessions.front().session);
        if (look.glyph_tone == Tone::Warning && summary != nullptr && summary->is_live(now())) {
            look = {"Signed when the turn ends", Tone::Muted, Glyph::Shield, Tone::Muted};
        }
    }
    button->setText(look.text);
    button->setIcon(icon_of(look.glyph, look.glyph_tone));
    button->setToolTip(plain_tooltip(line_of(why) + "\nClick for what that proves."));
    button->setAccessibleDescription(line_of(why));
}

QToolButton* make_audit_chip(State& state) {
    QToolButton* button = chip("Verification");
    QObject::connect(button, &QToolButton::clicked, &state, [&state] {
        const auto& sessions = state.auditor.audit()->verification.sessions;
        state.navigator.focus(sessions.empty() ? Focus() : Focus{Focus::Kind::Session, sessions.front().session});
    });
    const auto update = [&state, button] {
        button->setVisible(state.auditor.audit() != nullptr);
        if (state.auditor.audit()) {
            show_audit(button, *state.auditor.audit(), *state.workspace.catalog());
        }
    };
    QObject::connect(&state.auditor, &Auditor::changed, button, update);
    QObject::connect(&state.workspace, &Workspace::catalog_changed, button, update);
    QTimer::singleShot(0, button, update);
    return button;
}

QToolButton* button_for(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    set_names(button, action->iconText() + " button");
    return button;
}

}  // namespace

QWidget* make_top_bar(State& state, const QList<QAction*>& actions, QAction* search) {
    QPushButton* button =
        push_button("Search button", " Search everything    " + search->shortcut().toString(QKeySequence::NativeText));
    button->setAccessibleName("Search everything");
    button->setIcon(icon_of(Glyph::Search));
    button->setMinimumWidth(line_height() * 8);
    QObject::connect(button, &QPushButton::clicked, search, &QAction::trigger);
    QWidgetList controls;
    for (QAction* action : actions) {
        controls << button_for(action);
    }
    controls << button;
    const auto stretched = static_cast<int>(controls.size());
    controls << new QWidget
             << make_clearing_chip(state, "Clear the dates", &ViewState::dates, dates_text, &Navigator::set_dates)
             << make_clearing_chip(state, "Clear the time range", &ViewState::range, range_text, &Navigator::set_range)
             << make_audit_chip(state);
    QWidget* bar = bar_of(controls, stretched);
    bar->setObjectName("top_bar");
    return bar;
}

}  // namespace aftertrace::viewer
