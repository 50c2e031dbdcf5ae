#include <QTest>

#include "approvals/held.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "evidence/scrub.h"
#include "library/bodies.h"
#include "library/library.h"
#include "record/scrub.h"
#include "store/log_follower.h"
#include "store/writer.h"
#include "support/scratch.h"

using namespace aftertrace;

namespace {

constexpr std::size_t kPrompts = 40;

/// A session whose every third prompt holds a value that is not known to be a secret yet.
struct LateSecret {
    LateSecret() : writer(store::Writer::open(home.locations(), {}).value()) {
        for (std::size_t index = 0; index < kPrompts; ++index) {
            say(text_of(index, value));
        }
    }

    static std::string text_of(std::size_t index, std::string_view shown) {
        return fmt::format("message {} {}", index, index % 3 == 0 ? shown : "");
    }

    void say(const std::string& text) {
        QVERIFY(writer.append("s1", {{.kind = record::Kind::Message}, json::Object{{"text", text}}}));
    }

    void learn() { QVERIFY(writer.redactor().learn_value(value) && writer.save_learnt()); }
    void scrub() const { QCOMPARE(evidence::scrub_store(home.locations(), {}).value().sessions, 1U); }

    test::ScratchHome home;
    store::Writer writer;
    std::string value = "7q4Z" + crypto::random_token(28);
};

std::vector<std::string> messages_of(const library::Library& library, const session::Session& session) {
    const library::Bodies bodies = library.bodies(session).value();
    std::vector<std::string> texts;
    for (const session::Message& message : session.messages) {
        texts.emplace_back(bodies.body(message.record)["text"].string());
    }
    return texts;
}

}  // namespace

class EvidenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void an_open_session_hides_a_secret_at_once_and_outlives_the_scrub() {
        LateSecret late;
        library::Library library = library::Library::open(late.home.locations()).value();
        const analysis::AnalyzedPtr before = library.follow("s1").value();
        QCOMPARE(messages_of(library, before->session).front(), LateSecret::text_of(0, late.value));

        late.learn();
        QVERIFY(library.refresh_only({}));
        const std::vector<std::string> hidden = messages_of(library, library.follow("s1").value()->session);
        QCOMPARE(hidden.size(), kPrompts);
        QVERIFY(contains(hidden.front(), "[REDACTED:known:") && !contains(join(hidden, "\n"), late.value));

        late.scrub();
        QCOMPARE(messages_of(library, before->session), hidden);
        QCOMPARE(messages_of(library, library.follow("s1").value()->session), hidden);
    }

    void a_follower_sees_each_record_once_across_a_scrub() {
        LateSecret late;
        store::LogFollower follower;
        std::size_t seen = 0;
        const auto count = [&seen](std::string_view) { return ++seen > 0; };
        QVERIFY(follower.read_new(late.writer.store(), "s1", count));
        late.learn();
        late.scrub();
        late.say("one more");
        QVERIFY(follower.read_new(late.writer.store(), "s1", count));
        QCOMPARE(seen, kPrompts + 1);
    }

    // moc cannot read raw strings.
    // NOLINTBEGIN(modernize-raw-string-literal)
    void a_body_cannot_pass_for_a_scrubbed_one() {
        for (const std::string_view body :
             {"{\"a\":1,\"scrub\":{\"sig\":\"00\"}}", "{\"a\":{},\"scrub\":{},\"sig\":\"00\"}",
              "{\"a\":\",\\\"scrub\\\":{\",\"sig\":\"00\"}", "{}", ""}) {
            QCOMPARE(record::split_note({.body = body}).body, body);
        }
        QCOMPARE(record::split_note({.body = "{\"a\":{}},\"scrub\":{\"sig\":\"00\"}"}).body,
                 std::string_view("{\"a\":{}}"));
    }
    // NOLINTEND(modernize-raw-string-literal)

    /// A signer or a viewer that still runs an earlier release computes this too, and they must all agree.
    void a_held_calls_digest_never_changes() {
        const std::string line =
            "{\"id\":\"0a1b2c3d\",\"session\":\"s1\",\"call\":\"c1\",\"tool\":\"Bash\",\"cwd\":\"/srv/shop\","
            "\"input\":{\"command\":\"rm -rf /srv/data\"},"
            "\"reasons\":[{\"rule\":\"r\",\"title\":\"t\",\"detail\":\"d\",\"severity\":\"critical\"}],"
            "\"pairs\":[{\"fingerprint\":\"f\",\"host\":\"h\"}],"
            "\"user\":1000,\"held_at\":1,\"expires_at\":2,\"agent_pid\":3,\"digest\":\"00\"}";
        const auto held = approvals::read_held(line);
        QVERIFY(held.has_value());
        QCOMPARE(approvals::write_held(*held), line);
        QCOMPARE(approvals::request_digest(*held),
                 std::string("9f77befc70a85f409a731f005cca16eac15c2bd9706c69b4f5d0c7dc46df0f3e"));
    }
};

QTEST_APPLESS_MAIN(EvidenceTest)
#include "evidence_test.moc"
