#pragma once

#include <QStringList>
#include <functional>
#include <initializer_list>

#include "models/look.h"

class QBoxLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QToolButton;
class QWidget;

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
/// A button whose menu offers a choice of one, the first at first.
QToolButton* sort_button(const QString& name, const QStringList& choices, const std::function<void(int)>& on_choice);

/// With no margins or spacing.
QBoxLayout* column_in(QWidget* parent);
/// A padded row of controls. The one at `stretched` takes the room that is left.
QWidget* bar_of(std::initializer_list<QWidget*> controls, int stretched = 0);

/// Lets the arrow and page keys move through a list while a text box has the focus.
void steer_from(QLineEdit* box, QWidget* list);

}  // namespace aftertrace::viewer
