#define QT_NO_KEYWORDS  // the session model has a member named slots

#include <QTest>
#include <cstdlib>
#include <ctime>
#include <random>

#include "analysis/file_tree.h"
#include "base/moment.h"
#include "base/text.h"
#include "call/diff.h"
#include "json/parse.h"
#include "json/write.h"
#include "library/bodies.h"
#include "queries/query.h"
#include "report/text/call_text.h"

using namespace aftertrace;
using namespace aftertrace::analysis;
using namespace aftertrace::queries;
using effects::Action;

namespace {

/// A Wednesday, 14:30 in Berlin, three days after the clocks went forward.
const Millis kNow = parse_rfc3339("2026-04-01T12:30:00Z").value_or(0);

QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// In UTC without the milliseconds, or the error.
std::string told(const Result<Millis>& moment) {
    return moment ? to_rfc3339(*moment).substr(0, 19) : moment.error().message;
}

std::string told(const Result<Query>& query) {
    if (!query) {
        return query.error().message;
    }
    std::vector<std::string> parts;
    const auto add = [&parts](const auto& choice, const auto& spell) {
        for (const auto& value : choice.wanted) {
            parts.push_back(spell(value));
        }
        for (const auto& value : choice.unwanted) {
            parts.push_back("not " + spell(value));
        }
    };
    add(query->texts, [](const TextPattern& text) {
        return fmt::format("{}({})", text.is_literal() ? "text" : "re", text.source());
    });
    add(query->tools, [](const std::string& tool) { return "tool " + tool; });
    add(query->outcomes, [](session::Outcome outcome) { return std::string(name_of(outcome)); });
    add(query->paths, [](const PathPattern& path) { return "path " + path.text(); });
    return join(parts, " & ");
}

std::string outline(const FileTree& tree, Index index = 0) {
    const FileNode& node = tree.nodes[index];
    std::vector<std::string> children;
    for (const Index child : node.children) {
        const bool linked = tree.nodes[child].parent == index && tree.nodes[child].row == children.size();
        children.push_back(linked ? outline(tree, child) : "UNLINKED");
    }
    return fmt::format("{}:{}", node.name, node.counts.total()) + (node.folder ? "(" + join(children, " ") + ")" : "");
}

std::string patched(std::string_view before, const std::vector<call::Hunk>& hunks) {
    const std::vector<std::string_view> lines = split(before, '\n');
    std::string after;
    std::size_t next = 0;
    const auto copy_up_to = [&](std::size_t end) {
        for (; next < end; ++next) {
            after.append(lines[next]).append("\n");
        }
    };
    for (const call::Hunk& hunk : hunks) {
        copy_up_to(static_cast<std::size_t>(hunk.old_start - 1));
        for (const call::DiffLine& line : hunk.lines) {
            next += line.kind == call::DiffLine::Kind::Added ? 0 : 1;
            after += line.kind == call::DiffLine::Kind::Removed ? "" : line.text + "\n";
        }
    }
    copy_up_to(lines.size() - 1);
    return after;
}

}  // namespace

class QuestionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
        tzset();
    }

    void moments() {
        const std::vector<std::array<std::string_view, 3>> cases{
            {"2h", "2026-04-01T10:30:00", "2026-04-01T10:30:00"},
            {"1h30m", "2026-04-01T11:00:00", "2026-04-01T11:00:00"},
            {"3 days ago", "2026-03-29T12:30:00", "2026-03-29T12:30:00"},
            {"an hour ago", "2026-04-01T11:30:00", "2026-04-01T11:30:00"},
            {"99999 years", "1970-01-01T00:00:00", "1970-01-01T00:00:00"},
            {" Today ", "2026-03-31T22:00:00", "2026-04-01T22:00:00"},
            {"yesterday at 2:05 pm", "2026-03-31T12:05:00", "2026-03-31T12:06:00"},
            {"14:30", "2026-04-01T12:30:00", "2026-04-01T12:31:00"},
            {"14:32", "2026-03-31T12:32:00", "2026-03-31T12:33:00"},
            {"12am", "2026-03-31T22:00:00", "2026-03-31T23:00:00"},
            {"sunday", "2026-03-28T23:00:00", "2026-03-29T22:00:00"},
            {"wed", "2026-03-31T22:00:00", "2026-04-01T22:00:00"},
            {"last Wednesday", "2026-03-24T23:00:00", "2026-03-25T23:00:00"},
            {"2026-03-01", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"2026/3/1", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"20260301", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"1 Mar 2026", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"March 1st, 2026", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"Mar 1", "2026-02-28T23:00:00", "2026-03-01T23:00:00"},
            {"Dec 31", "2025-12-30T23:00:00", "2025-12-31T23:00:00"},
            {"Feb 29", "2024-02-28T23:00:00", "2024-02-29T23:00:00"},
            {"2025-12", "2025-11-30T23:00:00", "2025-12-31T23:00:00"},
            {"25.03.2026", "2026-03-24T23:00:00", "2026-03-25T23:00:00"},
            {"03/25/2026", "2026-03-24T23:00:00", "2026-03-25T23:00:00"},
            {"2026-03-01 14:32", "2026-03-01T13:32:00", "2026-03-01T13:33:00"},
            {"2026-03-01T14:32:05Z", "2026-03-01T14:32:05", "2026-03-01T14:32:06"},
            {"2026-03-01T14:32:05.120-05:30", "2026-03-01T20:02:05", "2026-03-01T20:02:05"},
            {"Sun, 01 Mar 2026 14:32:05 +0000", "2026-03-01T14:32:05", "2026-03-01T14:32:06"},
        };
        for (const auto& [text, start, end] : cases) {
            QCOMPARE(qt(text) + qt(told(parse_moment(text, kNow, Edge::Start))), qt(text) + qt(start));
            QCOMPARE(qt(text) + qt(told(parse_moment(text, kNow, Edge::End))), qt(text) + qt(end));
        }
    }

    void badMoments() {
        for (const char* text :
             {"", "5", "soon", "2 fortnights", "25:00", "14:60", "13pm", "2026-02-30", "2026-13-01", "1/2/26",
              "0/0/2026", "today 2026-03-01", "1e999h", "-2h", "9999999999999999999999-1-1"}) {
            QVERIFY2(!parse_moment(text, kNow, Edge::Start), text);
        }
        QCOMPARE(qt(told(parse_moment("01/02/2026", kNow, Edge::Start))),
                 "\"01/02/2026\" could be two dates; write 2026-01-02 or 2026-02-01");
    }

    void aRangeEndsAfterItStarts() {
        const auto end = [](const char* since, const char* until) {
            return qt(told(parse_range_end(until, kNow, *parse_moment(since, kNow, Edge::Start))));
        };
        QCOMPARE(end("14:00", "15:00"), "2026-04-01T13:01:00");
        QCOMPARE(end("15:00", "15:00"), "2026-03-31T13:01:00");
        QCOMPARE(end("monday", "friday"), "2026-04-03T22:00:00");
        QVERIFY(end("today", "yesterday").contains("before it starts"));
        QVERIFY(end("1h", "2h").contains("before it starts"));
    }

    void queries() {
        const std::vector<std::array<std::string_view, 2>> cases{
            {"rm -rf  /srv", "text(rm -rf  /srv)"},
            {"-rf", "text(-rf)"},
            {"https://example.com/a?b=c", "text(https://example.com/a?b=c)"},
            {"a:b path: /x std::in", "text(a:b path: /x std::in)"},
            {"/etc/passwd", "text(/etc/passwd)"},
            {"ls /tmp/", "text(ls /tmp/)"},
            {"rm -rf / && ls /", "text(rm -rf / && ls /)"},
            {"say \"unclosed", "text(say \"unclosed)"},
            {"\"tool:Bash\" \"a \\\"b\\\"\" -\"c\"", "text(tool:Bash) & text(a \"b\") & not text(c)"},
            {R"(error /E\d+ a\/b/i -/x/)", R"(text(error) & re((?i)E\d+ a\/b) & not re(x))"},
            {"git push tool:Bash,Edit -outcome:OK --force",
             "text(git push) & text(--force) & tool bash & tool edit & not ok"},
            {R"(path:"my notes/" path:~/x path:../y)", "path my notes & path /home/u/x & path /p/y"},
            {"outcome:broke",
             "\"broke\" is not a value of the outcome: filter, which takes unknown, ok, failed, denied, cancelled"},
            {"/(/", "/(/ is not an RE2 pattern: missing ): ("},
        };
        for (const auto& [text, expected] : cases) {
            QCOMPARE(qt(told(Query::parse(text, {kNow, "/p/q", "/home/u"}))), qt(expected));
        }
    }

    void literalsAgreeWithAPlainSearchAndSurviveEscaping() {
        const std::vector<std::string> alphabet{"a",    "A", "b", "B", "\"", "\\",    "\n",
                                                "\x1b", "@", "`", " ", "é",  "\u202e"};
        std::mt19937 random(1);
        const auto text_of = [&](std::size_t length) {
            std::string text;
            for (; length > 0; --length) {
                text += alphabet[random() % alphabet.size()];
            }
            return text;
        };
        for (int round = 0; round < 3000; ++round) {
            const std::string wanted = text_of(1 + random() % 3);
            const std::string text = text_of(random() % 90);
            const TextPattern pattern = *TextPattern::literal(wanted);
            const auto found = pattern.find(text);
            QCOMPARE(found ? found->start : std::string::npos, to_lower(text).find(to_lower(wanted)));
            QVERIFY(!found || pattern.may_match(json::write(text)));
        }
        QVERIFY(TextPattern::literal("MENÜ")->may_match(json::write("menü")));
    }

    void patternsNeverPassOverAMatch() {
        const std::string text = "first\nSaid \"Ünïcode\"\tC:\\dir ECONNRESET\nlast";
        for (const char* expression : {"^Said", "first\\nSaid \"Ü", "\"\tC:\\\\dir", "ECONN(RESET|REFUSED)$",
                                       "absent|x?", "(?i)üNÏCODE", "absent|la", R"(\w+\s\w+)", "(first|nope).*|zzzz"}) {
            const TextPattern pattern = *TextPattern::regex(expression);
            QVERIFY2(pattern.find(text) && pattern.may_match(json::write(text)), expression);
        }
        QVERIFY(!TextPattern::regex("said")->find(text));
        QVERIFY(!TextPattern::regex("first.*absent(ee|ia)")->may_match(json::write(text)));
    }

    void paths() {
        const auto file = [](const char* path) { return effects::FileEffect{path, "", Action::Modified}; };
        const auto whole = [](const char* path, Action action) {
            return effects::FileEffect{path, "", action, {}, true};
        };
        const auto glob = [](const char* path) {
            return effects::FileEffect{path, "", Action::Modified, {}, false, true};
        };
        const std::vector<std::tuple<const char*, effects::FileEffect, PathMatch>> cases{
            {"config/a.yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"./config/", file("/p/config/a.yml"), PathMatch::Direct},
            {"fig/a.yml", file("/p/config/a.yml"), PathMatch::None},
            {"a.yml", file("/p/a.yml.bak"), PathMatch::None},
            {"/config/a.yml", file("/p/config/a.yml"), PathMatch::None},
            {"*.yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"p/*.yml", file("/p/config/a.yml"), PathMatch::None},
            {"/p/**/[ab].yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"app/[id]/page.tsx", file("/p/app/[id]/page.tsx"), PathMatch::Direct},
            {"new.txt", {"/p/old.txt", "/p/new.txt", Action::Renamed}, PathMatch::Direct},
            {"new/a.c", {"/p/old", "/p/new", Action::Renamed}, PathMatch::Folder},
            {"/p/backups/x/db.sql", whole("/p/backups", Action::Deleted), PathMatch::Folder},
            {"backups/*.sql", whole("/p/data/backups", Action::Deleted), PathMatch::Folder},
            {"backups2/db.sql", whole("/p/backups", Action::Deleted), PathMatch::None},
            {"db.sql", whole("/p/backups", Action::Deleted), PathMatch::None},
            {"db.sql", whole("/p", Action::Deleted), PathMatch::Folder},
            {"db.sql", whole("/p", Action::Modified), PathMatch::None},
            {"/p/db.sql", whole("/p", Action::Modified), PathMatch::Folder},
            {"/p/db.sql", whole("/p", Action::Read), PathMatch::None},
            {"/home/u/.ssh/id_rsa", whole("/home/u/.ssh", Action::Read), PathMatch::Folder},
            {"a.yml", glob("/p/config/*.yml"), PathMatch::Pattern},
            {"config/a.yml", glob("/p/config/*"), PathMatch::Pattern},
            {"a.yml", glob("/p/build/*"), PathMatch::None},
            {"other/a.yml", glob("/p/config/*.yml"), PathMatch::None},
        };
        for (const auto& [text, effect, expected] : cases) {
            const PathMatch match = PathPattern(text).match(effect, "/p");
            QVERIFY2(match == expected, fmt::format("{} against {}: {}", text, effect.path, name_of(match)).c_str());
        }
    }

    void theTreeRollsUpAndFoldsChains() {
        AnalyzedSession analyzed;
        analyzed.session.cwd = "/w/p";
        for (const char* path : {"/w/p/src/a/x.c", "/w/p/src/a/x.c", "/w/p/src/b.c", "/w/p/src.txt", "/w/p/doc/a/b"}) {
            analyzed.touches.push_back({.effect = {path}, .time = 10});
        }
        analyzed.touches.push_back(
            {.effect = {"/w/p/a", "/etc/a", Action::Renamed}, .time = 20, .outside_project = true});
        FileTreeBuilder builder;
        builder.add(analyzed);
        QCOMPARE(qt(outline(builder.build(Part::Inside))), "/:6(/w/p:6(src:3(a/x.c:2 b.c:1) a:1 doc/a/b:1 src.txt:1))");
        QCOMPARE(qt(outline(builder.build(Part::Outside))), "/:1(/etc/a:1)");
        FileTreeBuilder later({.since = 15});
        later.add(analyzed);
        later.merge(FileTreeBuilder(later));
        QCOMPARE(qt(outline(later.build())), "/:4(/etc/a:2 /w/p/a:2)");
    }

    void aDiffTurnsOneTextIntoTheOther() {
        std::mt19937 random(2);
        for (unsigned round = 0; round < 300; ++round) {
            std::string before;
            std::string after;
            for (unsigned line = 0; line < (round == 1 ? 5000 : round % 40); ++line) {
                const std::string text = fmt::format("{}\n", random() % 6);
                before += random() % 8 == 0 ? "" : text;
                after += random() % 8 == 0 ? "" : text;
            }
            QCOMPARE(patched(before, call::diff_texts(before, after)), after);
        }
        QCOMPARE(qt(report::hunks_text(call::diff_texts("1\n2\n3\n4\nold\n6\n", "1\n2\n3\n4\nnew\n6\n"))),
                 "@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-old\n+new\n 6");
        QCOMPARE(qt(report::hunks_text(call::diff_texts("", "a\n"))), "@@ -0,0 +1,1 @@\n+a");
    }

    void callsReadAsText() {
        const std::vector<std::array<std::string_view, 3>> outputs{
            {"Bash", "{\"stdout\":\"a\\u001b[0m\\n\",\"stderr\":\"b\",\"isImage\":false}", "a\\x1b[0m\n[stderr]\nb"},
            {"Read", R"({"type":"text","file":{"content":"x\n"}})", "x"},
            {"Read", R"({"type":"image","file":{"base64":"AAAA"}})", "[image]"},
            {"Glob", R"({"filenames":["a","b"],"numFiles":2})", "a\nb"},
            {"mcp__a__b", R"([{"type":"text","text":"one"},{"n":{"m":2}}])", "one\nn:\n  m: 2"},
            {"Edit", "null", ""},
        };
        for (const auto& [tool, output, expected] : outputs) {
            QCOMPARE(qt(library::CallDetail{.client = &clients::default_client(),
                                            .request = {.tool = std::string(tool)},
                                            .output = *json::parse(output)}
                            .output_text()),
                     qt(expected));
        }
        const library::CallDetail asked{.client = &clients::default_client(),
                                        .request = {.tool = "Bash"},
                                        .input = *json::parse(R"({"timeout":5,"command":"ls"})")};
        QCOMPARE(qt(asked.input_text()), "ls\n\ntimeout: 5");
    }
};

QTEST_APPLESS_MAIN(QuestionsTest)
#include "questions_test.moc"
