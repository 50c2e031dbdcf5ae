// The Changes pane on files that really change: its scopes, its undo and its marks.

#include <QLabel>
#include <QTest>
#include <optional>

#include "base/file.h"
#include "driver.h"
#include "support/scratch.h"

using namespace aftertrace;
using json::Object;
using test::Agent;
using test::Driver;
using viewer::Pane;
using viewer::text_of;

class ChangesTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchHome> home_;
    Agent agent_;

    void write(const Agent& agent, const std::string& name, const std::string& content) {
        const json::Value call =
            Object{{"tool_name", "Write"},
                   {"tool_use_id", fmt::format("toolu_{}", now())},
                   {"tool_input", Object{{"file_path", home_->path("shop/" + name)}, {"content", content}}}};
        agent.event("PreToolUse", call);
        home_->write("shop/" + name, content);
        agent.event("PostToolUse", call);
    }

    QString files() const {
        return text_of(read_file(home_->path("shop/a.txt")).value_or("none") + '|' +
                       read_file(home_->path("shop/b.txt")).value_or("none"));
    }

    void record_two_turns() {
        agent_.prompt("First");
        write(agent_, "a.txt", "ONE\ntwo\nthree\n");
        agent_.prompt("Second");
        write(agent_, "a.txt", "ONE\ntwo\nTHREE\n");
        write(agent_, "b.txt", "new\n");
    }

    static void confirm(Driver& app) {
        app.click(app.find("confirm_undo"));
        app.activate();
    }

private Q_SLOTS:
    void initTestCase() { test::prepare_process(); }

    void init() {
        home_.emplace();
        home_->write("shop/a.txt", "one\ntwo\nthree\n");
        agent_.cwd = home_->path("shop");
    }

    void one_prompts_changes_are_shown_and_undone() {
        record_two_turns();
        Driver app(home_->locations());
        app.click_tab(Pane::Changes);
        const auto* totals = app.find<QLabel>("change_totals");
        QCOMPARE(totals->text(), "2 files, +3 −2");
        app.choose("by_prompt", "First");
        QCOMPARE(totals->text(), "1 file, +1 −1");
        app.choose("by_prompt", "Second");
        QCOMPARE(totals->text(), "2 files, +2 −1");
        VERIFY_HAS(app.diff()->toPlainText(), "ONE\ntwo\nthree\nTHREE");
        app.choose("undo", "This Prompt");
        confirm(app);
        QCOMPARE(files(), "ONE\ntwo\nthree\n|none");
        app.choose("by_prompt", "All prompts");
        QCOMPARE(totals->text(), "2 files, +3 −2");
    }

    void one_call_is_undone_and_later_changes_stay() {
        record_two_turns();
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "a.txt");
        app.click_tab(Pane::Changes);
        app.choose("undo", "The Selected Call");
        confirm(app);
        QCOMPARE(files(), "one\ntwo\nTHREE\n|new\n");
    }

    void a_session_is_undone_and_redone() {
        record_two_turns();
        const QString after = files();
        Driver app(home_->locations());
        app.click_tab(Pane::Changes);
        app.choose("undo", "The Whole Session");
        VERIFY_HAS(app.find<viewer::PageView>("undo_plan")->toPlainText(), QRegularExpression("a.txt.*\n.*b.txt"));
        QCOMPARE(files(), after);
        confirm(app);
        QCOMPARE(files(), "one\ntwo\nthree\n|none");
        app.choose("undo", "Redo");
        confirm(app);
        QCOMPARE(files(), after);
    }

    void a_query_shares_the_open_session() {
        record_two_turns();
        const Driver app(home_->locations());
        const viewer::OpenSessions& open = *app.state.workspace.sessions();
        QVERIFY(app.state.workspace.snapshot()->analyze("s1").value() == open.loaded.front());
        QVERIFY(open.snapshot->analyze("s1").value() != open.loaded.front());
    }

    void a_tick_outlasts_the_window_but_not_another_change() {
        record_two_turns();
        const auto is_ticked = [](const Driver& app) {
            return app.table("changed_files")->table().row_at(0).cells.front().glyph == viewer::Glyph::Check;
        };
        {
            Driver app(home_->locations());
            app.window.remember_layout();
            app.press(Qt::Key_2, Qt::ControlModifier);
            QVERIFY(!is_ticked(app));
            app.press(Qt::Key_V);
            app.window.close();
        }
        Driver app(home_->locations());
        app.window.remember_layout();
        app.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(is_ticked(app));
        write(agent_, "a.txt", "ONE\nTWO\nTHREE\n");
        app.wait_for_row("changed_files", "M\ta.txt\t+3");
    }

    void a_change_that_another_session_wrote_over_says_so() {
        record_two_turns();
        const Agent other{"s2", agent_.cwd};
        other.prompt("Start again");
        write(other, "a.txt", "something else\n");
        Driver app(home_->locations(), "s1");
        app.click_tab(Pane::Changes);
        app.click_row("changed_files", "b.txt");
        QVERIFY(!app.diff()->accessibleDescription().contains("wrote over"));
        app.click_row("changed_files", "a.txt");
        app.click_reason("wrote over this without reading it: Start again");
        QCOMPARE(app.state.view().sessions, std::vector<std::string>{"s2"});
    }
};

QTEST_MAIN(ChangesTest)
#include "changes_test.moc"
