#include "redact/look.h"

#include <algorithm>
#include <string>

#include "base/path.h"
#include "redact/alphabet.h"
#include "redact/file_kind.h"
#include "redact/randomness.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr WordList kDefaults =
    "postgres|postgresql|mysql|mariadb|redis|mongo|root|admin|guest|user|minio|minioadmin|rabbitmq|elastic|grafana|"
    "keycloak|airflow|neo4j|dev|development|local|default|pass|hunter2|letmein|qwerty|base64|foo|bar|abc";
constexpr WordList kStandInWords =
    "test|fake|dummy|sample|mock|demo|example|placeholder|change|replace|insecure|invalid|wrong|notreal|not-a-|not_a_|"
    "your|secret|s3cr3t|s3cret|passw|p@ssw|token|key|foobar|todo|xxx|development";

/// The most characters in a row, `step` apart, that count up: abcdef, 123456, or the digits of a1b2c3d4.
std::size_t longest_count(std::string_view text, std::size_t step) {
    std::size_t longest = 0;
    for (std::size_t start = 0; start < step; ++start) {
        std::size_t run = 1;
        for (std::size_t at = start + step; at < text.size(); at += step) {
            run = is_alnum(text[at]) && text[at] == text[at - step] + 1 ? run + 1 : 1;
            longest = std::max(longest, run);
        }
    }
    return longest;
}

/// Whether some stretch of it is too long and too odd for anyone to have thought of.
bool has_generated_part(std::string_view value) {
    constexpr std::size_t kShortest = 16;
    for (std::size_t begin = kBase64.find(value, 0); begin < value.size();) {
        const std::size_t end = kBase64.skip(value, begin);
        if (end - begin >= kShortest && looks_random(slice(value, begin, end))) {
            return true;
        }
        begin = kBase64.find(value, end);
    }
    return false;
}

}  // namespace

Look look_of(std::string_view value) {
    value = value.substr(0, kEnoughToJudge);
    const std::string lower = to_lower(value);
    // The longer a value is, the more chances it has to count a little way by accident.
    constexpr std::size_t kShort = 24;
    const std::size_t telling_count = value.size() < kShort ? 6 : 8;
    if (is_listed(lower, kDefaults) || contains_listed(lower, "example|deadbeef|abc123|00000000") ||
        longest_count(lower, 1) >= telling_count || longest_count(lower, 2) >= telling_count) {
        return Look::StandIn;
    }
    if (has_generated_part(value)) {
        return Look::Random;
    }
    const bool is_random = looks_random(value);
    // A word of three or four letters turns up in a short random value now and then.
    const bool says_so = is_random ? contains_listed(value, "test|fake|dummy|sample|mock|secret|s3cr3t|assw|p@ss|P@ss")
                                   : contains_listed(lower, kStandInWords);
    if (says_so || starts_with_listed(lower, "admin1|abcd1|1234|pass1")) {
        return Look::StandIn;
    }
    return is_random ? Look::Random : Look::Words;
}

bool is_wallet_address(std::string_view value) {
    return value.size() == 42 && value.starts_with("0x") && kHex.spells(value.substr(2));
}

bool is_likely_in(Look look, std::string_view path, std::string_view project) {
    if (look == Look::StandIn || is_fixture(path, project)) {
        return false;
    }
    return look == Look::Random || kind_of_file(path) >= FileKind::Other ||
           contains_listed(to_lower(file_name_of(path)), "config|settings");
}

}  // namespace aftertrace::redact
