#pragma once

#include <QStringList>
#include <QWidget>
#include <functional>

#include "models/look.h"

class QAbstractScrollArea;
class QBoxLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QSplitter;
class QToolButton;

// The stock controls, set up the one way that the window uses them.
namespace aftertrace::viewer {

/// The name that a screen reader says, and from it the object's name: "Filter calls" is filter_calls.
void set_names(QWidget* widget, const QString& name);

/// Never reads its text as markup.
QLabel* plain_label(const QString& text = {}, Tone tone = Tone::Normal);
void set_tone(QLabel* label, Tone tone);
/// Lets a long text be cut short rather than widen the window.
QLabel* shrinking(QLabel* label);

QLineEdit* filter_box(const QString& name, const QString& placeholder);
QPushButton* push_button(const QString& name, const QString& text, bool primary = false);
/// A button whose menu offers a choice of one.
QToolButton* sort_button(const QString& name, const QStringList& choices, int chosen,
                         const std::function<void(int)>& on_choice);

QToolButton* toggle_button(const QString& name, const QString& text);
QLabel* heading_label(const QString& text);

/// Adds a scroll area to `parent`, and returns the layout inside it.
QBoxLayout* scrolling_column_in(QBoxLayout* parent);
/// So that its width never changes. With nothing to scroll, the room is blank.
void keep_room_for_scroll_bar(QAbstractScrollArea* area);
QSplitter* split_between(Qt::Orientation orientation, QWidget* first, QWidget* second);
/// With no margins or spacing.
QBoxLayout* column_in(QWidget* parent);
/// A padded row of controls. The one at `stretched` takes the room that is left.
QWidget* bar_of(const QWidgetList& controls, int stretched = 0);

/// Lets the arrow and page keys move through a list while a text box has the focus.
void forward_arrow_keys(QLineEdit* box, QWidget* list);

}  // namespace aftertrace::viewer
