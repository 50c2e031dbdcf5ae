#include <QTest>
#include <random>

#include "base/text.h"
#include "json/write.h"
#include "qt_text.h"
#include "queries/query.h"

using namespace aftertrace;
using namespace aftertrace::analysis;
using namespace aftertrace::queries;

namespace {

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

}  // namespace

class SearchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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
            QCOMPARE(qt(told(Query::parse(text, {0, "/p/q", "/home/u"}))), qt(expected));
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
};

QTEST_APPLESS_MAIN(SearchTest)
#include "search_test.moc"
