#include <QTest>

#include "approvals/held.h"

using namespace aftertrace;

class ApprovalsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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

QTEST_APPLESS_MAIN(ApprovalsTest)
#include "approvals_test.moc"
