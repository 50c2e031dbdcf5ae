#pragma once

#include <QProcess>

#include "app/main_window.h"
#include "json/value.h"
#include "timeline/timeline_view.h"
#include "widgets/listing_view.h"
#include "widgets/page_view.h"
#include "widgets/row_view.h"
#include "widgets/story_view.h"

#define VERIFY_HAS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))

namespace aftertrace::test {

/// Runs the event loop until it is true. Throws if that takes too long, which fails the test.
void wait_until(const std::function<bool()>& done, const std::string& what);

/// The light theme, Qt's own dialogs, and `aftertrace` on the PATH, where recording the example looks for it.
void prepare_process();

/// Starts the real `aftertrace` with `input` on its stdin.
std::unique_ptr<QProcess> start_cli(const QStringList& arguments, const std::string& input = {});
std::string output_of(QProcess& process);
std::string run_cli(const QStringList& arguments, const std::string& input = {});

/// Records through the real hook.
struct Agent {
    std::string session = "s1";
    std::string cwd = "/srv/shop";
    std::string subagent;  ///< empty for the main agent

    std::string payload(const char* event, json::Value fields) const;
    void event(const char* event, json::Value fields) const;
    void prompt(const std::string& text) const;
    /// Returns the call's id.
    std::string call(const char* tool, json::Value input, json::Value output = "", bool failed = false) const;
    /// Writes the agent's words, or its thinking, to its transcript, and ends the turn.
    void reply(const std::string& text, const char* type = "text") const;
    /// Begins a command that has no result yet, and returns its id.
    std::string start_bash(const std::string& command) const;
    std::string bash(const std::string& command, const std::string& printed = "") const;
    /// Writes a command that the person refused, and their words, to its transcript, and ends the turn.
    void refused_bash(const std::string& command, const std::string& said) const;
    /// Asks the guard about a command. Its output is the guard's decision.
    std::unique_ptr<QProcess> ask_guard(json::Value input) const;
};

/// The real window on a store, worked with the mouse and the keys. Every model is under QAbstractItemModelTester.
class Driver {
public:
    enum class Start { Settled, AtOnce };

    explicit Driver(const Locations& locations, const std::string& session = "latest", Start start = Start::Settled);

    void settle();
    /// Gives the window the keyboard back, as after a dialog.
    void activate();

    template <class Widget = QWidget>
    Widget* find(const char* name) const {
        auto* widget = window.findChild<Widget*>(name);
        if (widget == nullptr) {
            throw std::runtime_error(std::string("there is no widget named ") + name);
        }
        return widget;
    }
    viewer::RowView* table(const char* name) const { return find<viewer::RowView>(name); }
    /// Each row's cells, separated by tabs.
    QStringList rows(const char* table_name) const;
    QString row(const char* table_name, const QString& text) const;
    QString detail() const;
    viewer::StoryView* story() const { return find<viewer::StoryView>("story"); }
    /// The story's rows, each as the one line that stands for it.
    QStringList story_rows() const;
    viewer::ListingView* diff() const { return find<viewer::ListingView>("diff"); }
    QString verdict() const { return find("verdict")->accessibleDescription(); }
    viewer::TimelineView* timeline() const { return static_cast<viewer::TimelineView*>(find("timeline")); }

    void wait_for_row(const char* table_name, const QString& text);
    void wait_for_detail(const QString& text);

    void click(QWidget* widget, QPoint point = {}, Qt::KeyboardModifiers modifiers = {});
    /// For when the work that it starts is not meant to finish yet.
    void click_without_settling(QWidget* widget, QPoint point = {}, Qt::KeyboardModifiers modifiers = {});
    void click_row(const char* table_name, const QString& text, Qt::KeyboardModifiers modifiers = {});
    void click_cell(const char* table_name, const QString& text, int column);
    void click_story(const QString& text);
    /// The band over the diff's lines that has this text.
    void click_reason(const QString& text);
    void click_tab(viewer::Pane pane);
    void click_link(const QString& text);
    /// Opens a button's menu, and chooses the item that has this text.
    void choose(const char* button_name, const QString& text);
    /// To whichever widget has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    /// Ctrl+K. Returns the dialog's table.
    viewer::RowView* open_search();
    /// Ctrl+K, the text, Enter.
    void search(const QString& text);
    /// Opens a file dialog with Ctrl and a key, and chooses a path in it. An empty one cancels.
    void choose_file(Qt::Key key, const std::string& path);

    int clicks = 0;
    QString said;  ///< the status bar's last message, which unlike the bar does not expire
    viewer::State state;
    viewer::MainWindow window;
};

}  // namespace aftertrace::test
