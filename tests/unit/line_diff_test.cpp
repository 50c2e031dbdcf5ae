#include "call/line_diff.h"

#include <fmt/core.h>

#include <QTest>
#include <algorithm>
#include <random>
#include <string>

#include "call/diff.h"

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

}  // namespace

class LineDiffTest : public QObject {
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
};

QTEST_APPLESS_MAIN(LineDiffTest)
#include "line_diff_test.moc"
