#include "app/welcome.h"

#include <QBoxLayout>
#include <QIcon>
#include <QLabel>
#include <QPushButton>

#include "app/background_tasks.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

QLabel* centred(QLabel* label) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    return label;
}

}  // namespace

QWidget* make_welcome(State& state, BackgroundTasks& tasks) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/aftertrace.png").pixmap(line_height() * 5));
    logo->setAlignment(Qt::AlignCenter);
    logo->setMinimumHeight(line_height() * 5);
    QLabel* title = plain_label();
    title->setFont(text_font(1.8, true));
    QLabel* reason = plain_label({}, Tone::Muted);
    reason->setObjectName("welcome_text");
    QLabel* command = plain_label("aftertrace setup --write");
    command->setFont(mono_font());
    command->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QPushButton* import = push_button("Import history", "Import my history", true);
    QPushButton* example = push_button("Show the example", "Show the example");

    auto* card = new QWidget;
    card->setFixedWidth(line_height() * 34);
    QBoxLayout* lines = column_in(card);
    lines->setSpacing(line_height() * 3 / 4);
    lines->addWidget(logo);
    for (QLabel* label : {title, reason}) {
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
    const auto update = [&state, title, reason] {
        const std::string& problem = state.workspace.catalog()->problem;
        title->setText(problem.empty() ? "Nothing is recorded yet" : "The store cannot be read");
        reason->setText(problem.empty() ? "See what your coding agents ran, changed and spent. "
                                          "Secrets are redacted, and nothing leaves this machine."
                                        : line_of(problem));
        set_tone(reason, problem.empty() ? Tone::Muted : Tone::Danger);
    };
    QObject::connect(&state.workspace, &Workspace::catalog_changed, page, update);
    update();
    return page;
}

}  // namespace aftertrace::viewer
