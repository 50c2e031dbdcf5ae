#include <fcntl.h>

#include <QTest>
#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/file.h"
#include "base/glob.h"
#include "base/lines.h"
#include "base/moment.h"
#include "base/path.h"
#include "base/program.h"
#include "base/shared_text.h"
#include "base/shared_vector.h"
#include "base/text.h"
#include "base/unicode.h"
#include "config/toml.h"
#include "crypto/hash.h"
#include "json/parse.h"
#include "json/write.h"
#include "qt_text.h"
#include "support/scratch.h"

using namespace aftertrace;
using namespace std::string_view_literals;

namespace {

/// A Wednesday, 14:30 in Berlin, three days after the clocks went forward.
const Millis kNow = parse_rfc3339("2026-04-01T12:30:00Z").value_or(0);

/// In UTC without the milliseconds, or the error.
std::string told(const Result<Millis>& moment) {
    return moment ? to_rfc3339(*moment).substr(0, 19) : moment.error().message;
}

}  // namespace

class BaseTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
        tzset();
    }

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

    void reads_moments() {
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

    void refuses_bad_moments() {
        for (const char* text :
             {"", "5", "soon", "2 fortnights", "25:00", "14:60", "13pm", "2026-02-30", "2026-13-01", "1/2/26",
              "0/0/2026", "today 2026-03-01", "1e999h", "-2h", "9999999999999999999999-1-1"}) {
            QVERIFY2(!parse_moment(text, kNow, Edge::Start), text);
        }
        QCOMPARE(qt(told(parse_moment("01/02/2026", kNow, Edge::Start))),
                 "\"01/02/2026\" could be two dates; write 2026-01-02 or 2026-02-01");
    }

    void a_range_ends_after_it_starts() {
        const auto end = [](const char* since, const char* until) {
            return qt(told(parse_range_end(until, kNow, *parse_moment(since, kNow, Edge::Start))));
        };
        QCOMPARE(end("14:00", "15:00"), "2026-04-01T13:01:00");
        QCOMPARE(end("15:00", "15:00"), "2026-03-31T13:01:00");
        QCOMPARE(end("monday", "friday"), "2026-04-03T22:00:00");
        QVERIFY(end("today", "yesterday").contains("before it starts"));
        QVERIFY(end("1h", "2h").contains("before it starts"));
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

    void a_program_is_not_given_more_than_a_pipe_holds() {
        const std::vector<std::string> cat{find_program("cat")};
        QVERIFY(output_of(cat, {}, "short", kMinute).value_or("") == "short");
        QVERIFY(!output_of(cat, {}, std::string(8'000'000, 'x'), kMinute));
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

    void json_reads_long_strings_as_it_does_short_ones() {
        const std::string padding(600, ' ');
        for (const std::string_view piece :
             {"", "\\\"\\\\\\/\\b\\f\\n\\r\\t", "\\\\u0041\\u00e9\\ud83d\\ude00", "é€😀\x7f", "\\x", "\\ud83d\\n", "\t",
              "\xc0\x80", "\xed\xa0\x80", "\xe2\x82", "\",\\n\""}) {
            for (std::size_t shift = 0; shift < 40; ++shift) {
                const std::string inside = std::string(shift, 'a').append(piece);
                const std::string text = fmt::format("{{\"\\n{0}\":[1,\"\\t{0}\\n{0}\"],\"b\":\"c\"}}", inside);
                const auto expected = json::parse(text);
                const auto padded = json::parse(text + padding);
                QCOMPARE(padded.has_value(), expected.has_value());
                QVERIFY(!expected || *padded == *expected);
            }
        }
        std::string lines;
        for (std::size_t length = 0; length < 400; ++length) {
            lines.append(length, 'a').append("é\"\n");
        }
        QVERIFY(json::parse(json::write(lines)).value().string() == lines);
        QVERIFY(!json::parse("{} \\n" + padding) && !json::parse("[\"\\n" + padding));
    }

    void equal_texts_share_their_bytes_and_outlive_the_pool() {
        const std::string path("/srv/shop\0/cart.py"sv);
        const SharedText first = SharedText::pooled(path);
        QVERIFY(first.view().data() == SharedText::pooled(path).view().data());
        for (int number = 0; number < 100'000; ++number) {
            QVERIFY(SharedText::pooled(std::to_string(number)) == std::to_string(number));
        }
        QCOMPARE(first.str(), path);
        QVERIFY(SharedText::pooled("").empty() && SharedText() == "" && first < "/tmp");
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
