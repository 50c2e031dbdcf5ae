#include "app/top_bar.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "app/background_tasks.h"
#include "report/text/units.h"
#include "report/text/verification.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

QLabel* centred(QLabel* label) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    return label;
}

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

QToolButton* make_range_chip(State& state) {
    QToolButton* button = chip("Clear the time range");
    button->setIcon(icon_of(Glyph::Cross, Tone::Accent));
    button->setToolTip("Every pane shows this time range only. Click or press Esc to clear it.");
    QObject::connect(button, &QToolButton::clicked, &state, [&state] { state.navigator.set_range({}); });
    QObject::connect(&state.navigator, &Navigator::moved, button, [&state, button] {
        const TimeRange& range = state.place().range;
        button->setText(range.is_set() ? range_text(range) : QString());
        button->setVisible(range.is_set());
    });
    return button;
}

void show_audit(QToolButton* button, const Auditor::Audit& audit) {
    const evidence::Verification& verification = audit.verification;
    Cell look{"Not verified", Tone::Muted, Glyph::Ring, Tone::Warning};
    std::string why = audit.problem;
    if (!verification.problems.empty()) {
        look = integrity_cell(evidence::Integrity::Broken);
        why = verification.problems.front().message;
    } else if (!verification.sessions.empty() && (audit.problem.empty() || !verification.ok())) {
        look = integrity_cell(verification.sessions.front().integrity);
        why = report::integrity_text(verification.sessions.front());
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
    QObject::connect(&state.auditor, &Auditor::changed, button, [&state, button] {
        button->setVisible(state.auditor.audit() != nullptr);
        if (state.auditor.audit()) {
            show_audit(button, *state.auditor.audit());
        }
    });
    return button;
}

QToolButton* button_for(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

}  // namespace

QWidget* make_welcome(State& state, BackgroundTasks& tasks) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/aftertrace.png").pixmap(line_height() * 5));
    QLabel* title = plain_label();
    title->setFont(text_font(1.8, true));
    QLabel* reason = plain_label({}, Tone::Muted);
    reason->setObjectName("welcome_text");
    QLabel* command = plain_label("aftertrace setup --write");
    command->setFont(mono_font());
    command->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QPushButton* import = push_button("Import history", "Import my Claude Code history", true);
    QPushButton* example = push_button("Show the example", "Show the example");

    auto* card = new QWidget;
    card->setFixedWidth(line_height() * 34);
    QBoxLayout* lines = column_in(card);
    lines->setSpacing(line_height() * 3 / 4);
    for (QLabel* label : {logo, title, reason}) {
        lines->addWidget(centred(label));
    }
    lines->addWidget(bar_of({import, example}, -1), 0, Qt::AlignHCenter);
    lines->addWidget(centred(plain_label("To record sessions from now on, run this in a terminal:", Tone::Muted)));
    lines->addWidget(centred(command));

    auto* page = new QWidget;
    page->setObjectName("sheet");
    page->setFocusProxy(import);
    QBoxLayout* layout = column_in(page);
    layout->addStretch(2);
    layout->addWidget(card, 0, Qt::AlignHCenter);
    layout->addStretch(3);

    QObject::connect(import, &QPushButton::clicked, &tasks, &BackgroundTasks::import_history);
    QObject::connect(example, &QPushButton::clicked, &tasks, &BackgroundTasks::show_example);
    QObject::connect(&state.workspace, &Workspace::catalog_changed, page, [&state, title, reason] {
        const std::string& problem = state.workspace.catalog()->problem;
        title->setText(problem.empty() ? "Nothing is recorded yet" : "The store cannot be read");
        reason->setText(problem.empty() ? "See what your coding agents ran, changed and spent. "
                                          "Secrets are redacted, and nothing leaves this machine."
                                        : line_of(problem));
        set_tone(reason, problem.empty() ? Tone::Muted : Tone::Danger);
    });
    return page;
}

QWidget* make_top_bar(State& state, QAction* back, QAction* forward, QAction* search) {
    QPushButton* button =
        push_button("Search button", " Search everything    " + search->shortcut().toString(QKeySequence::NativeText));
    button->setAccessibleName("Search everything");
    button->setIcon(icon_of(Glyph::Search));
    button->setMinimumWidth(line_height() * 18);
    QObject::connect(button, &QPushButton::clicked, search, &QAction::trigger);
    QWidget* bar = bar_of(
        {button_for(back), button_for(forward), button, new QWidget, make_range_chip(state), make_audit_chip(state)},
        3);
    bar->setObjectName("top_bar");
    return bar;
}

}  // namespace aftertrace::viewer
