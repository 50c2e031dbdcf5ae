#include "widgets/controls.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

#include "widgets/drawing.h"

namespace aftertrace::viewer {
namespace {

class Steering : public QObject {
public:
    Steering(QLineEdit* box, QWidget* list) : QObject(box), list_(list) { box->installEventFilter(this); }

    bool eventFilter(QObject* /*box*/, QEvent* event) override {
        if (event->type() != QEvent::KeyPress) {
            return false;
        }
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        if (moves) {
            QCoreApplication::sendEvent(list_, event);
        }
        return moves;
    }

private:
    QWidget* list_;
};

}  // namespace

void set_names(QWidget* widget, const QString& name) {
    widget->setObjectName(name.toLower().replace(' ', '_'));
    widget->setAccessibleName(name);
}

QLabel* plain_label(const QString& text, Tone tone) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    set_tone(label, tone);
    return label;
}

void set_tone(QLabel* label, Tone tone) {
    const QString name = tone == Tone::Muted ? "muted" : tone == Tone::Danger ? "danger" : "";
    if (label->property("tone").toString() != name) {
        label->setProperty("tone", name);
        label->style()->polish(label);
    }
}

QLabel* shrinking(QLabel* label) {
    label->setMinimumWidth(1);
    return label;
}

QLineEdit* filter_box(const QString& name, const QString& placeholder) {
    auto* box = new QLineEdit;
    set_names(box, name);
    box->setPlaceholderText(placeholder);
    box->addAction(icon_of(Glyph::Search), QLineEdit::LeadingPosition);
    QAction* clear = box->addAction(icon_of(Glyph::Cross), QLineEdit::TrailingPosition);
    clear->setText("Clear");
    clear->setVisible(false);
    QObject::connect(clear, &QAction::triggered, box, &QLineEdit::clear);
    QObject::connect(box, &QLineEdit::textChanged, clear,
                     [clear](const QString& text) { clear->setVisible(!text.isEmpty()); });
    return box;
}

QPushButton* push_button(const QString& name, const QString& text, bool primary) {
    auto* button = new QPushButton(text);
    set_names(button, name);
    button->setProperty("primary", primary);
    button->setAutoDefault(true);
    return button;
}

QToolButton* sort_button(const QString& name, const QStringList& choices, const std::function<void(int)>& on_choice) {
    auto* button = new QToolButton;
    set_names(button, name);
    button->setToolTip(name);
    button->setIcon(icon_of(Glyph::Sort));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    auto* group = new QActionGroup(button);
    for (int index = 0; index < choices.size(); ++index) {
        QAction* action = group->addAction(choices[index]);
        action->setCheckable(true);
        action->setChecked(index == 0);
        QObject::connect(action, &QAction::triggered, button, [on_choice, index] { on_choice(index); });
    }
    button->menu()->addActions(group->actions());
    return button;
}

QBoxLayout* column_in(QWidget* parent) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    return layout;
}

QWidget* bar_of(std::initializer_list<QWidget*> controls, int stretched) {
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->setSpacing(8);
    for (QWidget* control : controls) {
        layout->addWidget(control, layout->count() == stretched ? 1 : 0);
    }
    bar->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return bar;
}

void steer_from(QLineEdit* box, QWidget* list) {
    new Steering(box, list);
}

}  // namespace aftertrace::viewer
