// The window on stores that the real hook writes while it is open.

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSplitter>
#include <QTest>
#include <cmath>
#include <tuple>

#include "base/file.h"
#include "base/text.h"
#include "driver.h"
#include "support/scratch.h"

using namespace aftertrace;
using json::Object;
using test::Agent;
using test::Driver;
using test::wait_until;
using viewer::Pane;
using viewer::text_of;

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

void trigger(Driver& app, const char* action_text) {
    for (QAction* action : app.window.findChildren<QAction*>()) {
        if (action->text() == action_text) {
            action->trigger();
        }
    }
    app.settle();
}

}  // namespace

class WindowTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchHome> home_;
    Agent agent_;

private Q_SLOTS:
    void initTestCase() { test::prepare_process(); }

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

    void a_call_appears_after_the_real_hook_wrote_it() {
        Driver app(home_->locations());
        QVERIFY(app.find("import_history")->isVisible());
        agent_.prompt("Tidy the shop");
        app.wait_for_row("sessions", "Tidy the shop\tworking");
        app.click_tab(Pane::Calls);
        agent_.bash("echo first");
        app.wait_for_row("calls", "echo first");
        Agent{"s2"}.prompt("Another agent");
        app.wait_for_row("sessions", "Another agent");
        QCOMPARE(app.state.view().sessions, std::vector<std::string>{"s1"});
    }

    void calls_follow_only_while_scrolled_to_the_end() {
        for (int count = 0; count < 35; ++count) {
            agent_.bash("true");
        }
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        QScrollBar* bar = app.table("calls")->verticalScrollBar();
        agent_.bash("echo followed");
        app.wait_for_row("calls", "echo followed");
        QVERIFY(bar->value() > 0);
        QCOMPARE(bar->value(), bar->maximum());
        bar->setValue(2);
        agent_.bash("echo unseen");
        app.wait_for_row("calls", "echo unseen");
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
        app.wait_for_row("calls", "echo three");
        VERIFY_HAS(app.rows("calls").join('\n'), "Gap");
        VERIFY_HAS(app.table("calls")->selection_text(), "echo two");

        QVERIFY(replace_file(home_->path(kLog), shorter));
        app.wait_for_detail("no longer in the session's log");
        agent_.bash("echo four");
        app.wait_for_row("calls", "echo four");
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
        // The hook cuts a text long before this size, so it is put into the log afterwards.
        const std::string line(2'000'000, 'x');
        agent_.bash("cat big", "PLACEHOLDER");
        home_->write(kLog, replace_all(read_file(home_->path(kLog)).value(), "PLACEHOLDER", line));
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "cat big");
        QVERIFY(app.detail().size() < 2500);
        VERIFY_HAS(app.detail(), "1,998,500 bytes not shown");
        app.click_link("Copy all");
        QVERIFY(QApplication::clipboard()->text() == text_of(line));
    }

    void only_a_whole_marker_is_a_link() {
        viewer::Page page;
        page.recorded(viewer::Block::Style::Code, "[REDACTED:fake] [REDACTED:[REDACTED:token:0123456789ab] end");
        QCOMPARE(page.links().size(), 1U);
        QVERIFY(page.links().front().target == viewer::Focus::secret("0123456789ab"));
        QString text;
        for (const viewer::Span& span : page.blocks().front().spans) {
            text += span.text;
        }
        QCOMPARE(text, "[REDACTED:fake] [REDACTED:[REDACTED:token:0123456789ab] end");
    }

    void search_results_follow_the_typing_and_lead_to_a_prompt() {
        agent_.prompt("Find the needle");
        agent_.bash("grep needles haystack");
        Agent{"s2"}.prompt("Something later");
        Driver app(home_->locations());
        const viewer::TableModel& results = app.open_search()->table();
        app.type("NEEDLE");
        wait_until([&] { return results.rowCount() == 2; }, "both results");
        QCOMPARE(results.row_at(0).cells[1].match, "needle");
        app.type("S");
        wait_until([&] { return results.rowCount() == 1; }, "the call alone");
        app.press(Qt::Key_Backspace);
        wait_until([&] { return results.rowCount() == 2; }, "both results again");
        app.press(Qt::Key_Down);
        app.press(Qt::Key_Return);
        app.activate();
        QCOMPARE(app.story()->selection_text(), "Find the needle");
        QVERIFY(app.story()->hasFocus());
    }

    void a_search_for_a_file_leaves_out_globs_that_were_read() {
        agent_.call("Read", Object{{"file_path", "/srv/shop/cart.go"}});
        agent_.bash("cat *.go");
        Driver app(home_->locations());
        const viewer::TableModel& results = app.open_search()->table();
        app.type("cart.go");
        wait_until([&] { return results.rowCount() > 0; }, "the results");
        QCOMPARE(results.rowCount(), 2);
        VERIFY_HAS(results.text_at(0), "File\tcart.go");
    }

    void each_client_has_its_mark_and_its_resume_command() {
        agent_.prompt("First");
        const auto prompt_of = [](const char* client, const char* event) {
            test::run_cli({"hook", "--client", client}, Agent{client}.payload(event, Object{{"prompt", client}}));
        };
        prompt_of("codex", "UserPromptSubmit");
        prompt_of("gemini-cli", "BeforeAgent");
        Driver app(home_->locations());
        for (const auto& [title, mark, command] : {std::tuple("First", "\tClaude", "claude --resume s1"),
                                                   {"codex", "\tCodex", "codex resume codex"},
                                                   {"gemini-cli", "\tGemini", "gemini --resume gemini-cli"}}) {
            app.click_row("sessions", title);
            QVERIFY(app.row("sessions", title).endsWith(mark));
            app.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
            QCOMPARE(QApplication::clipboard()->text(), QString("cd /srv/shop && ") + command);
        }
    }

    void calls_are_filtered_by_the_selected_ones_agent() {
        agent_.bash("echo main");
        Agent{.subagent = "helper"}.bash("echo helper");
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "echo helper");
        trigger(app, "Filter by This &Agent");
        QCOMPARE(app.rows("calls").size(), 1);
        VERIFY_HAS(app.rows("calls").front(), "echo helper");
    }

    void calls_are_filtered_by_a_file_with_a_quote_in_its_name() {
        agent_.bash("cat /srv/shop/other.txt");
        agent_.bash("cat '/srv/shop/5\" disk.txt'");
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "disk.txt");
        trigger(app, "Filter by This F&ile");
        QCOMPARE(app.rows("calls").size(), 1);
        VERIFY_HAS(app.rows("calls").front(), "disk.txt");
    }

    void an_approver_is_named() {
        QCOMPARE(viewer::with_user_names("by uid:0, not uid:3999999999 or uid:x"),
                 "by root, not user 3999999999 or uid:x");
    }

    void projects_of_one_name_are_told_apart() {
        agent_.prompt("Here");
        Agent{"s2", home_->path("work/shop")}.prompt("There");
        Driver app(home_->locations());
        QCOMPARE(app.rows("sessions").filter("shop\t/srv\t").size(), 1);
        QCOMPARE(app.rows("sessions").filter("shop\t~/work\t").size(), 1);
    }

    void nothing_is_green_beside_an_open_critical_finding() {
        agent_.bash("rm -rf /srv/data");
        home_->write(".config/aftertrace/config.toml", "[gate]\nmax_severity = \"critical\"\n");
        Driver app(home_->locations());
        app.click_tab(Pane::Summary);
        const auto figures = [&] { return app.find("figures")->accessibleDescription(); };
        VERIFY_HAS(figures(), QRegularExpression("Health: 100.*\nLimits: Met"));
        VERIFY_HAS(app.verdict(), "an open critical finding");
        const QImage shown = app.window.grab().toImage();
        const QRgb green = viewer::theme()[viewer::Tone::Good].rgb();
        for (int y = 0; y < shown.height(); ++y) {
            for (int x = 0; x < shown.width(); ++x) {
                QVERIFY(shown.pixel(x, y) != green);
            }
        }
        home_->write(".config/aftertrace/config.toml", "[gate]\nmax_severity = \"medium\"\n");
        wait_until([&] { return figures().contains("Limits: Exceeded (findings)"); }, "the new limit");
    }

    void a_log_that_cannot_be_read_does_not_meet_the_limits() {
        agent_.bash("true");
        home_->append(kLog, "{\"v\":99,\"seq\":3}\n");
        Driver app(home_->locations());
        app.click_tab(Pane::Summary);
        VERIFY_HAS(app.find("figures")->accessibleDescription(), "Limits: Unknown");
        VERIFY_HAS(app.verdict(), "not whole");
    }

    void a_failed_edit_does_not_read_as_a_change() {
        agent_.call("Edit", Object{{"file_path", "/srv/shop/a.c"}, {"old_string", "x"}, {"new_string", "y"}}, "no",
                    true);
        Driver app(home_->locations());
        app.click_tab(Pane::Calls);
        app.click_row("calls", "a.c");
        VERIFY_HAS(app.detail(), "Attempted change to a.c");
        VERIFY_HAS(app.detail(), QRegularExpression("Modified\ta.c .*only attempted"));
    }

    void no_selection_is_not_taken_for_a_clean_record() {
        agent_.bash("true");
        Driver app(home_->locations());
        app.click_tab(Pane::Triage);
        QCOMPARE(app.table("findings")->accessibleDescription(), "The rules flag nothing.");
        app.click_row("sessions", "1 call", Qt::ControlModifier);
        QCOMPARE(app.table("findings")->accessibleDescription(), "No session is selected.");
        app.click_tab(Pane::Secrets);
        QCOMPARE(app.table("secrets")->accessibleDescription(), "No session is selected.");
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
        QCOMPARE(app.state.view().sessions.size(), 2U);
        app.click_tab(Pane::Calls);
        QHeaderView* header = app.table("calls")->horizontalHeader();
        app.click(header->viewport(), {header->sectionViewportPosition(1) + 10, 5});
        VERIFY_HAS(app.rows("calls").join('\n'), QRegularExpression("^.*Read.*\n.*Write.*$"));

        app.press(Qt::Key_6, Qt::ControlModifier);
        app.click_row("files", "Outside the project");
        QCOMPARE(app.rows("files").filter("motd").size(), 1);
        app.press(Qt::Key_Left);
        QCOMPARE(app.rows("files").filter("motd").size(), 0);

        app.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        app.type("blog");
        QCOMPARE(app.rows("sessions").size(), 2);
        QCOMPARE(app.state.view().sessions.size(), 2U);
    }

    void an_edited_record_shows_as_failing_verification() {
        agent_.bash("echo honest");
        agent_.event("Stop", Object{});
        Driver app(home_->locations());
        const auto* chip = app.find<QAbstractButton>("verification");
        QCOMPARE(chip->text(), "Signed");
        home_->write(kLog, text_of(read_file(home_->path(kLog)).value()).replace("honest", "forged").toStdString());
        wait_until([&] { return chip->text() == "Fails verification"; }, "the edit to be noticed");
        app.wait_for_detail("was edited");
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
        app.wait_for_row("sessions", "until");
        app.press(Qt::Key_8, Qt::ControlModifier);
        app.wait_for_row("processes", "library or locale file");
        QVERIFY(app.rows("processes").filter("libc.so").isEmpty());
        app.click_row("processes", "library or locale file");
        app.press(Qt::Key_Right);
        app.wait_for_row("processes", "libc.so");
        home_->write("go", "");
        app.wait_for_row("processes", "read ~/.ssh/id_ed25519");
        app.wait_for_row("network", "go.sock");
        test::output_of(*run);
    }
#endif

    void bad_prices_are_explained_and_a_repair_is_noticed() {
        agent_.prompt("Priced");
        const std::string prices = home_->write(".config/aftertrace/prices.toml", "[models\n");
        Driver app(home_->locations());
        VERIFY_HAS(app.find<QLabel>("welcome_text")->text(), "prices.toml");
        QVERIFY(QFile::remove(text_of(prices)));
        app.wait_for_row("sessions", "Priced");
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
            side(app)->setSizes({200, 1299});
            app.window.close();
        }
        viewer::apply_scheme(viewer::Scheme::Light);
        Driver app(home_->locations());
        app.window.remember_layout();
        app.settle();
        QCOMPARE(side(app)->sizes().front(), 200);
        QVERIFY(viewer::theme().surface.lightness() < 128);
    }

    void the_rule_that_triage_copies_allows_the_folder_for_good() {
        agent_.bash("rm -rf /srv/scratch");
        Driver app(home_->locations());
        app.click_tab(Pane::Triage);
        app.click_row("findings", "/srv/scratch");
        app.press(Qt::Key_A);
        VERIFY_HAS(app.said, "rules.toml");
        home_->write(".config/aftertrace/rules.toml", QApplication::clipboard()->text().toStdString());
        app.press(Qt::Key_F5);
        test::wait_until([&] { return app.rows("findings").isEmpty(); }, "the finding to go");
    }

    void no_hidden_pane_keeps_a_session_that_was_left() {
        agent_.prompt("First");
        agent_.call("Write", json::Object{{"file_path", "/srv/shop/a.txt"}, {"content", "a"}});
        agent_.bash("git push --force");
        test::Agent{"s2"}.prompt("Second");
        Driver app(home_->locations(), "s1");
        for (std::size_t pane = 0; pane < kEnumNames<Pane>.size(); ++pane) {
            app.state.navigator.show_pane(static_cast<Pane>(pane));
            app.settle();
        }
        const std::weak_ptr first = app.state.workspace.sessions()->loaded.at(0);
        app.state.navigator.select_sessions({"s2"});
        test::wait_until([&] { return first.expired(); }, "the first session to be freed");
        app.click_tab(Pane::Story);
        VERIFY_HAS(app.story_rows().join('\n'), "Second");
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
