#include <sys/stat.h>

#include <QTest>
#include <random>

#include "base/text.h"
#include "config/toml.h"
#include "crypto/hash.h"
#include "json/write.h"
#include "redact/check_config.h"
#include "redact/expression.h"
#include "redact/known_file.h"
#include "redact/limits.h"
#include "redact/marker.h"
#include "redact/patterns.h"
#include "redact/redactor.h"
#include "support/scratch.h"

using namespace aftertrace;

namespace {

redact::Redactor redactor_of(const Directory* store = nullptr) {
    return {crypto::Key{1}, store, config::Node{}};
}

std::string seeded_token(std::mt19937& random) {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    std::string token;
    while (token.size() < 36) {
        token += kLetters[random() % kLetters.size()];
    }
    return token;
}

/// Pieces of the syntaxes that the scanners know, in any order, with stray bytes.
std::string seeded_jumble(std::mt19937& random) {
    static const auto kPieces = split(
        "password|token|API_KEY|Bearer |Cookie: |=|: |\"|'|\\|\\n|\n| | |;|,|&|(|)|<|>|://|@|:|-p|mysql |--token "
        "|\x1b[0m|"
        "-----BEGIN PRIVATE KEY-----\n|-----END PRIVATE KEY-----\n|sk-|eyJ|.|$|word|[REDACTED:|%2F|\xe2\x80\x8b",
        '|');
    std::string text;
    for (auto count = random() % 24; count > 0; --count) {
        const auto choice = random() % (kPieces.size() + 6);
        text += choice < kPieces.size()    ? std::string(kPieces[choice])
                : choice == kPieces.size() ? std::string(1, static_cast<char>(random()))
                                           : seeded_token(random).substr(random() % 30);
    }
    return text;
}

json::Value nested(std::size_t width, int depth, const std::string& leaf) {
    return depth == 0 ? json::Value(leaf) : json::Value(json::Array(width, nested(width, depth - 1, leaf)));
}

/// The redactor's last step alone, which spares scanning megabytes that hold no secret.
json::Value limited(json::Value value) {
    redact::apply_limits(value, {});
    return value;
}

struct ScratchStore {
    test::ScratchHome home;
    Directory folder = Directory::open(home.path("store"), IfMissing::Create).value();

    Status learn(const std::string& secret) const {
        auto redactor = redactor_of(&folder);
        redactor.redact("TOKEN=" + secret);
        return redactor.save_learnt();
    }

    bool knows(const std::string& secret) const { return redactor_of(&folder).redact_text(secret) != secret; }
};

}  // namespace

class RedactTest : public QObject {
    Q_OBJECT

private slots:
    void every_pattern_compiles() {
        for (const redact::Pattern& pattern : redact::kPatterns) {
            QVERIFY2(redact::Expression::compile(pattern.expression).has_value(), pattern.expression);
        }
    }

    void a_token_survives_no_surroundings_and_twice_changes_nothing() {
        std::mt19937 random(1);
        for (int round = 0; round < 2500; ++round) {
            const std::string token = seeded_token(random);
            const std::string text = seeded_jumble(random) + " ghp_" + token + " " + seeded_jumble(random);
            auto redactor = redactor_of();
            const json::Value once = redactor.redact(text).value();
            QVERIFY2(!contains(once.string(), token.substr(12, 12)), json::write(text).c_str());
            QVERIFY2(redactor.redact(once).value() == once, json::write(text).c_str());
        }
    }

    void twice_changes_nothing_in_a_large_value() {
        std::mt19937 random(5);
        const std::string filler(2 * redact::kMaxTextBytes, '\n');
        for (int round = 0; round < 4; ++round) {
            json::Object value{{"filler", filler}};
            for (int count = 0; count < 200; ++count) {
                value.push_back({std::to_string(count),
                                 seeded_jumble(random) + " ghp_" + seeded_token(random) + " " + seeded_jumble(random)});
            }
            auto redactor = redactor_of();
            const json::Value once = redactor.redact(value).value();
            QVERIFY(redactor.redact(once).value() == once);
        }
    }

    void a_token_of_common_letter_pairs_is_remembered() {
        for (const std::string secret : {"oldiRKS777qYlNEaBbOo", "BsHaxeWaVOC9inBFeaNE", "UOflvTbJgDisLERa"}) {
            auto redactor = redactor_of();
            redactor.redact("TOKEN=" + secret);
            QCOMPARE(redactor.redact("use " + secret).sightings().size(), 1U);
        }
    }

    void a_sighting_gives_the_name_and_the_field() {
        const std::string token = "ghp_" + crypto::random_token(36);
        const auto redacted = redactor_of().redact(json::Object{
            {"input", "use " + token}, {"output", json::Object{{"stdout", token + "\nGH_TOKEN=" + token}}}});
        const std::string print = redacted.sightings().at(0).fingerprint;
        const std::vector<redact::Sighting> expected = {
            {.kind = "github-token", .fingerprint = print, .field = "input", .is_new = true},
            {.kind = "github-token", .fingerprint = print, .name = "GH_TOKEN", .field = "output", .is_new = true}};
        QVERIFY(redacted.sightings() == expected);
    }

    void a_value_of_any_shape_is_bounded() {
        json::Object members;
        for (int index = 0; index < 40'000; ++index) {
            members.push_back({"member number " + std::to_string(index), index});
        }
        const json::Value shapes[] = {
            nested(40, 1, std::string(30'000, '\x02')),     nested(50'000, 1, "/usr/lib/some/path"),
            nested(4, 8, "twenty bytes of text"),           members,
            json::Object{{std::string(2'000'000, ' '), 1}}, json::Value::spelt_number(std::string(2'000'000, '1'))};
        for (const json::Value& shape : shapes) {
            const json::Value once = limited(shape);
            const std::string written = json::write(once);
            QVERIFY(written.size() <= redact::kMaxValueBytes && contains(written, redact::kCutNoteStart));
            QVERIFY(limited(once) == once);
        }
    }

    void paths_stay_whole_when_there_are_too_many() {
        const std::string path = "/" + std::string(3000, 'd');
        const json::Value kept = redactor_of().redact(nested(1000, 1, path)).value();
        const auto whole = std::count(kept.items().begin(), kept.items().end(), json::Value(path));
        QCOMPARE(whole, std::ssize(kept.items()) - 1);
        QVERIFY(contains(json::write(kept), "\"[TRUNCATED:1000 items]\""));
    }

    void a_cut_never_splits_a_marker() {
        std::mt19937 random(2);
        std::string secrets;
        while (secrets.size() < 2 * redact::kMaxTextBytes) {
            secrets += "ghp_" + seeded_token(random) + " ";
        }
        const std::string markers = redactor_of().redact_text(secrets);
        QVERIFY(markers.size() > redact::kMaxTextBytes);
        for (std::size_t shift = 0; shift < 40; ++shift) {
            const std::string padding(shift, ' ');
            const json::Value kept = limited(std::string(padding).append(markers).append(padding));
            const std::string spaced = replace_all(kept.string(), "\n", " ");
            for (const std::string_view word : split(spaced, ' ')) {
                QVERIFY(redact::marker_length(word) == word.size() || word.starts_with(redact::kCutNoteStart) ||
                        word == "bytes]");
            }
        }
    }

    void the_store_remembers_many_and_no_others() {
        const ScratchStore store;
        std::mt19937 random(3);
        std::vector<std::string> secrets(1000);
        auto redactor = redactor_of(&store.folder);
        for (std::string& secret : secrets) {
            secret = seeded_token(random);
            redactor.redact("TOKEN=" + secret);
        }
        QVERIFY(redactor.save_learnt().has_value());

        // Entries alone, since scanning for so many would take most of the suite's time.
        std::vector<redact::KnownSecret> entries(100'000);
        for (redact::KnownSecret& entry : entries) {
            entry = {.probe = static_cast<std::uint32_t>(random() >> 8U), .length = 36, .digest = random()};
        }
        redact::KnownFile file(&store.folder);
        QVERIFY(file.add(entries).has_value());
        QVERIFY(store.folder.stamp("known-secrets").size < 9'000'000);
        for (std::size_t index = 0; index < secrets.size(); index += 5) {
            std::vector<redact::KnownSecret> found;
            file.find(entries[100 * index].probe, found);
            QCOMPARE(std::count(found.begin(), found.end(), entries[100 * index]), 1);
            QVERIFY(store.knows(secrets[index]));
            QVERIFY(!store.knows(seeded_token(random)));
        }
    }

    void a_damaged_file_is_mended_by_the_next_writer() {
        std::mt19937 random(4);
        for (const std::size_t kept : {0U, 7U, 16U, 1001U}) {
            const ScratchStore store;
            QVERIFY(store.learn(seeded_token(random)).has_value());
            store.home.write("store/known-secrets", store.folder.read("known-secrets")->substr(0, kept) + "torn");
            for (int count = 0; count < 20; ++count) {
                const std::string secret = seeded_token(random);
                QVERIFY(store.learn(secret).has_value());
                QVERIFY(store.knows(secret));
            }
        }
    }

    void what_cannot_be_saved_is_still_known_in_memory() {
        const ScratchStore store;
        QVERIFY(mkdir(store.home.path("store/known-secrets").c_str(), 0700) == 0);
        std::mt19937 random(6);
        const std::string secret = seeded_token(random);
        auto redactor = redactor_of(&store.folder);
        redactor.redact("TOKEN=" + secret);
        QVERIFY(!redactor.save_learnt().has_value());
        QVERIFY(redactor.redact_text(secret).starts_with("[REDACTED:known:"));
    }

    void a_running_redactor_sees_what_others_learn() {
        const ScratchStore store;
        auto running = redactor_of(&store.folder);
        std::mt19937 random(7);
        for (int count = 0; count < 200; ++count) {
            const std::string secret = seeded_token(random);
            QVERIFY(running.redact(secret).sightings().empty());
            QVERIFY(store.learn(secret).has_value());
            QCOMPARE(running.redact(secret).sightings().size(), 1U);
        }
    }

    void config_faults_are_named_data() {
        QTest::addColumn<QString>("entry");
        QTest::addColumn<QString>("message");
        QTest::newRow("sound") << "patterns = ['acme_[a-z]{20}']"
                               << "";
        QTest::newRow("slip") << "pattern = 'a'"
                              << "config.toml:2: pattern: unknown key; did you mean patterns?";
        QTest::newRow("syntax") << "patterns = ['(']"
                                << "config.toml:2: patterns: not an RE2 pattern: missing ): (";
        QTest::newRow("empty") << "patterns = 'a*'"
                               << "config.toml:2: patterns: this pattern matches empty text";
        QTest::newRow("type") << "exemptions = 3"
                              << "config.toml:2: exemptions: expected a pattern in quotes, or a list of them";
    }

    void config_faults_are_named() {
        QFETCH(QString, entry);
        QFETCH(QString, message);
        const Status status =
            redact::check_config(config::parse_toml("[redaction]\n" + entry.toStdString(), "config.toml").value());
        QCOMPARE(QString::fromStdString(status ? "" : status.error().message), message);
    }
};

QTEST_APPLESS_MAIN(RedactTest)
#include "redact_test.moc"
