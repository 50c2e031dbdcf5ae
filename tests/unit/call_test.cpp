#include <fmt/core.h>

#include <QTest>
#include <algorithm>
#include <random>
#include <string>

#include "base/text.h"
#include "call/diff.h"
#include "call/line_diff.h"
#include "json/parse.h"
#include "library/bodies.h"
#include "qt_text.h"
#include "report/text/call_text.h"

using namespace aftertrace;

namespace {

std::string random_lines(std::mt19937& random, std::size_t count, unsigned kinds) {
    std::string text;
    for (std::size_t line = 0; line < count; ++line) {
        text += fmt::format("{}\n", random() % kinds);
    }
    return text;
}

/// How many lines the differences remove and add; -1 if they do not turn one text into the other.
std::ptrdiff_t checked_cost(std::string_view before, std::string_view after) {
    const call::Lines old_lines = call::split_lines(before);
    const call::Lines new_lines = call::split_lines(after);
    std::string rebuilt;
    const auto copy = [&rebuilt](const call::Lines& lines, std::size_t begin, std::size_t end) {
        for (; begin < end; ++begin) {
            rebuilt += lines[begin];
        }
    };
    std::size_t done = 0;
    std::size_t cost = 0;
    for (const call::Difference& one : call::compare_lines(old_lines, new_lines)) {
        copy(old_lines, done, one.old_begin);
        copy(new_lines, one.new_begin, one.new_end);
        done = one.old_end;
        cost += one.old_end - one.old_begin + one.new_end - one.new_begin;
    }
    copy(old_lines, done, old_lines.size());
    return rebuilt == after ? static_cast<std::ptrdiff_t>(cost) : -1;
}

std::ptrdiff_t least_cost(const call::Lines& before, const call::Lines& after) {
    std::vector<std::ptrdiff_t> common(after.size() + 1);
    for (const std::string_view line : before) {
        const std::vector<std::ptrdiff_t> above = common;
        for (std::size_t index = 0; index < after.size(); ++index) {
            common[index + 1] = line == after[index] ? above[index] + 1 : std::max(above[index + 1], common[index]);
        }
    }
    return std::ssize(before) + std::ssize(after) - 2 * common.back();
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

class CallTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void smallDiffsAreTheShortest() {
        std::mt19937 random(1);
        for (int round = 0; round < 500; ++round) {
            const std::string before = random_lines(random, random() % 20, 5);
            const std::string after = random_lines(random, random() % 20, 5);
            QCOMPARE(checked_cost(before, after), least_cost(call::split_lines(before), call::split_lines(after)));
        }
    }

    void changesFarApartStaySmall() {
        std::mt19937 random(2);
        for (const unsigned kinds : {2U, 1'000'000U}) {
            const std::string middle = random_lines(random, 5000, kinds);
            QCOMPARE(checked_cost("0\n" + middle + "1\n", "1\n" + middle + "0\n"), 4);
        }
    }

    void aMovedBlockCostsItsOwnLines() {
        std::mt19937 random(3);
        const std::string block = random_lines(random, 1500, 1'000'000'000);
        const std::string rest = random_lines(random, 4000, 1'000'000'000);
        QCOMPARE(checked_cost(block + rest, rest + block), 3000);
    }

    void textsWithNoAnchorAreStillRight() {
        std::mt19937 random(4);
        const std::string before = random_lines(random, 3000, 8);
        const std::ptrdiff_t cost = checked_cost(before, random_lines(random, 2500, 8));
        QVERIFY(cost > 1024 && cost < 3500);
    }

    void aMissingFinalNewlineIsAChange() {
        const auto hunks = call::hunks_between(call::split_lines("a\r\nb"), call::split_lines("a\r\nb\n"));
        QCOMPARE(hunks.size(), 1U);
        const std::vector<call::DiffLine>& lines = hunks[0].lines;
        QCOMPARE(lines.size(), 3U);
        QVERIFY(lines[0].text == "a\r" && lines[1].lacks_newline && !lines[2].lacks_newline);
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
            QCOMPARE(qt(library::CallBody{.client = &clients::default_client(),
                                          .request = {.tool = std::string(tool)},
                                          .output = *json::parse(output)}
                            .output_text()),
                     qt(expected));
        }
        const library::CallBody asked{.client = &clients::default_client(),
                                      .request = {.tool = "Bash"},
                                      .input = *json::parse(R"({"timeout":5,"command":"ls"})")};
        QCOMPARE(qt(asked.input_text()), "ls\n\ntimeout: 5");
    }
};

QTEST_APPLESS_MAIN(CallTest)
#include "call_test.moc"
