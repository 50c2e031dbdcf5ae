#include <fcntl.h>

#include <QTest>
#include <algorithm>

#include "base/file.h"
#include "base/glob.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/shared_vector.h"
#include "base/text.h"
#include "base/unicode.h"
#include "config/toml.h"
#include "crypto/hash.h"
#include "json/parse.h"
#include "json/write.h"
#include "support/scratch.h"

using namespace aftertrace;
using namespace std::string_view_literals;

class BaseTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void resolves_paths() {
        QCOMPARE(resolve_path("/a/b", "../c//./d/"), "/a/c/d");
        QCOMPARE(resolve_path("/a", "../../.."), "/");
        QCOMPARE(resolve_path("/a", "/b"), "/b");
        QCOMPARE(resolve_path("", "a/../../b"), "../b");
        QVERIFY(is_within("/a/b", "/a") && is_within("/a", "/") && !is_within("/ab", "/a"));
    }

    void matches_globs() {
        QVERIFY(glob_matches("/a/*.y?l", "/a/b.yml") && !glob_matches("/a/*.yml", "/a/b/c.yml"));
        QVERIFY(glob_matches("/a/**/c", "/a/c") && glob_matches("/a/**/c", "/a/b/b/c") &&
                !glob_matches("/a/**/c", "/a/bc"));
        QVERIFY(glob_matches("[a-c][!x]", "by") && !glob_matches("[a-c][!x]", "bx") && glob_matches("a[", "a["));
        QVERIFY(!glob_matches(replace_all(std::string(40, '.'), ".", "*a") + "*b*", std::string(4000, 'a')));
    }

    void reads_and_writes_times() {
        QCOMPARE(to_rfc3339(1709251199007), "2024-02-29T23:59:59.007Z");
        QCOMPARE(parse_rfc3339("2024-03-01T05:29:59.007999+05:30"), std::optional<Millis>(1709251199007));
        QVERIFY(!parse_rfc3339("2023-02-29T00:00:00Z") && !parse_rfc3339("2024-02-29T00:00:00."));
    }

    void fits_text_to_columns() {
        QCOMPARE(one_line("  a \n\t b  ", 3), "a b");
        QCOMPARE(one_line("日本語です", 6), "日本…");
        QCOMPARE(terminal_safe("a\x1b[0m\r\n\xff"), "a\\x1b[0m\n\uFFFD");
        QCOMPARE(utf8_head("aé", 2), "a"sv);
        QCOMPARE(utf8_tail("éa", 2), "a"sv);
    }

    void visits_lines_of_any_length_both_ways() {
        const test::ScratchHome home;
        std::vector<std::string> lines;
        for (const std::size_t length : {0U, 2047U, 1U, 2048U, 0U, 600000U, 122879U, 5U}) {
            lines.push_back(crypto::random_token(std::min<std::size_t>(length, 8)));
            lines.back().resize(length, 'x');
        }
        const std::string text = join(lines, "\n");
        const Fd file(open(home.write("lines", text).c_str(), O_RDONLY));
        std::vector<std::string> seen;
        const auto collect = [&](std::string_view line, std::uint64_t offset) {
            seen.push_back(text.substr(offset, line.size()));
            return seen.back() == line;
        };
        QVERIFY(for_each_line_backwards(file.get(), text.size(), collect).has_value());
        QVERIFY(std::equal(seen.rbegin(), seen.rend(), lines.begin(), lines.end()));
        seen.clear();
        QCOMPARE(for_each_line(file.get(), 0, collect).value_or(0), text.size() - 5);
        lines.pop_back();
        QVERIFY(seen == lines);
    }

    void a_snapshot_does_not_see_later_edits() {
        SharedVector<int> live;
        for (int number = 0; number < 1000; ++number) {
            live.push_back(number);
        }
        const SharedVector<int> snapshot = live;
        live.edit(3) = -1;
        live.push_back(7);
        QVERIFY(snapshot.size() == 1000 && snapshot[3] == 3 && live.size() == 1001 && live[3] == -1);
    }

    void json_keeps_order_and_spelling() {
        const std::string text = "{\"z\":1.50,\"a\":[12345678901234567890123,-0,1E2],\"s\":\"\\u0000\\u202e\\\"é\"}";
        QCOMPARE(json::write(json::parse(text).value()), text);
        QCOMPARE(json::write(json::Array{1.5, 0.1}), "[1.5,0.1]");
        QVERIFY(json::parse("{\n\"a\": 1,\n}").error().message.starts_with("line 3, column 1"));
        QVERIFY(!json::parse("{} {}") && !json::parse(""));
    }

    void a_broken_config_keeps_its_sound_lines() {
        const test::ScratchHome home;
        const auto salvaged =
            config::salvage_toml(home.write("c.toml", "[gate]\nrate = 15%\n[redaction]\npatterns = ['a']\nx = [\n"));
        QVERIFY(contains(salvaged.problems.at(0).message, "c.toml:2:"));
        QCOMPARE(salvaged.root.find("redaction")->find("patterns")->texts().value().at(0), "a");
    }
};

QTEST_APPLESS_MAIN(BaseTest)
#include "base_test.moc"
