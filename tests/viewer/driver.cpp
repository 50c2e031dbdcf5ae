#include "driver.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QTextBlock>
#include <QToolButton>
#include <algorithm>
#include <fstream>

#include "base/file.h"
#include "json/write.h"

namespace aftertrace::test {
namespace {

using json::Object;

/// Wide enough for the session list and the detail, in any usual font.
constexpr QSize kWindowSize(1500, 900);
constexpr int kTimeout = 240'000;

void require(bool condition, const QString& complaint) {
    if (!condition) {
        throw std::runtime_error(complaint.toStdString());
    }
}

std::string next_call_id() {
    static int calls = 0;
    return fmt::format("toolu_{}_{}", QCoreApplication::applicationPid(), ++calls);
}

std::string transcript_of(const std::string& session) {
    return environment_variable("HOME") + "/" + session + ".jsonl";
}

void write_to_transcript(const std::string& session, const char* role, json::Value block) {
    const std::string id = next_call_id();
    const Object message{{"id", "msg_" + id}, {"content", json::Array{std::move(block)}}};
    std::ofstream(transcript_of(session), std::ios::app)
        << json::write(Object{{"type", role}, {"uuid", id}, {"timestamp", to_rfc3339(now())}, {"message", message}})
        << '\n';
}

int index_of(const QStringList& rows, const QString& text) {
    const auto row = std::find_if(rows.begin(), rows.end(), [&](const QString& each) { return each.contains(text); });
    require(row != rows.end(), "no row has \"" + text + "\" among:\n" + rows.join('\n'));
    return static_cast<int>(row - rows.begin());
}

/// Before the window is made, as in the program, so that the two take their time together.
viewer::State& opened(viewer::State& state, const Locations& locations, const std::string& session) {
    state.open(locations, session);
    return state;
}

}  // namespace

void wait_until(const std::function<bool()>& done, const std::string& what) {
    const Millis deadline = steady_now() + kTimeout;
    QEventLoop loop;
    QTimer look;
    look.callOnTimeout([&] {
        if (const bool is_done = done(); is_done || steady_now() > deadline) {
            look.stop();
            loop.exit(is_done ? 0 : 1);
        }
    });
    look.start(2);
    require(loop.exec() == 0, QString::fromStdString("gave up waiting for " + what));
}

void prepare_process() {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    viewer::apply_scheme(viewer::Scheme::Light);
    qputenv("PATH", qgetenv("AFTERTRACE_BIN") + ':' + qgetenv("PATH"));
}

std::unique_ptr<QProcess> start_cli(const QStringList& arguments, const std::string& input) {
    auto process = std::make_unique<QProcess>();
    process->start(qEnvironmentVariable("AFTERTRACE_BIN") + "/aftertrace", arguments);
    require(process->waitForStarted(kTimeout), "cannot start aftertrace: set AFTERTRACE_BIN to its folder");
    process->write(QByteArray::fromStdString(input));
    process->closeWriteChannel();
    return process;
}

std::string output_of(QProcess& process) {
    wait_until([&] { return process.state() == QProcess::NotRunning; }, "aftertrace to end");
    return process.readAllStandardOutput().toStdString();
}

std::string run_cli(const QStringList& arguments, const std::string& input) {
    return output_of(*start_cli(arguments, input));
}

std::string Agent::payload(const char* event, json::Value fields) const {
    fields.set("session_id", session);
    fields.set("cwd", cwd);
    fields.set("hook_event_name", event);
    if (stamp_of(transcript_of(session)).exists()) {
        fields.set("transcript_path", transcript_of(session));
    }
    if (!subagent.empty()) {
        fields.set("agent_id", subagent);
        fields.set("agent_type", "Explore");
    }
    return json::write(fields);
}

void Agent::event(const char* event, json::Value fields) const {
    run_cli({"hook"}, payload(event, std::move(fields)));
}

void Agent::prompt(const std::string& text) const {
    event("UserPromptSubmit", Object{{"prompt", text}});
}

std::string Agent::call(const char* tool, json::Value input, json::Value output, bool failed) const {
    std::string id = next_call_id();
    json::Value fields = Object{{"tool_name", tool}, {"tool_input", std::move(input)}, {"tool_use_id", id}};
    event("PreToolUse", fields);
    fields.set(failed ? "error" : "tool_response", std::move(output));
    event(failed ? "PostToolUseFailure" : "PostToolUse", fields);
    return id;
}

void Agent::reply(const std::string& text, const char* type) const {
    write_to_transcript(session, "assistant", Object{{"type", type}, {type, text}});
    event("Stop", Object{});
}

std::string Agent::start_bash(const std::string& command) const {
    std::string id = next_call_id();
    event("PreToolUse",
          Object{{"tool_name", "Bash"}, {"tool_input", Object{{"command", command}}}, {"tool_use_id", id}});
    return id;
}

std::string Agent::bash(const std::string& command, const std::string& printed) const {
    return call("Bash", Object{{"command", command}}, Object{{"stdout", printed}, {"stderr", ""}});
}

void Agent::refused_bash(const std::string& command, const std::string& said) const {
    const std::string id = start_bash(command);
    const std::string refusal =
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
    write_to_transcript(
        session, "assistant",
        Object{{"type", "tool_use"}, {"id", id}, {"name", "Bash"}, {"input", Object{{"command", command}}}});
    write_to_transcript(
        session, "user",
        Object{{"type", "tool_result"}, {"tool_use_id", id}, {"is_error", true}, {"content", refusal + said}});
    event("Stop", Object{});
}

std::unique_ptr<QProcess> Agent::ask_guard(json::Value input) const {
    const std::string call = payload(
        "PreToolUse", Object{{"tool_name", "Bash"}, {"tool_input", std::move(input)}, {"tool_use_id", next_call_id()}});
    // A shell stands in for the agent, because an approval from the hook's own parent is refused.
    auto shell = std::make_unique<QProcess>();
    shell->start("/bin/sh",
                 {"-c", R"(printf %s "$0" | "$AFTERTRACE_BIN/aftertrace" hook --guard; true)", viewer::text_of(call)});
    require(shell->waitForStarted(kTimeout), "cannot start a shell");
    return shell;
}

Driver::Driver(const Locations& locations, const std::string& session, Start start)
    : window(opened(state, locations, session), locations) {
    QObject::connect(window.statusBar(), &QStatusBar::messageChanged, &window,
                     [this](const QString& message) { said = message.isEmpty() ? said : message; });
    window.resize(kWindowSize);
    window.show();
    if (start == Start::Settled) {
        for (const viewer::RowView* view : window.findChildren<viewer::RowView*>()) {
            new QAbstractItemModelTester(view->model(), view->model());
        }
        activate();
        settle();
    }
}

void Driver::activate() {
    window.activateWindow();
    wait_until([&] { return window.isActiveWindow(); }, "the window");
}

void Driver::settle() {
    int looks = 0;
    wait_until([&] { return (looks = state.settled() ? looks + 1 : 0) == 2; }, "the window to settle");
}

QStringList Driver::rows(const char* table_name) const {
    QStringList texts;
    for (int row = 0; row < table(table_name)->table().rowCount(); ++row) {
        texts << table(table_name)->table().text_at(row);
    }
    return texts;
}

QString Driver::row(const char* table_name, const QString& text) const {
    const QStringList all = rows(table_name);
    return all[index_of(all, text)];
}

QString Driver::detail() const {
    return find<viewer::PageView>("detail")->toPlainText();
}

void Driver::wait_for_row(const char* table_name, const QString& text) {
    wait_until([&] { return !rows(table_name).filter(text).isEmpty(); }, "a row with " + text.toStdString());
    settle();
}

void Driver::wait_for_detail(const QString& text) {
    wait_until([&] { return detail().contains(text); }, "the detail to say " + text.toStdString());
}

void Driver::click(QWidget* widget, QPoint point, Qt::KeyboardModifiers modifiers) {
    click_without_settling(widget, point, modifiers);
    settle();
}

void Driver::click_without_settling(QWidget* widget, QPoint point, Qt::KeyboardModifiers modifiers) {
    const QPoint at = point.isNull() ? widget->rect().center() : point;
    require(widget->isVisible() && widget->visibleRegion().contains(at), "what was to be clicked is not on screen");
    ++clicks;
    QTest::mouseClick(widget->window()->windowHandle(), Qt::LeftButton, modifiers, widget->mapTo(widget->window(), at));
}

void Driver::click_row(const char* table_name, const QString& text, Qt::KeyboardModifiers modifiers) {
    const viewer::RowView* view = table(table_name);
    const int top = view->rowViewportPosition(index_of(rows(table_name), text));
    click(view->viewport(), {view->viewport()->width() / 2, top + 8}, modifiers);
}

void Driver::click_cell(const char* table_name, const QString& text, int column) {
    const viewer::RowView* view = table(table_name);
    click(view->viewport(), view->visualRect(view->table().index(index_of(rows(table_name), text), column)).center());
}

QStringList Driver::story_rows() const {
    QStringList texts;
    for (int row = 0; row < story()->rows().size(); ++row) {
        texts << viewer::text_of(story()->rows().row(row));
    }
    return texts;
}

void Driver::click_story(const QString& text) {
    const int row = index_of(story_rows(), text);
    const auto placed = story()->rows_in_view();
    const auto shown = std::ranges::find(placed, row, &viewer::StoryView::PlacedRow::row);
    require(shown != placed.end(), "the row with \"" + text + "\" is scrolled out of view");
    click(story()->viewport(), shown->box.topLeft() + QPoint(40, 8));
}

void Driver::click_reason(const QString& text) {
    QStringList lines;
    for (const viewer::ListingLine& line : diff()->listing()) {
        lines << line.text;
    }
    const QTextCursor cursor(diff()->document()->findBlockByNumber(index_of(lines, text)));
    click(diff()->viewport(), diff()->cursorRect(cursor).center() + QPoint(20, 0));
}

void Driver::click_tab(viewer::Pane pane) {
    QTabBar* tabs = find<QTabWidget>("panes")->tabBar();
    click(tabs, tabs->tabRect(static_cast<int>(pane)).center());
}

void Driver::click_link(const QString& text) {
    auto* page = find<viewer::PageView>("detail");
    QTextCursor cursor = page->document()->find(text);
    require(!cursor.isNull(), "there is no \"" + text + "\" in:\n" + detail());
    cursor.setPosition(cursor.selectionStart() + 2);
    page->setTextCursor(cursor);
    click(page->viewport(), page->cursorRect(cursor).center());
}

void Driver::choose(const char* button_name, const QString& text) {
    // The button would run the menu in an event loop of its own.
    QMenu* menu = find<QToolButton>(button_name)->menu();
    Q_EMIT menu->aboutToShow();
    QStringList texts;
    for (const QAction* action : menu->actions()) {
        texts << action->text().remove('&');
    }
    QAction* action = menu->actions().at(index_of(texts, text));
    require(action->isEnabled(), '"' + text + "\" is disabled");
    clicks += 2;
    action->trigger();
    settle();
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(QGuiApplication::focusWindow(), key, modifiers);
    settle();
}

void Driver::type(const QString& text) {
    QTest::keyClicks(QApplication::focusWidget(), text);
    settle();
}

viewer::RowView* Driver::open_search() {
    press(Qt::Key_K, Qt::ControlModifier);
    wait_until([] { return QApplication::activeModalWidget() && QApplication::activeModalWidget()->isActiveWindow(); },
               "the search box");
    auto* results = QApplication::activeModalWidget()->findChild<viewer::RowView*>();
    new QAbstractItemModelTester(results->model(), results->model());
    return results;
}

void Driver::search(const QString& text) {
    open_search();
    type(text);
    press(Qt::Key_Return);
    wait_until([] { return QApplication::activeModalWidget() == nullptr; }, "a result for " + text.toStdString());
    activate();
    settle();
}

void Driver::choose_file(Qt::Key key, const std::string& path) {
    // The dialog runs its own event loop inside the key press, so only a timer can reach it.
    bool answered = false;
    QTimer look;
    look.callOnTimeout([&] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr) {
            answered = true;
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(viewer::text_of(path));
            QMetaObject::invokeMethod(dialog, path.empty() ? "reject" : "accept");
        }
    });
    look.start(2);
    press(key, Qt::ControlModifier);
    require(answered, "no file dialog sessions");
    activate();
    settle();
}

}  // namespace aftertrace::test
