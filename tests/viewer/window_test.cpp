// The window on stores that the real hook writes while it is open.

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSplitter>
#include <QTest>
#include <cmath>

#include "base/file.h"
#include "driver.h"
#include "models/time_axis.h"
#include "support/scratch.h"

using namespace aftertrace;
using json::Object;
using test::Agent;
using test::Driver;
using test::wait_until;
using viewer::Pane;
using viewer::text_of;

#define VERIFY_HAS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))

namespace {

constexpr const char* kLog = ".aftertrace/sessions/s1/events.ndjson";

/// As WCAG 2 defines it.
double contrast(const QColor& first, const QColor& second) {
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.05 + 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) +
               0.0722 * linear(colour.blueF());
    };
    return std::max(luminance(first), luminance(second)) / std::min(luminance(first), luminance(second));
}

void wait_for_row(Driver& app, const char* table, const QString& text) {
    wait_until([&] { return !app.rows(table).filter(text).isEmpty(); }, "a row with " + text.toStdString());
    app.settle();
}

void wait_for_detail(Driver& app, const QString& text) {
    wait_until([&] { return app.detail().contains(text); }, "the detail to say " + text.toStdString());
}

}  // namespace

class WindowTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchHome> home_;
    Agent agent_;

private Q_SLOTS:
    void initTestCase() { test::put_cli_on_path(); }

    void init() {
        viewer::apply_scheme(viewer::Scheme::Light);
        home_.emplace();
    }

    void every_tone_is_legible_on_every_background() {
        for (const viewer::Scheme scheme : {viewer::Scheme::Light, viewer::Scheme::Dark}) {
            viewer::apply_scheme(scheme);
            const viewer::Theme& theme = viewer::theme();
            QCOMPARE(theme.surface.lightness() < 128, scheme == viewer::Scheme::Dark);
            for (const QColor& tone : theme.tones) {
                for (const QColor& ground : {theme.window, theme.surface, theme.sunken, theme.selection, theme.added,
                                             theme.removed, theme.alert}) {
                    QVERIFY2(contrast(tone, ground) >= 4.5, qPrintable(tone.name() + " on " + ground.name()));
                }
            }
        }
    }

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

    void a_call_appears_after_the_real_hook_wrote_it() {
        Driver app(home_->locations());
        QVERIFY(app.find("import_history")->isVisible());
        agent_.prompt("Tidy the shop");
        wait_for_row(app, "sessions", "Tidy the shop\tlive");
        app.click_tab(Pane::Calls);
        agent_.bash("echo first");
        wait_for_row(app, "calls", "echo first");
        Agent{"s2"}.prompt("Another agent");
        wait_for_row(app, "sessions", "Another agent");
        QCOMPARE(app.state.place().sessions, std::vector<std::string>{"s1"});
    }

    void calls_follow_only_while_scrolled_to_the_end() {
        for (int count = 0; count < 25; ++count) {
            agent_.bash("true");
        }
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        QScrollBar* bar = app.table("calls")->verticalScrollBar();
        agent_.bash("echo followed");
        wait_for_row(app, "calls", "echo followed");
        QVERIFY(bar->value() > 0);
        QCOMPARE(bar->value(), bar->maximum());
        bar->setValue(2);
        agent_.bash("echo unseen");
        wait_for_row(app, "calls", "echo unseen");
        QCOMPARE(bar->value(), 2);
    }

    void a_log_that_is_torn_replaced_or_deleted_is_taken_calmly() {
        agent_.bash("echo one");
        const std::string shorter = read_file(home_->path(kLog)).value();
        agent_.bash("echo two");
        Agent{"s0"}.prompt("A bystander");
        Driver app(home_->locations(), "s1");
        app.click_tab(Pane::Calls);
        app.click_row("calls", "echo two");

        home_->append(kLog, R"({"v":1,"seq":5,"kind":"ca)");
        agent_.bash("echo three");
        wait_for_row(app, "calls", "echo three");
        VERIFY_HAS(app.rows("calls").join('\n'), "Gap");
        VERIFY_HAS(app.table("calls")->selection_text(), "echo two");

        QVERIFY(replace_file(home_->path(kLog), shorter));
        wait_for_detail(app, "no longer in the session's log");
        agent_.bash("echo four");
        wait_for_row(app, "calls", "echo four");
        QCOMPARE(app.rows("calls").filter("echo").size(), 2);

        QVERIFY(QDir(text_of(home_->path(".aftertrace/sessions/s1"))).removeRecursively());
        wait_until([&] { return app.rows("calls").isEmpty() && app.rows("sessions").size() == 2; }, "it to go");
        app.click_row("sessions", "A bystander");
        VERIFY_HAS(app.detail(), "A bystander");
    }

    void recorded_text_is_never_markup() {
        const std::string markup = "<a href='https://example.com'><b>bold</b></a><img src=x>";
        agent_.prompt(markup);
        agent_.bash("echo " + markup, markup + "\u202e");
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "echo");
        VERIFY_HAS(app.detail(), text_of("Output\n" + markup + "\\u202e"));
        QVERIFY(!app.find<viewer::PageView>("detail")->toHtml().contains("<img"));
        for (const char* table : {"calls", "sessions"}) {
            QTextDocument tooltip;
            tooltip.setHtml(app.table(table)->model()->index(1, 0).data(Qt::ToolTipRole).toString());
            VERIFY_HAS(tooltip.toPlainText(), text_of(markup));
        }
        for (const QLabel* label : app.window.findChildren<QLabel*>()) {
            QVERIFY(label->text().isEmpty() || label->textFormat() == Qt::PlainText);
        }
    }

    void a_two_megabyte_line_is_elided_and_can_be_copied_whole() {
        const std::string line(2'000'000, 'x');
        auto page = std::make_shared<viewer::Page>();
        page->recorded(viewer::Block::Style::Code, line);
        agent_.bash("true");
        Driver app(home_->locations());
        wait_for_detail(app, "Is the record whole?");
        app.find<viewer::PageView>("detail")->set_page(page, false);
        QVERIFY(app.detail().size() < 2000);
        VERIFY_HAS(app.detail(), "1,998,500 bytes not shown");
        app.click_link("Copy all");
        QVERIFY(QApplication::clipboard()->text() == text_of(line));
    }

    void a_bad_filter_says_why() {
        agent_.bash("true");
        Driver app(home_->locations());
        app.press(Qt::Key_F, Qt::ControlModifier);
        app.type("outcome:lost");
        VERIFY_HAS(app.table("calls")->accessibleDescription(), "lost");
        QVERIFY(app.rows("calls").isEmpty());
    }

    void sessions_and_calls_sort_filter_and_fold() {
        agent_.prompt("Alpha");
        agent_.call("Write", Object{{"file_path", "/etc/motd"}, {"content", "hello"}});
        agent_.call("Read", Object{{"file_path", "/srv/shop/a.c"}}, "missing", true);
        Agent{"s2", "/srv/blog"}.prompt("Beta");
        Driver app(home_->locations());
        app.click_row("sessions", "Alpha", Qt::ControlModifier);
        QCOMPARE(app.state.place().sessions.size(), 2U);
        app.click_tab(Pane::Calls);
        QHeaderView* header = app.table("calls")->horizontalHeader();
        app.click(header->viewport(), {header->sectionViewportPosition(1) + 10, 5});
        VERIFY_HAS(app.rows("calls").join('\n'), QRegularExpression("^.*Read.*\n.*Write.*$"));

        app.press(Qt::Key_3, Qt::ControlModifier);
        app.click_row("files", "Outside the project");
        QCOMPARE(app.rows("files").filter("motd").size(), 1);
        app.press(Qt::Key_Left);
        QCOMPARE(app.rows("files").filter("motd").size(), 0);

        app.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        app.type("blog");
        QCOMPARE(app.rows("sessions").size(), 2);
        QCOMPARE(app.state.place().sessions.size(), 2U);
    }

    void a_held_call_is_answered_in_the_window_data() {
        QTest::addColumn<QString>("button");
        QTest::newRow("approve") << "approve";
        QTest::newRow("deny") << "deny";
    }

    void a_held_call_is_answered_in_the_window() {
        QFETCH(QString, button);
        agent_.prompt("Deploy");
        Driver app(home_->locations());
        const Object input{{"command", "make deploy"}, {"dangerouslyDisableSandbox", true}};
        const std::string payload = agent_.payload(
            "PreToolUse", Object{{"tool_name", "Bash"}, {"tool_input", input}, {"tool_use_id", "toolu_held"}});
        // A shell stands in for the agent, because an approval from the hook's own parent is refused.
        QProcess agent;
        agent.start("/bin/sh",
                    {"-c", R"(printf %s "$0" | "$AFTERTRACE_BIN/aftertrace" hook --guard; true)", text_of(payload)});
        QWidget* answer = app.find(qPrintable(button));
        wait_until([&] { return answer->isVisible() && answer->isEnabled(); }, "the held call");
        VERIFY_HAS(app.window.windowTitle(), "1 call held");
        VERIFY_HAS(app.find<viewer::PageView>("held_call")->toPlainText(), "make deploy");
        app.click(answer);
        QCOMPARE(text_of(test::output_of(agent)).contains("\"deny\""), button == "deny");
        wait_until([&] { return !answer->isVisible(); }, "the banner to go");
    }

    void an_edited_record_shows_as_failing_verification() {
        agent_.bash("echo honest");
        agent_.event("Stop", Object{});
        Driver app(home_->locations());
        const auto* chip = app.find<QAbstractButton>("verification");
        QCOMPARE(chip->text(), "Signed");
        home_->write(kLog, text_of(read_file(home_->path(kLog)).value()).replace("honest", "forged").toStdString());
        wait_until([&] { return chip->text() == "Fails verification"; }, "the edit to be noticed");
        wait_for_detail(app, "was edited");
    }

#ifdef AFTERTRACE_HAS_RECORDER
    void a_live_run_shows_its_processes_and_connections() {
        const QString key = text_of(home_->write(".ssh/id_ed25519", "not a key"));
        const QString go = text_of(home_->path("go"));
        const QString connect = "import socket, sys; socket.socket(socket.AF_UNIX).connect_ex(sys.argv[1])";
        const auto run = test::start_cli(
            {"run", "-o", go + ".log", "--", "sh", "-c",
             R"(until [ -e "$0" ]; do sleep 0.3; done; cat "$1"; python3 -c "$2" "$0.sock")", go, key, connect});
        Driver app(home_->locations());
        wait_for_row(app, "sessions", "until");
        app.press(Qt::Key_5, Qt::ControlModifier);
        wait_for_row(app, "processes", "library or locale file");
        QVERIFY(app.rows("processes").filter("libc.so").isEmpty());
        app.click_row("processes", "library or locale file");
        app.press(Qt::Key_Right);
        wait_for_row(app, "processes", "libc.so");
        home_->write("go", "");
        wait_for_row(app, "processes", "read ~/.ssh/id_ed25519");
        wait_for_row(app, "network", "go.sock");
        test::output_of(*run);
    }
#endif

    void the_first_run_imports_history_or_shows_the_example() {
        home_->write(
            ".claude/projects/-work-shop/old.jsonl",
            R"({"type":"user","sessionId":"old","uuid":"u1","cwd":"/srv/shop","timestamp":"2026-01-05T10:00:00.000Z",)"
            R"("message":{"role":"user","content":"An old prompt"}})"
            "\n");
        {
            Driver app(home_->locations());
            app.click(app.find("show_the_example"));
            wait_for_row(app, "sessions", "3 sessions");
        }
        Driver app(home_->locations());
        app.click(app.find("import_history"));
        wait_for_row(app, "sessions", "An old prompt");
        QVERIFY(!app.find("cancel_import")->isVisible());
    }

    void bad_prices_are_explained_and_a_repair_is_noticed() {
        agent_.prompt("Priced");
        const std::string prices = home_->write(".config/aftertrace/prices.toml", "[models\n");
        Driver app(home_->locations());
        VERIFY_HAS(app.find<QLabel>("welcome_text")->text(), "prices.toml");
        QVERIFY(QFile::remove(text_of(prices)));
        wait_for_row(app, "sessions", "Priced");
    }

    void the_layout_and_theme_are_remembered() {
        agent_.prompt("Anything");
        const auto side = [](const Driver& app) {
            return qobject_cast<QSplitter*>(app.table("sessions")->parentWidget()->parentWidget());
        };
        {
            Driver app(home_->locations());
            app.window.remember_layout();
            app.window.set_scheme(viewer::Scheme::Dark);
            side(app)->setSizes({200, 1079});
            app.window.close();
        }
        viewer::apply_scheme(viewer::Scheme::Light);
        Driver app(home_->locations());
        app.window.remember_layout();
        app.settle();
        QCOMPARE(side(app)->sizes().front(), 200);
        QVERIFY(viewer::theme().surface.lightness() < 128);
    }

    void whatever_takes_the_focus_has_a_name() {
        Driver app(home_->locations());
        for (const QWidget* widget : app.window.centralWidget()->findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr) {
                QVERIFY2(!widget->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty()),
                         widget->metaObject()->className());
            }
        }
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
