#include "widgets/controls.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QSplitter>
#include <QStyle>
#include <QToolButton>

#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

class ArrowKeyFilter : public QObject {
public:
    ArrowKeyFilter(QLineEdit* box, QWidget* list) : QObject(box), list_(list) { box->installEventFilter(this); }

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
    QString name;
    if (tone == Tone::Muted) {
        name = "muted";
    } else if (tone == Tone::Danger) {
        name = "danger";
    }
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

QToolButton* sort_button(const QString& name, const QStringList& choices, int chosen,
                         const std::function<void(int)>& on_choice) {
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
        action->setChecked(index == chosen);
        QObject::connect(action, &QAction::triggered, button, [on_choice, index] { on_choice(index); });
    }
    button->menu()->addActions(group->actions());
    return button;
}

QToolButton* toggle_button(const QString& name, const QString& text) {
    auto* button = new QToolButton;
    set_names(button, name);
    button->setText(text);
    button->setCheckable(true);
    return button;
}

QLabel* heading_label(const QString& text) {
    QLabel* label = plain_label(text);
    label->setFont(text_font(1, true));
    label->setContentsMargins(8, line_height() * 3 / 4, 8, 4);
    label->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return label;
}

QBoxLayout* scrolling_column_in(QBoxLayout* parent) {
    auto* sheet = new QWidget;
    sheet->setObjectName("sheet");
    QBoxLayout* layout = column_in(sheet);
    layout->setContentsMargins(4, 0, 4, 8);
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidgetResizable(true);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setWidget(sheet);
    parent->addWidget(scroll);
    return layout;
}

void keep_room_for_scroll_bar(QAbstractScrollArea* area) {
    area->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    QScrollBar* bar = area->verticalScrollBar();
    bar->setEnabled(bar->minimum() < bar->maximum());
    QObject::connect(bar, &QScrollBar::rangeChanged, bar,
                     [bar](int least, int most) { bar->setEnabled(least < most); });
}

QSplitter* split_between(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

QBoxLayout* column_in(QWidget* parent) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    return layout;
}

QWidget* bar_of(const QWidgetList& controls, int stretched) {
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

void forward_arrow_keys(QLineEdit* box, QWidget* list) {
    new ArrowKeyFilter(box, list);
}

}  // namespace aftertrace::viewer
