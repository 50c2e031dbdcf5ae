// What the window keeps in viewer.ini.

#include <QSettings>
#include <QSplitter>
#include <algorithm>

#include "app/main_window.h"

namespace aftertrace::viewer {
namespace {

constexpr int kMinTextPercent = 75;
constexpr int kMaxTextPercent = 200;

template <class Enum>
Enum saved_choice(const QSettings& settings, const char* key, Enum otherwise) {
    return from_name<Enum>(settings.value(key).toString().toStdString()).value_or(otherwise);
}

Preferences saved_preferences(const QSettings& settings) {
    const Preferences usual;
    const int text_percent = settings.value("text_percent").toInt();
    return {.session_order = saved_choice(settings, "sessions/order", usual.session_order),
            .group_by_project = settings.value("sessions/grouped", usual.group_by_project).toBool(),
            .show_empty_sessions = settings.value("sessions/show_empty", usual.show_empty_sessions).toBool(),
            .story_level = saved_choice(settings, "story/level", usual.story_level),
            .text_percent =
                text_percent == 0 ? usual.text_percent : std::clamp(text_percent, kMinTextPercent, kMaxTextPercent)};
}

QString splitter_key(int index) {
    return "layout/splitter" + QString::number(index);
}

}  // namespace

void MainWindow::remember_layout() {
    if (own_.config.empty()) {
        return;
    }
    settings_file_ = text_of(own_.config + "/viewer.ini");
    const QSettings settings(settings_file_, QSettings::IniFormat);
    if (const Preferences saved = saved_preferences(settings); saved != state_.preferences) {
        state_.preferences = saved;
        set_text_size(saved.text_percent);
    }
    state_.viewed_changes = settings.value("changes/viewed").toStringList();
    restoreGeometry(settings.value("layout/geometry").toByteArray());
    arrange();
    laid_out_ = true;
    int index = 0;
    for (QSplitter* splitter : {list_splitter_, timeline_splitter_, detail_splitter_}) {
        // A splitter's state holds its orientation, which here follows the width.
        const Qt::Orientation wanted = splitter->orientation();
        const bool restored = splitter->restoreState(settings.value(splitter_key(index++)).toByteArray());
        laid_out_ = laid_out_ && restored && splitter->orientation() == wanted;
        splitter->setOrientation(wanted);
    }
    fit_timeline();
    set_scheme(saved_choice(settings, "theme", Scheme::System));
}

void MainWindow::save_layout() const {
    if (settings_file_.isEmpty()) {
        return;
    }
    QSettings settings(settings_file_, QSettings::IniFormat);
    const Preferences& preferences = state_.preferences;
    settings.setValue("theme", text_of(name_of(scheme_)));
    settings.setValue("text_percent", preferences.text_percent);
    settings.setValue("sessions/order", text_of(name_of(preferences.session_order)));
    settings.setValue("sessions/grouped", preferences.group_by_project);
    settings.setValue("sessions/show_empty", preferences.show_empty_sessions);
    settings.setValue("story/level", text_of(name_of(preferences.story_level)));
    settings.setValue("changes/viewed", state_.viewed_changes);
    settings.setValue("layout/geometry", saveGeometry());
    int index = 0;
    for (const QSplitter* splitter : {list_splitter_, timeline_splitter_, detail_splitter_}) {
        settings.setValue(splitter_key(index++), splitter->saveState());
    }
}

}  // namespace aftertrace::viewer
