// The conversation, as it is read and as it grows.

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QScrollBar>
#include <QTest>
#include <QTextBlock>
#include <QToolButton>
#include <future>

#include "driver.h"
#include "support/scratch.h"

using namespace aftertrace;
using json::Array;
using json::Object;
using test::Agent;
using test::Driver;
using test::wait_until;
using viewer::Pane;
using viewer::text_of;
using Style = viewer::Block::Style;

namespace {

QString text_of_block(const viewer::Block& block) {
    QString text;
    for (const viewer::Span& span : block.spans) {
        text += span.text;
    }
    return text;
}

}  // namespace

class ConversationTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchHome> home_;
    Agent agent_;

    void record_two_turns() const {
        agent_.prompt("First question");
        agent_.reply("Looking around.");
        agent_.call("Read", Object{{"file_path", "/srv/shop/a.c"}});
        agent_.call("Read", Object{{"file_path", "/srv/shop/b.c"}}, "missing", true);
        agent_.bash("rm -rf /srv/data");
        agent_.reply("First **answer**.");
        agent_.prompt("Second question");
        agent_.reply("Second answer.");
    }

private Q_SLOTS:
    void initTestCase() { test::prepare_process(); }
    void init() { home_.emplace(); }

    void markdown_becomes_plain_blocks() {
        viewer::Page page;
        page.markdown(
            "# Title\n\nOne **bold** `a_b`\nnext line\n\n1. first\n2. second\n\n```\nx = 1\n\n  y\n```\n\n| a | b "
            "|\n|---|---|\n| 1 | 2 |");
        const std::vector<std::pair<Style, QString>> expected{
            {Style::Heading, "Title"}, {Style::Paragraph, "One bold a_b\u2028next line"},
            {Style::Item, "1.first"},  {Style::Item, "2.second"},
            {Style::Code, "x = 1"},    {Style::Code, ""},
            {Style::Code, "  y"},      {Style::Cell, "a"},
            {Style::Cell, "b"},        {Style::Cell, "1"},
            {Style::Cell, "2"}};
        for (std::size_t at = 0; at < std::min(page.blocks().size(), expected.size()); ++at) {
            QCOMPARE(text_of_block(page.blocks()[at]), expected[at].second);
            QVERIFY(page.blocks()[at].style == expected[at].first);
        }
        QCOMPARE(page.blocks().size(), expected.size());
        QVERIFY(page.blocks()[1].spans[1].strong && page.blocks()[1].spans[3].mono);
    }

    void a_reply_loads_no_image_runs_no_html_and_opens_no_link() {
        agent_.prompt("Show me");
        agent_.reply(
            "![logo](/etc/logo.png) <b onclick=x>bold</b> [docs](https://example.com/a) &#x202E;\n\n<img src=x>");
        Driver app(home_->locations());
        app.click_story("logo");
        QCOMPARE(app.story()->selection_text(),
                 "[image: /etc/logo.png] <b onclick=x>bold</b> docs (https://example.com/a) \\u202e\n<img src=x>");
        const QString html = app.find<viewer::PageView>("detail")->toHtml();
        VERIFY_HAS(html, "example.com");
        QVERIFY(!html.contains("<img") && !html.contains("href=\"http"));
    }

    void a_links_address_is_given_once() {
        viewer::Page page;
        page.markdown("See [the `run` **docs**](https://example.com/a) and <https://example.com/b>.");
        QCOMPARE(text_of_block(page.blocks().front()),
                 "See the run docs (https://example.com/a) and https://example.com/b.");
    }

    void a_refusal_shows_what_the_person_said_and_is_no_edit() {
        agent_.prompt("Tidy up");
        agent_.call("Read", Object{{"file_path", "/srv/shop/a.c"}});
        agent_.call("mcp__tickets__lookup", Object{});
        agent_.call("Edit", Object{{"file_path", "/srv/shop/b.c"}, {"old_string", "x"}, {"new_string", "y"}}, "no",
                    true);
        agent_.refused_bash("git commit -a", "Don't check this in");
        Driver app(home_->locations());
        VERIFY_HAS(app.story_rows().value(1), QRegularExpression("\ta.c · \\S*lookup · b.c\t1 failed"));
        app.click_story("git commit -a\tdenied");
        QCOMPARE(app.story()->selection_text(), "The user said:\nDon't check this in");
        VERIFY_HAS(app.detail(), "The user said:\nDon't check this in");
    }

    void tests_that_failed_behind_a_clean_exit_are_trouble() {
        agent_.prompt("Fix it");
        agent_.bash("pytest -q | tail -1", "1 failed, 2 passed in 0.10s");
        agent_.bash("pytest -x | tail -1", "3 passed in 0.10s");
        Driver app(home_->locations());
        VERIFY_HAS(app.story_rows().value(1), "\t1 failed test run\t");
        app.press(Qt::Key_1, Qt::ControlModifier);
        app.press(Qt::Key_E);
        VERIFY_HAS(app.story()->selection_text(), "pytest -q | tail -1\ttests failed");
        VERIFY_HAS(app.detail(), QRegularExpression("^Bash  tests failed"));
        app.click_tab(Pane::Calls);
        QVERIFY(app.row("calls", "pytest -q").endsWith("\ttests failed"));
        QVERIFY(app.row("calls", "pytest -x").endsWith("\tok"));
    }

    void a_long_reply_arrives_whole_and_in_order() {
        QStringList cells;
        std::string table = "| a | b |\n|---|---|\n";
        for (int row = 0; row < 400; ++row) {
            table += fmt::format("| r{0} | s{0} |\n", row);
            cells << QString("r%1").arg(row) << QString("s%1").arg(row);
        }
        agent_.prompt("Tabulate");
        agent_.reply(table + "\nThe end.");
        Driver app(home_->locations());
        app.search("r399");
        app.wait_for_detail("The end.");
        for (const QString& shown : {app.story()->selection_text(), app.detail()}) {
            VERIFY_HAS(shown.simplified(), "a b " + cells.join(' ') + " The end.");
        }
    }

    void a_huge_reply_is_cut_and_can_be_copied_whole() {
        viewer::Page page;
        const std::string text = std::string(500'000, '>') + std::string(500'000, '\n');
        page.markdown(text);
        VERIFY_HAS(text_of_block(page.blocks().back()), "bytes not shown");
        QVERIFY(page.links().back().copy == text);
    }

    void runs_fold_but_findings_stay_in_view() {
        record_two_turns();
        Driver app(home_->locations());
        VERIFY_HAS(app.story_rows().value(2), QRegularExpression("^1 command, 2 reads\ta.c · b.c\t1 failed"));
        VERIFY_HAS(app.story_rows().value(3), QRegularExpression("rm -rf /srv/data\tcritical · [a-z]"));
        QVERIFY(app.story_rows().filter("Read\t").isEmpty());
        app.click_story("2 reads");
        app.click_story("Read\tb.c");
        VERIFY_HAS(app.detail(), QRegularExpression("Why\nLooking around(.|\n)*missing"));

        app.click(app.find("answers"));
        QVERIFY(app.story_rows().filter("Looking around").isEmpty());
        QCOMPARE(app.story_rows().filter("answer").size(), 2);
        app.click(app.find("everything"));
        QCOMPARE(app.story_rows().filter("Read\t").size(), 2);
    }

    void a_dismissed_finding_marks_its_call_no_more() {
        record_two_turns();
        test::run_cli({"resolve", "s1", "--as", "reviewed"});
        Driver app(home_->locations());
        QCOMPARE(app.story_rows().filter("critical"), QStringList());
        app.click_tab(Pane::Calls);
        const auto row = static_cast<int>(app.rows("calls").indexOf(app.row("calls", "rm -rf")));
        QVERIFY(app.table("calls")->table().row_at(row).cells[2].glyph == viewer::Glyph::None);
    }

    void keys_go_by_row_by_prompt_and_by_trouble() {
        record_two_turns();
        Driver app(home_->locations());
        app.press(Qt::Key_1, Qt::ControlModifier);
        app.press(Qt::Key_N);
        app.press(Qt::Key_N);
        QCOMPARE(app.story()->selection_text(), "Second question");
        app.press(Qt::Key_K);
        app.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "First answer.");
        app.press(Qt::Key_P);
        app.press(Qt::Key_E);
        VERIFY_HAS(app.story()->selection_text(), "b.c");
        app.press(Qt::Key_E);
        VERIFY_HAS(app.detail(), "rm -rf");
    }

    void a_search_finds_a_reply_and_the_keys_go_on_from_it() {
        record_two_turns();
        Agent{"s2"}.prompt("Something later");
        Driver app(home_->locations());
        app.search("Looking around");
        QCOMPARE(app.story()->selection_text(), "Looking around.");
        app.press(Qt::Key_Down);
        VERIFY_HAS(app.story()->selection_text(), "2 reads");
        QCOMPARE(app.state.view().sessions, std::vector<std::string>{"s1"});
    }

    void thinking_is_folded_until_it_is_searched_for() {
        agent_.prompt("Decide");
        agent_.reply("Weighing the options.", "thinking");
        agent_.reply("Decided.");
        Driver app(home_->locations());
        VERIFY_HAS(app.story_rows().value(1), QRegularExpression("^thinking\t"));
        QVERIFY(app.story_rows().filter("Weighing").isEmpty());
        app.search("Weighing");
        QCOMPARE(app.story()->selection_text(), "Thinking\nWeighing the options.");
    }

    void todos_plans_and_questions_are_shown_as_such() {
        agent_.call("TodoWrite", Object{{"todos", Array{Object{{"content", "Read"}, {"status", "completed"}},
                                                        Object{{"content", "Write"}, {"status", "pending"}}}}});
        agent_.call("ExitPlanMode", Object{{"plan", "## Split it\n\n- move `total`"}});
        const Object question{{"question", "Which format?"},
                              {"options", Array{Object{{"label", "tar"}}, Object{{"label", "zip"}}}}};
        agent_.call("AskUserQuestion", Object{{"questions", Array{json::Value(question)}}},
                    Object{{"answers", Object{{"Which format?", "zip"}}}});
        Driver app(home_->locations());
        app.click_story("TodoWrite");
        QCOMPARE(app.story()->selection_text(), "☑\tRead\n☐\tWrite");
        app.press(Qt::Key_J);
        QCOMPARE(app.story()->selection_text(), "Split it\n•\tmove total");
        app.press(Qt::Key_J);
        VERIFY_HAS(app.story()->selection_text(), QRegularExpression("^Which format\\?\n.*\nAnswer\tzip$"));
    }

    void a_running_call_grows_and_its_session_then_waits() {
        agent_.prompt("Build it");
        agent_.start_bash("sleep 25");
        Driver app(home_->locations());
        VERIFY_HAS(app.rows("sessions").join('\n'), "Build it\tworking");
        VERIFY_HAS(app.story_rows().last(), "sleep 25\trunning");
        QCOMPARE(app.find<QAbstractButton>("verification")->text(), "Signed when the turn ends");
        const double length = app.timeline()->frame().timeline.axis().length();
        wait_until([&] { return app.timeline()->frame().timeline.axis().length() > length; }, "the bar to grow");
        agent_.reply("I gave up.");
        app.wait_for_row("sessions", "Build it\twaiting");
        QVERIFY(app.story_rows().filter("running").isEmpty());
    }

    void it_follows_only_while_scrolled_to_the_end() {
        agent_.prompt("Talk");
        agent_.reply(text_of("A line.\n\n").repeated(80).toStdString());
        Driver app(home_->locations());
        agent_.prompt("Followed");
        wait_until([&] { return app.story_rows().last().contains("Followed"); }, "the prompt");
        app.settle();
        QCOMPARE(app.story()->rows_in_view().back().row, 2);
        app.story()->verticalScrollBar()->setValue(0);
        agent_.prompt("Unseen");
        wait_until([&] { return app.story_rows().last().contains("Unseen"); }, "the prompt");
        QCOMPARE(app.story()->rows_in_view().front().row, 0);
    }

    void a_slow_query_does_not_hold_up_a_live_session() {
        agent_.prompt("Before");
        Driver app(home_->locations());
        std::promise<void> release;
        app.state.workspace.worker(viewer::Workspace::Lane::Queries).post([released = release.get_future().share()] {
            released.wait();
        });
        agent_.prompt("During");
        wait_until([&] { return app.story_rows().last().contains("During"); }, "the prompt");
        QVERIFY(!app.state.settled());
    }

    void underscores_survive_in_code() {
        agent_.bash("cat a", "____\n____\n____");
        Driver app(home_->locations());
        app.click_story("cat a");
        auto* page = app.find<viewer::PageView>("detail");
        const QImage shown = page->viewport()->grab().toImage();
        for (QTextCursor line = page->document()->find("____"); !line.isNull();
             line = page->document()->find("____", line)) {
            const QRect end = page->cursorRect(line);
            int darkest = 255;
            for (int y = end.center().y(); y <= end.bottom() + 1; ++y) {
                darkest = std::min(darkest, qGray(shown.pixel(end.left() - 10, y)));
            }
            QVERIFY2(darkest < 180, qPrintable(QString::number(darkest)));
        }
    }

    void half_a_screen_keeps_forty_characters_of_a_call() {
        Agent{.subagent = "helper"}.bash("git log --oneline");
        Driver app(home_->locations());
        app.window.resize(960, 1040);
        app.click_tab(Pane::Calls);
        app.click_row("calls", "git log");
        QVERIFY(!app.table("sessions")->isVisible());
        QVERIFY(app.find("detail")->mapToGlobal(QPoint()).y() > app.table("calls")->mapToGlobal(QPoint()).y());
        for (int size = 0; size < 3; ++size) {
            QCOMPARE(app.window.width(), 960);
            QVERIFY(app.table("calls")->columnWidth(2) >=
                    40 * QFontMetrics(viewer::mono_font()).horizontalAdvance('m'));
            const int line = viewer::line_height();
            app.press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
            QCOMPARE(viewer::line_height() > line, size < 2);
            VERIFY_HAS(app.table("calls")->selection_text(), "git log");
        }
        app.press(Qt::Key_M, Qt::ControlModifier);
        QVERIFY(!app.timeline()->isVisible() && !app.find("detail")->isVisible());
    }

    void the_order_of_sessions_is_remembered_and_unread_ones_are_marked() {
        agent_.prompt("Alpha");
        Agent{"s2", "/srv/blog"}.prompt("Beta");
        {
            Driver app(home_->locations());
            app.window.remember_layout();
            for (QAction* action : app.find<QToolButton>("sort_sessions")->menu()->actions()) {
                if (action->text() == "By title" || action->text() == "Group by project") {
                    action->trigger();
                }
            }
            app.window.close();
        }
        Driver app(home_->locations());
        app.window.remember_layout();
        app.settle();
        VERIFY_HAS(app.rows("sessions").join('\n'), QRegularExpression("^Alpha.*shop\nBeta.*blog$"));
        const auto is_unread = [&] {
            return app.table("sessions")->table().row_at(0).cells[0].glyph == viewer::Glyph::Dot;
        };
        QVERIFY(!is_unread());
        agent_.bash("true");
        wait_until(is_unread, "the dot");
        app.click_row("sessions", "Alpha");
        QVERIFY(!is_unread());
    }
};

QTEST_MAIN(ConversationTest)
#include "conversation_test.moc"
