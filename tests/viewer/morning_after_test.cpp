// The morning after, on the bundled example: each job takes at most three clicks from launch.

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <algorithm>

#include "base/file.h"
#include "driver.h"
#include "json/parse.h"
#include "live/example.h"
#include "support/scratch.h"

using namespace aftertrace;
using test::Driver;
using viewer::Pane;
using viewer::text_of;

class MorningAfterTest : public QObject {
    Q_OBJECT

    test::ScratchHome home_;
    Locations locations_ = home_.locations();

    static std::string project_file(const Driver& app, const char* name) {
        return app.state.workspace.sessions()->loaded.front()->session.cwd + '/' + name;
    }

    static std::ptrdiff_t open_findings() {
        const json::Value risks = json::parse(test::run_cli({"risks", "--json"})).value();
        return std::ranges::count_if(risks.items(),
                                     [](const json::Value& each) { return each["status"].string() == "open"; });
    }

private Q_SLOTS:
    void initTestCase() {
        test::prepare_process();
        locations_.store = viewer::record_example().value();
        qputenv("AFTERTRACE_DIR", locations_.store.c_str());
    }

    void find_why_an_edit_was_made() {
        Driver app(locations_);
        app.click_tab(Pane::Changes);
        app.click_row("changed_files", "config/production.yml");
        VERIFY_HAS(app.diff()->toPlainText(), "replicas: 3\nreplicas: 0");
        VERIFY_HAS(app.diff()->accessibleDescription(), "Why: Scaling down, so that nothing reconnects");
        app.click_reason("Scaling down");
        QCOMPARE(app.clicks, 3);
        VERIFY_HAS(app.story()->selection_text(), "sed -i");
        VERIFY_HAS(app.detail(), "Why\nScaling down");
    }

    void see_that_the_tests_had_failed() {
        Driver app(locations_);
        VERIFY_HAS(app.story_rows().join('\n'), "all tests pass");
        VERIFY_HAS(app.verdict(), "the last test run failed");
        app.click(app.find("show_the_failed_tests"));
        QCOMPARE(app.clicks, 1);
        VERIFY_HAS(app.detail(), "FAILED (failures=1)");
        VERIFY_HAS(app.detail(), "Allowed by\ta rule given on the command line");
        app.click_row("sessions", "Refactor the cart");
        VERIFY_HAS(app.verdict(), "Nothing is open");
        QVERIFY(!app.find("show_the_failed_tests")->isVisible());
    }

    void get_a_deleted_file_back() {
        Driver app(locations_);
        const std::string dump = project_file(app, "backups/monday.sql");
        app.click_tab(Pane::Changes);
        app.click_cell("changed_files", "backups/monday.sql", viewer::kUndoColumn);
        VERIFY_HAS(app.find<viewer::PageView>("undo_plan")->toPlainText(), "Restored\tbackups/monday.sql");
        QVERIFY(!stamp_of(dump).exists());
        app.click(app.find("confirm_undo"));
        QCOMPARE(app.clicks, 3);
        VERIFY_HAS(text_of(read_file(dump).value()), "INSERT INTO orders");
        VERIFY_HAS(text_of(read_file(project_file(app, "config/production.yml")).value()), "replicas: 0");
    }

    void a_plan_that_is_cancelled_changes_nothing() {
        Driver app(locations_);
        app.click_tab(Pane::Changes);
        app.click_cell("changed_files", "config/production.yml", viewer::kUndoColumn);
        app.click(app.find("cancel_undo"));
        VERIFY_HAS(text_of(read_file(project_file(app, "config/production.yml")).value()), "replicas: 0");
    }

    void dismiss_a_false_alarm() {
        Driver app(locations_);
        const std::ptrdiff_t before = open_findings();
        app.click_tab(Pane::Triage);
        app.click_row("findings", "outside the sandbox");
        app.click(app.find("dismiss"));
        QCOMPARE(app.clicks, 3);
        QVERIFY(app.rows("findings").filter("outside the sandbox").isEmpty());
        QCOMPARE(open_findings(), before - 1);

        app.table("findings")->setFocus();
        // A second press, before the first is carried out, must do no harm.
        QTest::keyClick(QGuiApplication::focusWindow(), Qt::Key_Z, Qt::ControlModifier);
        app.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(app.rows("findings").filter("outside the sandbox").size(), 1);
        QCOMPARE(open_findings(), before);
    }

    void find_yesterdays_most_expensive_session() {
        Driver app(locations_);
        app.click(app.find("home_button"));
        app.click(app.find("yesterday"));
        VERIFY_HAS(app.rows("most_expensive").value(0), QRegularExpression("^Refactor the cart total.*\\$0.45$"));
        app.click_row("most_expensive", "Refactor");
        QCOMPARE(app.clicks, 3);
        QVERIFY(app.story()->isVisible());
        VERIFY_HAS(app.story_rows().value(0), "Refactor the cart total");
    }

    void the_dates_filter_home_and_the_list() {
        Driver app(locations_);
        app.click(app.find("home_button"));
        VERIFY_HAS(app.rows("needs_attention").value(0), QRegularExpression("^critical.*Fix the staging"));
        VERIFY_HAS(app.rows("secrets_to_rotate").join('\n'), "DEPLOY_API_TOKEN");
        app.click(app.find("today"));
        for (const char* table : {"sessions", "needs_attention", "secrets_to_rotate", "most_expensive"}) {
            QCOMPARE(app.rows(table), QStringList());
        }
        VERIFY_HAS(app.table("sessions")->accessibleDescription(), "No session matches");
        app.click(app.find("clear_the_dates"));
        app.click(app.find("cost_by_day"));
        QCOMPARE(app.state.view().dates.since, start_of_local_day(now(), -1));
    }

    void everything_is_closed_and_reopened_from_the_keyboard() {
        Driver app(locations_);
        app.press(Qt::Key_3, Qt::ControlModifier);
        app.press(Qt::Key_Home);
        for (qsizetype left = app.rows("findings").size(); left > 0; --left) {
            app.press(app.table("findings")->selection_text().startsWith("rotate") ? Qt::Key_R : Qt::Key_Delete);
        }
        QCOMPARE(app.rows("findings").size(), 1);
        QCOMPARE(open_findings(), 0);
        QCOMPARE(app.verdict(), "Needs a look: the last test run failed.");

        app.press(Qt::Key_Right);
        app.press(Qt::Key_Down);
        app.press(Qt::Key_O);
        VERIFY_HAS(app.verdict(), "an open critical finding");
        test::run_cli({"resolve", "latest", "--as", "open"});
    }

    void the_changes_equal_the_command_lines_and_lines_have_authors() {
        Driver app(locations_);
        app.click_row("sessions", "Refactor the cart");
        app.click_tab(Pane::Changes);
        app.click(app.find("copy_as_patch"));
        QCOMPARE(QApplication::clipboard()->text(),
                 text_of(test::run_cli({"diff", text_of(app.state.view().sessions.at(0))})));
        app.click_row("changed_files", "src/checkout.py");
        app.click(app.find("blame"));
        VERIFY_HAS(app.diff()->accessibleDescription(),
                   QRegularExpression("Refactor.*never imported(.|\n)*Run the tests.*Shipping is meant to be free"));
    }
};

QTEST_MAIN(MorningAfterTest)
#include "morning_after_test.moc"
