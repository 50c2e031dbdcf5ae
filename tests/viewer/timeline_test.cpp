// The timeline, on logs whose times are set here, so that where a bar lies does not depend on the machine's speed.

#include <QLabel>
#include <QScrollBar>
#include <QTest>
#include <cmath>

#include "base/file.h"
#include "base/text.h"
#include "driver.h"
#include "json/parse.h"
#include "support/scratch.h"

using namespace aftertrace;
using json::Object;
using test::Agent;
using test::Driver;
using viewer::Focus;
using viewer::Pane;
using PinKind = viewer::Timeline::PinKind;

class TimelineTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchHome> home_;
    Agent agent_;

    /// Puts each record of the session `gap` after the one before.
    void space_records(Millis gap) const {
        constexpr const char* kLog = ".aftertrace/sessions/s1/events.ndjson";
        const std::string recorded = read_file(home_->path(kLog)).value();
        Millis time = parse_rfc3339("2026-01-05T10:00:00Z").value();
        std::string spaced;
        for (const std::string_view line : split(trim(recorded), '\n')) {
            spaced += replace_all(line, json::parse(line).value()["ts"].string(), to_rfc3339(time += gap)) + '\n';
        }
        home_->write(kLog, spaced);
    }

    static QPoint point_of(const Driver& app, const Focus& target) {
        const viewer::TimelineFrame frame = app.timeline()->frame();
        const auto spot = frame.timeline.locate(target).value();
        return QPointF(frame.x_of((spot.from + spot.to) / 2), frame.track_band(spot.lane, spot.track).center().y())
            .toPoint();
    }

    static std::vector<QPoint> pins_in(const Driver& app, PinKind kind, const QRect& box) {
        std::vector<QPoint> points;
        for (const auto& placed : app.timeline()->frame().placed_pins()) {
            if (placed.kind == kind && box.contains(placed.centre.toPoint())) {
                points.push_back(placed.centre.toPoint());
            }
        }
        return points;
    }

    /// More lanes than fit. In the last, a dangerous command fails.
    Focus record_many_subagents() const {
        agent_.prompt("Look everywhere");
        for (int count = 0; count < 8; ++count) {
            Agent{.subagent = fmt::format("a{}", count)}.bash("ls");
        }
        const std::string id =
            Agent{.subagent = "last"}.call("Bash", Object{{"command", "rm -rf /srv/data"}}, "no", true);
        space_records(kSecond);
        return Focus::call("s1", id);
    }

private Q_SLOTS:
    void initTestCase() { test::prepare_process(); }
    void init() { home_.emplace(); }

    void long_idle_gaps_are_folded() {
        viewer::TimeAxis::Builder builder;
        builder.add(3 * kDay, 3 * kDay + kMinute);
        builder.add(kDay, kDay + kMinute);
        builder.add(kDay + 2 * kMinute, kDay + 9 * kMinute);
        const viewer::TimeAxis axis = builder.build();
        QCOMPARE(axis.folds().size(), 1U);
        QVERIFY(axis.length() < 11 * kMinute);
        QCOMPARE(axis.position_of(kDay + 5 * kMinute), 5.0 * kMinute);
        for (const Millis moment : {kDay - 5, kDay + 7, 2 * kDay, 3 * kDay + 9, 4 * kDay}) {
            QCOMPARE(std::llround(axis.moment_at(axis.position_of(moment))), moment);
        }
    }

    void it_picks_calls_and_zooms() {
        agent_.bash("echo one");
        const Focus second = Focus::call("s1", agent_.bash("echo two"));
        agent_.bash("echo three");
        space_records(kSecond);
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click(app.timeline()->viewport(), point_of(app, second));
        VERIFY_HAS(app.table("calls")->selection_text(), "echo two");
        app.press(Qt::Key_Right);
        VERIFY_HAS(app.table("calls")->selection_text(), "echo three");

        const auto span = [&] { return app.timeline()->frame().to - app.timeline()->frame().from; };
        const double whole = span();
        app.press(Qt::Key_W);
        QVERIFY(span() < whole * 0.7);
        app.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(span(), whole);
    }

    void a_dragged_range_drives_every_pane() {
        agent_.bash("cat .env");
        const Focus second = Focus::call("s1", agent_.bash("cat notes.txt"));
        agent_.bash("true");
        space_records(kSecond);
        Driver app(home_->locations());
        app.click_tab(Pane::Triage);
        QCOMPARE(app.rows("findings").size(), 1);
        QWidget* plot = app.timeline()->viewport();
        const viewer::TimelineFrame frame = app.timeline()->frame();
        const QPoint from(qRound(frame.x_of(frame.timeline.locate(second)->from - 300)), frame.plot.center().y());
        const QPoint to(plot->width() - 2, from.y());
        QTest::mousePress(plot, Qt::LeftButton, {}, from);
        QTest::mouseMove(plot, to);
        QTest::mouseRelease(plot, Qt::LeftButton, {}, to);
        app.settle();
        QCOMPARE(app.rows("findings").size(), 0);
        app.click_tab(Pane::Summary);
        VERIFY_HAS(app.find("figures")->accessibleDescription(), "Calls: 2 (");
        app.click_tab(Pane::Calls);
        QCOMPARE(app.find<QLabel>("call_count")->text(), "2 of 3 calls");
        app.click_tab(Pane::Files);
        QCOMPARE(app.rows("files").filter(".env").size(), 0);
        app.press(Qt::Key_Escape);
        QCOMPARE(app.rows("files").filter(".env").size(), 1);
    }

    void the_keys_reach_calls_that_began_at_the_same_moment() {
        const std::vector<std::string> ids{agent_.bash("echo one"), agent_.bash("echo two"), agent_.bash("echo three")};
        space_records(0);
        Driver app(home_->locations());
        app.press(Qt::Key_T, Qt::ControlModifier);
        for (const std::string& id : ids) {
            app.press(Qt::Key_Right);
            QCOMPARE(app.state.view().focus.key, id);
        }
        app.press(Qt::Key_Left);
        QCOMPARE(app.state.view().focus.key, ids[1]);
    }

    void trouble_out_of_view_shows_in_the_sessions_lane_and_leads_to_its_own() {
        const Focus failed = record_many_subagents();
        Driver app(home_->locations());
        const auto frame = [&] { return app.timeline()->frame(); };
        const std::size_t own_lane = frame().timeline.locate(failed)->lane;
        QVERIFY(!frame().shows(own_lane));
        for (const QRect& box : {frame().lane_box(0), frame().overflow}) {
            QCOMPARE(pins_in(app, PinKind::Failure, box).size(), 1U);
            QCOMPARE(pins_in(app, PinKind::Severe, box).size(), 1U);
        }

        app.timeline()->verticalScrollBar()->setValue(1);
        QCOMPARE(pins_in(app, PinKind::Failure, frame().plot).size(), 0U);
        app.click(app.timeline()->viewport(), pins_in(app, PinKind::Failure, frame().overflow).at(0));
        QVERIFY(app.state.view().focus == failed);
        QVERIFY(frame().shows(own_lane));
        QCOMPARE(pins_in(app, PinKind::Failure, frame().lane_box(own_lane)).size(), 1U);
        QCOMPARE(pins_in(app, PinKind::Failure, frame().overflow).size(), 0U);
    }

    void a_search_scrolls_to_the_lane_of_a_session_that_was_not_open() {
        const Focus failed = record_many_subagents();
        Agent{"s2"}.prompt("Something later");
        Driver app(home_->locations());
        app.search("rm -rf");
        const viewer::TimelineFrame frame = app.timeline()->frame();
        QVERIFY(frame.first_lane > 0);
        QVERIFY(frame.shows(frame.timeline.locate(failed).value().lane));
    }
};

QTEST_MAIN(TimelineTest)
#include "timeline_test.moc"
