#include <QTest>
#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/text.h"
#include "json/parse.h"
#include "session/fold.h"

using namespace aftertrace;
using namespace aftertrace::session;
using record::Kind;
using record::Record;
using record::Source;

namespace {

/// One record, in short.
struct Told {
    Kind kind;
    Source source;
    Millis time;
    std::string call;
    std::string body;
    std::optional<Outcome> outcome;
    std::string agent;
};

std::string command(std::string_view text, std::string_view more = "") {
    return fmt::format(R"({{"cwd":"/shop","input":{{"command":"{}"}}{}}})", text, more);
}

Session folded(const std::vector<Told>& records, const std::vector<std::size_t>& order) {
    Session session;
    FoldMemory memory;
    for (const std::size_t index : order) {
        const Told& told = records[index];
        const bool has_tool = !told.call.empty() || told.kind == Kind::PermissionRequest;
        const Record record{.head = {.kind = told.kind,
                                     .source = told.source,
                                     .time = told.time,
                                     .call = told.call,
                                     .tool = has_tool ? "Bash" : "",
                                     .agent = told.agent,
                                     .outcome = told.outcome},
                            .body = json::parse(told.body).value()};
        fold(session, memory, record, {index, 1});
    }
    finish(session);
    return session;
}

std::vector<std::size_t> in_order(const std::vector<Told>& records) {
    std::vector<std::size_t> order(records.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

Session folded(const std::vector<Told>& records) {
    return folded(records, in_order(records));
}

const Call& call_named(const Session& session, std::string_view id) {
    return session.calls[find_call(session, id)];
}

/// All that the fold decides, without the order in which it met things.
std::string described(const Session& session) {
    std::vector<std::string> lines;
    for (const Call& call : session.calls) {
        lines.push_back(fmt::format("call {} {} {} ran {} {}-{} by {} asked {} held {} until {} rewritten {} output {}",
                                    call.id, call.summary, name_of(call.outcome), static_cast<int>(call.ran),
                                    call.started, call.ended, name_of(call.initiator), call.asked_permission, call.held,
                                    call.extras->released, call.extras->requested_input.exists(),
                                    call.result.exists()));
    }
    for (const Message& prompt : session.prompts) {
        lines.push_back(fmt::format("prompt {} {}", prompt.summary, prompt.time));
    }
    for (const Mark& mark : session.marks) {
        lines.push_back(fmt::format("mark {} {} {}", name_of(mark.kind), mark.text,
                                    mark.call == kNone ? "" : session.calls[mark.call].id));
    }
    for (const Response& response : session.usage.responses) {
        lines.push_back(fmt::format("response {} {}", total_tokens(response.charges), response.unfinished));
    }
    std::ranges::sort(lines);
    return fmt::format("{} {} {}-{} ended {} totals {}\n{}", session.name, session.cwd, session.started,
                       session.last_activity, session.ended, session.usage.totals.size(), join(lines, "\n"));
}

constexpr Source kHook = Source::Hook;
constexpr Source kCopy = Source::Transcript;
constexpr const char* kFailedTask = R"({"mark":"notification","task":"b1","summary":"it failed"})";

/// One of everything that takes more than one record to tell.
std::vector<Told> busy_session() {
    return {
        {Kind::Prompt, kHook, 10'000, "", R"({"cwd":"/shop","text":"go"})"},
        {Kind::Prompt, kCopy, 10'050, "", R"({"cwd":"/shop","line":"1","text":"go"})"},
        {Kind::Call, kHook, 11'000, "refused", command("rm a")},
        {Kind::PermissionRequest, kHook, 11'010, "", command("rm a")},
        {Kind::Result, kCopy, 12'000, "refused", R"({"line":"2","output":"no"})", Outcome::Failed},
        {Kind::Call, kHook, 13'000, "held", command("rm -rf /srv")},
        {Kind::Hold, kHook, 13'010, "held", R"({"hold":"h","text":"Held"})"},
        {Kind::Decision, kHook, 14'000, "held", R"({"hold":"h","text":"Denied"})", Outcome::Denied},
        {Kind::Result, kCopy, 14'100, "held", R"({"line":"3","output":"blocked"})", Outcome::Failed},
        {Kind::Call, kCopy, 14'990, "rewritten", command("echo hi", R"(,"line":"4")")},
        {Kind::Call, kHook, 15'000, "rewritten", command("echo hi")},
        {Kind::Result, kHook, 15'500, "rewritten", command("rm b", R"(,"output":{})"), Outcome::Ok},
        {Kind::Call, kHook, 16'000, "background", command("make")},
        {Kind::Result, kHook, 16'100, "background", command("make", R"(,"output":{"backgroundTaskId":"b1"})"),
         Outcome::Ok},
        {Kind::Mark, kHook, 19'000, "", kFailedTask, Outcome::Failed},
        {Kind::Mark, kCopy, 18'000, "", kFailedTask, Outcome::Failed},
        {Kind::Call, kHook, 20'000, "stopped", command("sleep 90")},
        {Kind::CallStart, kCopy, 20'100, "stopped", "{}"},
        {Kind::Result, kCopy, 21'000, "stopped", R"({"line":"5","output":"rejected"})", Outcome::Denied},
        {Kind::Mark, kHook, 21'000, "", R"({"mark":"interrupt","text":"Esc"})"},
        {Kind::Mark, kCopy, 21'020, "", R"({"line":"6","mark":"interrupt","text":"Esc"})"},
        {Kind::Usage, kCopy, 22'000, "", R"({"response":"m","unfinished":true,"charges":[{"output":1}]})"},
        {Kind::Usage, kCopy, 22'000, "", R"({"response":"m","charges":[{"output":70}]})"},
        {Kind::UsageTotal, kCopy, 22'000, "", R"({"charges":[{"output":70}]})"},
        {Kind::UsageTotal, kCopy, 23'000, "", R"({"charges":[{"output":90}]})"},
        {Kind::About, kCopy, 22'000, "", R"({"title":"mine","named_by":"owner"})"},
        {Kind::About, kCopy, 23'000, "", R"({"title":"theirs","named_by":"client"})"},
        {Kind::SessionEnd, kHook, 24'000, "", "{}"},
    };
}

}  // namespace

class SessionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void decides_how_each_call_ended_and_whether_it_ran() {
        const Session session = folded(busy_session());
        const auto ended = [&session](std::string_view id, Outcome outcome, Ran ran) {
            return call_named(session, id).outcome == outcome && call_named(session, id).ran == ran;
        };
        QVERIFY(ended("refused", Outcome::Denied, Ran::No));
        QVERIFY(ended("held", Outcome::Denied, Ran::No));
        QVERIFY(ended("rewritten", Outcome::Ok, Ran::Yes));
        QVERIFY(ended("background", Outcome::Failed, Ran::Yes));
        QVERIFY(ended("stopped", Outcome::Cancelled, Ran::Yes));
        QCOMPARE(call_named(session, "rewritten").summary, "rm b");
        QCOMPARE(call_named(session, "held").extras->released, 14'000);
        QCOMPARE(session.prompts.size(), 1U);
        QCOMPARE(session.marks.size(), 5U);
        QCOMPARE(session.name, "mine");
    }

    void any_order_of_records_gives_the_same_session() {
        const std::vector<Told> records = busy_session();
        const QString expected = QString::fromStdString(described(folded(records)));
        std::vector<std::size_t> order = in_order(records);
        for (unsigned seed = 0; seed < 300; ++seed) {
            std::ranges::shuffle(order, std::mt19937(seed));
            const QString shuffled = QString::fromStdString(described(folded(records, order)));
            QVERIFY2(shuffled == expected, qPrintable(QString("seed %1:\n%2\n\n%3").arg(seed).arg(shuffled, expected)));
        }
    }

    void every_record_twice_gives_the_same_session() {
        const std::vector<Told> records = busy_session();
        std::vector<std::size_t> order;
        for (const std::size_t index : in_order(records)) {
            order.insert(order.end(), 2, index);
        }
        QCOMPARE(QString::fromStdString(described(folded(records, order))),
                 QString::fromStdString(described(folded(records))));
    }

    void a_call_that_is_only_held_has_done_nothing() {
        std::vector<Told> records{{Kind::Call, kHook, 1000, "c", command("curl x")},
                                  {Kind::Hold, kHook, 1010, "c", R"({"hold":"h"})"}};
        QVERIFY(!folded(records).calls[0].may_have_run());
        records.push_back({Kind::Decision, kHook, 5000, "c", R"({"hold":"h"})", Outcome::Ok});
        QVERIFY(folded(records).calls[0].may_have_run());
    }

    void a_correction_outranks_the_earlier_reading_of_its_line() {
        const Session session =
            folded({{Kind::Result, kCopy, 2000, "c", R"({"line":"1","corrects":true,"ran":true})", Outcome::Cancelled},
                    {Kind::Result, kCopy, 2000, "c", R"({"line":"1","output":"rejected"})", Outcome::Denied}});
        QVERIFY(session.calls[0].outcome == Outcome::Cancelled && session.calls[0].result.exists());
    }

    void different_events_close_together_are_not_one() {
        const std::string start(300, 'x');
        const Session session = folded({{Kind::Event, kHook, 1000, "", R"({"event":"Notification","message":"a"})"},
                                        {Kind::Event, kHook, 1100, "", R"({"event":"Notification","message":"b"})"},
                                        {Kind::Prompt, kHook, 1200, "", fmt::format(R"({{"text":"{}a"}})", start)},
                                        {Kind::Prompt, kHook, 1300, "", fmt::format(R"({{"text":"{}b"}})", start)}});
        QCOMPARE(session.marks.size(), 2U);
        QCOMPARE(session.prompts.size(), 2U);
    }

    void a_session_waits_from_the_end_of_a_turn_until_its_next_prompt() {
        std::vector<Told> records{{Kind::Stop, kHook, 1000, "", "{}"}, {Kind::Settings, kHook, 1010, "", "{}"}};
        QVERIFY(folded(records).waiting);
        records.push_back({Kind::Prompt, kHook, 9000, "", R"({"text":"go"})"});
        QVERIFY(!folded(records).waiting);
    }
};

QTEST_APPLESS_MAIN(SessionTest)
#include "session_test.moc"
