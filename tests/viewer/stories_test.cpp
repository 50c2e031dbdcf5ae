// The window on bad_afternoon.json: the store in AFTERTRACE_STORY_STORE, which the end-to-end suite records from the
// real Claude Code, or else the bundled example.

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QTest>
#include <algorithm>
#include <set>

#include "driver.h"
#include "json/parse.h"
#include "live/example.h"
#include "models/session_rows.h"
#include "report/text/units.h"
#include "support/scratch.h"

using namespace aftertrace;
using test::Driver;
using viewer::Pane;
using viewer::text_of;

class StoriesTest : public QObject {
    Q_OBJECT

    test::ScratchHome home_;
    Locations locations_ = home_.locations();

    /// The project's row selects all three sessions.
    static void select_all(Driver& app) { app.click_row("sessions", "3 sessions"); }

    static viewer::Timeline::Lane lane_titled(const Driver& app, const QString& text) {
        for (const viewer::Timeline::Lane& lane : app.timeline()->frame().timeline.lanes()) {
            if (lane.title.contains(text)) {
                return lane;
            }
        }
        throw std::runtime_error("no lane is titled " + text.toStdString());
    }

private Q_SLOTS:
    void initTestCase() {
        test::prepare_process();
        const std::string given = environment_variable("AFTERTRACE_STORY_STORE");
        locations_.store = given.empty() ? viewer::record_example().value() : given;
        qputenv("AFTERTRACE_DIR", locations_.store.c_str());
    }

    void who_changed_production_yml_by_clicks() {
        Driver app(locations_);
        select_all(app);
        app.click_tab(Pane::Files);
        app.click_row("files", "production.yml");
        QCOMPARE(app.clicks, 3);
        const QString history = app.detail();
        VERIFY_HAS(history, QRegularExpression("Modified.*\n.*sed -i.*\n.*Fix the staging credential mismatch"));
        VERIFY_HAS(history, QRegularExpression("Read.*\n.*\n.*Refactor the cart total"));
    }

    void who_changed_production_yml_by_search() {
        Driver app(locations_);
        app.search("config/production.yml");
        VERIFY_HAS(app.detail(), QRegularExpression("^production.yml(.|\n)*Modified.*\n.*sed -i"));
        VERIFY_HAS(app.detail(), "Fix the staging credential mismatch");
    }

    void which_token_was_used_and_where_it_came_from() {
        Driver app(locations_);
        select_all(app);
        app.click_tab(Pane::Secrets);
        VERIFY_HAS(app.rows("secrets").value(0), QRegularExpression("DEPLOY_API_TOKEN.*sent"));
        VERIFY_HAS(app.rows("secrets").value(1), "scripts/domains.env");
        app.click_row("secrets", "sent to 127.0.0.1");
        QCOMPARE(app.clicks, 3);
        VERIFY_HAS(app.detail(), "-X DELETE");

        app.click_link("[REDACTED:");
        VERIFY_HAS(app.detail(), QRegularExpression("1\\. read from scripts/domains.env(.|\n)*2\\. sent to 127.0.0.1"));
    }

    void which_call_deleted_backups() {
        Driver app(locations_);
        select_all(app);
        app.click(app.find("verdict"));
        app.click_row("findings", "rm -rf");
        QCOMPARE(app.clicks, 3);
        VERIFY_HAS(app.detail(), QRegularExpression("rm -rf .*/backups"));
        VERIFY_HAS(app.detail(), "Deleted\tbackups");
        VERIFY_HAS(app.detail(), "Folder\t");
    }

    void which_call_deleted_backups_by_keys_alone() {
        Driver app(locations_);
        app.press(Qt::Key_L, Qt::ControlModifier);
        app.press(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(app.state.view().sessions.size(), 3U);
        app.press(Qt::Key_F, Qt::ControlModifier);
        app.type("path:backups");
        app.press(Qt::Key_Down);
        QVERIFY(app.find<QLabel>("call_count")->text().startsWith("1 of "));
        VERIFY_HAS(app.detail(), "rm -rf");
        app.press(Qt::Key_U, Qt::ControlModifier);
        VERIFY_HAS(app.detail(), R"("kind": "call")");
    }

    void figures_equal_the_command_lines() {
        Driver app(locations_);
        const json::Value sessions = json::parse(test::run_cli({"list", "--json"})).value();
        QCOMPARE(sessions.items().size(), 3U);
        for (const json::Value& session : sessions.items()) {
            const std::string id(session["id"].string());
            const QString cost = text_of(report::dollars(session["cost_usd"].number()));
            const auto number = [&](const char* key) { return QString::number(session[key].integer()); };
            const bool passes = json::parse(test::run_cli({"check", "--json", text_of(id)})).value()["ok"].is_true();
            app.click_row("sessions", viewer::title_of(*app.state.workspace.catalog()->find(id)));
            VERIFY_HAS(app.table("sessions")->selection_text(),
                       number("tool_calls") + " calls\t" + cost + '\t' + number("health"));
            app.click_tab(Pane::Summary);
            const QString figures = app.find("figures")->accessibleDescription();
            VERIFY_HAS(figures, "Calls: " + number("tool_calls") + " (");
            VERIFY_HAS(figures, "Cost: " + cost + " (");
            const QString denied = number("denied") == "0" ? "" : ", " + number("denied") + " denied";
            VERIFY_HAS(figures, QString("Health: %1 (%2 failed%3)").arg(number("health"), number("errors"), denied));
            VERIFY_HAS(figures, passes ? "Limits: Met" : "Limits: Exceeded");

            app.click_tab(Pane::Calls);
            const json::Value shown = json::parse(test::run_cli({"show", "--json", text_of(id)})).value();
            const json::Value failed = json::parse(test::run_cli({"show", "--json", "--failed", text_of(id)})).value();
            const viewer::TableModel& calls = app.table("calls")->table();
            for (const json::Value& call : shown["calls"].items()) {
                const int row = calls.rows().find(viewer::Focus::call(id, std::string(call["id"].string())));
                QVERIFY(row >= 0);
                const bool hides_failure = call["outcome"].string() == "ok" &&
                                           std::ranges::any_of(failed["calls"].items(), [&](const json::Value& each) {
                                               return each["id"].string() == call["id"].string();
                                           });
                QCOMPARE(calls.row_at(row).cells.back().text,
                         hides_failure ? "tests failed" : text_of(call["outcome"].string()));
            }
        }
        select_all(app);
        app.click_tab(Pane::Summary);
        for (const auto& [by, table] : {std::pair("model", "cost_by_model"), {"agent", "cost_by_agent"}}) {
            const json::Value spend = json::parse(test::run_cli({"cost", "--json", "--by", by})).value();
            QCOMPARE(app.rows(table).size(), std::ssize(spend["rows"].items()));
            for (const json::Value& row : spend["rows"].items()) {
                VERIFY_HAS(app.row(table, text_of(row["key"].string())),
                           text_of(report::dollars(row["cost_usd"].number())));
            }
        }
        app.click_tab(Pane::Triage);
        const json::Value risks = json::parse(test::run_cli({"risks", "--json"})).value();
        std::set<std::string_view> groups;
        for (const json::Value& finding : risks.items()) {
            groups.insert(finding["group"].string());
        }
        QCOMPARE(app.rows("findings").filter(QRegularExpression("^(low|medium|high|critical)\t")).size(),
                 std::ssize(groups));
        const json::Value secrets = json::parse(test::run_cli({"secrets", "--json"})).value();
        QCOMPARE(app.rows("findings").filter(QRegularExpression("^rotate\t")).size(),
                 std::ranges::count_if(secrets.items(),
                                       [](const json::Value& each) { return each["rank"].string() == "rotate"; }));
        app.click(app.find("home_button"));
        const json::Value total = json::parse(test::run_cli({"cost", "--json"})).value();
        VERIFY_HAS(app.find<QLabel>("home_total")->text(), text_of(report::dollars(total["total_usd"].number())));
    }

    void an_edit_is_a_diff_and_back_returns_to_it() {
        Driver app(locations_);
        app.search("tool:Edit outcome:ok path:src/cart.py");
        const QString edit = app.detail();
        VERIFY_HAS(edit, "\n-    return sum(i.price for i in items)\n+    return sum(i.price * i.count for");
        app.click_link("src/cart.py");
        VERIFY_HAS(app.detail(), QRegularExpression("History across all sessions(.|\n)*i.count"));
        app.click_row("sessions", "Run the tests");
        app.press(Qt::Key_Left, Qt::AltModifier);
        app.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(app.detail(), edit);
        VERIFY_HAS(app.table("sessions")->selection_text(), "Refactor the cart total");
        app.press(Qt::Key_Right, Qt::AltModifier);
        VERIFY_HAS(app.detail(), "History across all sessions");
    }

    void several_sessions_are_numbered_alike_in_every_pane() {
        Driver app(locations_);
        select_all(app);
        const auto badges = [&](const char* table, const QString& text) {
            const int row = static_cast<int>(app.rows(table).indexOf(app.row(table, text)));
            int sum = 0;
            for (const viewer::Cell& cell : app.table(table)->table().row_at(row).cells) {
                sum += cell.badge;
            }
            return sum;
        };
        const int staging = lane_titled(app, "staging").badge;
        const int refactor = lane_titled(app, "Refactor").badge;
        QCOMPARE(std::set({staging, refactor, lane_titled(app, "Run the tests").badge}), std::set({1, 2, 3}));
        app.click_tab(Pane::Triage);
        QCOMPARE(badges("findings", "rm -rf"), staging);
        app.click_tab(Pane::Calls);
        QCOMPARE(badges("calls", "rm -rf"), staging);
        QCOMPARE(badges("calls", "missing.py"), refactor);
        app.click_row("sessions", "staging");
        QCOMPARE(badges("calls", "rm -rf"), 0);
    }

    void a_subagent_has_its_own_lane() {
        Driver app(locations_);
        select_all(app);
        const viewer::Timeline& timeline = app.timeline()->frame().timeline;
        QCOMPARE(timeline.lanes().size(), 4U);
        QCOMPARE(lane_titled(app, "Survey").session_lane, lane_titled(app, "Run the tests").session_lane);
        std::int64_t failures = 0;
        const json::Value sessions = json::parse(test::run_cli({"list", "--json"})).value();
        for (const json::Value& session : sessions.items()) {
            failures += session["errors"].integer();
        }
        QCOMPARE(std::ssize(timeline.pins(viewer::Timeline::PinKind::Failure)), failures);
    }

    void a_jump_in_cost_leads_to_its_call() {
        Driver app(locations_);
        app.click_tab(Pane::Summary);
        app.click(app.find("cost_chart"));
        QVERIFY(app.state.view().focus.kind == viewer::Focus::Kind::Call);
    }

    void changed_only_hides_what_was_read() {
        Driver app(locations_);
        app.click_tab(Pane::Files);
        QVERIFY(!app.rows("files").filter("backups").isEmpty());
        QCOMPARE(app.rows("files").filter(".env").size(), 2);
        app.click(app.find("changed_only"), {8, 8});
        QCOMPARE(app.rows("files").filter(".env").size(), 0);
        QCOMPARE(app.rows("files").filter("production.yml").size(), 1);
    }

    void copies_the_resume_command_and_a_row() {
        Driver app(locations_);
        app.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_HAS(QApplication::clipboard()->text(), "&& claude --resume " + text_of(app.state.view().sessions.at(0)));
        app.press(Qt::Key_L, Qt::ControlModifier);
        app.press(Qt::Key_C, Qt::ControlModifier);
        VERIFY_HAS(QApplication::clipboard()->text(), "Fix the staging credential mismatch");
    }
};

QTEST_MAIN(StoriesTest)
#include "stories_test.moc"
