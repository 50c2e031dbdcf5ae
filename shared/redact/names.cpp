#include "redact/names.h"

#include <algorithm>
#include <string>
#include <vector>

#include "redact/alphabet.h"

namespace aftertrace::redact {
namespace {

// Last words that change nothing: DB_PASSWORD_PROD is a password.
constexpr WordList kNeutralEndings =
    "value|val|str|string|text|bytes|data|b|base|hex|raw|plain|plaintext|enc|encoded|encrypted|pem|json|v|prod|"
    "production|staging|stage|dev|development|test|qa|live|local|sandbox|old|new|current|previous|default|backup|"
    "primary|secondary|confirm|confirmation|ro|rw";

// Last words that name something about a secret: PASSWORD_FILE is a path.
constexpr WordList kDescribingEndings =
    "file|filename|path|dir|directory|name|names|id|ids|uuid|guid|url|uri|endpoint|host|type|kind|count|length|len|"
    "size|limit|ttl|expiry|expires|expiration|timeout|at|time|date|ref|arn|hash|digest|sha|checksum|fingerprint|"
    "thumbprint|version|field|label|prefix|suffix|format|pattern|regex|re|policy|algorithm|alg|method|mode|provider|"
    "user|username|email|domain|address|index|chars|alphabet|error|message|prompt|hint|env|var|stdin|commit|etag|"
    "pub|public|cert|certificate|mint|contract|sock|socket";

constexpr WordList kCredentialQualifiers =
    "api|access|auth|oauth|authentication|authorization|refresh|bearer|bot|client|consumer|secret|private|priv|"
    "signing|encryption|decryption|master|admin|app|application|jwt|hmac|webhook|shared|preshared|preauth|personal|"
    "deploy|subscription|session|cookie|security|github|gitlab|npm|slack|vault|unseal|recovery";

constexpr WordList kHarmlessKeys =
    "cache|public|pub|publishable|anon|foreign|sort|partition|range|row|idempotency|idempotence|dedup|object|bucket|"
    "file|hash|lookup|index|unique|routing|translation|message|label|issue|site|host|gpg|pgp|restore|query|lock|"
    "thinking|commit|git|repo|step|job|build|websocket|socket";

constexpr WordList kHarmlessTokens = "page|next|continuation|pagination|cursor|resume|cancellation|cancel|idempotency";

constexpr WordList kPasswordWords = "password|passwords|passwd|passphrase|passcode|passwort|kennwort|pswd";
constexpr WordList kPasswordOwners =
    "db|database|pg|mysql|redis|mongo|smtp|mail|email|ftp|ssh|ldap|admin|root|user|auth|proxy|wifi|store|keystore|key|"
    "require|bind|login|sudo|become|rabbitmq|card";

// Besides the describing endings, what random values that are no secrets are called.
constexpr WordList kPublicEndings =
    "uid|revision|rev|release|build|tag|image|branch|tenant|project|account|org|organization|workspace|team|zone|"
    "bucket|region|sid|channel|integrity|request|trace|span|run|job|task|container|pod|cluster|instance|order|invoice|"
    "ticket|issue|event|session|transaction|tx|md|serial|accessor|nonce|cursor|model|audience|issuer|database|"
    "table|folder|slug|cwd|pubkey|publickey|price|product|customer|blob|tree|parent|head|subscription|namespace|"
    "deployment|document|doc|record|video|page|node|volume|snapshot|payment|thread|workflow|pipeline|device";

struct Meaning {
    Hint hint = Hint::None;
    std::string_view kind;
};

/// A noun whose meaning turns on the word before it, which may be joined on, as in "apikey".
struct Noun {
    char word[12];
    char kind[12];
    Hint alone;
    Hint qualified;  ///< after a word that neither list has
};

constexpr Noun kNouns[] = {
    {"secret", "secret", Hint::Certain, Hint::Likely},
    {"secrets", "secret", Hint::Weak, Hint::Weak},
    {"token", "token", Hint::Likely, Hint::Likely},
    {"tokens", "token", Hint::Weak, Hint::Weak},
    {"key", "key", Hint::Faint, Hint::Weak},
    {"keys", "key", Hint::Faint, Hint::Faint},
    {"credential", "secret", Hint::Likely, Hint::Likely},
    {"credentials", "secret", Hint::Likely, Hint::Likely},
    {"creds", "secret", Hint::Likely, Hint::Likely},
};

Meaning meaning_of_noun(const Noun& noun, std::string_view word, std::string_view previous) {
    const std::string_view joined = word.substr(0, word.size() - std::string_view(noun.word).size());
    const std::string_view qualifier = joined.empty() ? previous : joined;
    if (qualifier.empty()) {
        return {noun.alone, noun.kind};
    }
    if (is_listed(qualifier, kCredentialQualifiers)) {
        return {word.ends_with('s') ? Hint::Likely : Hint::Certain, noun.kind};
    }
    const std::string_view kind = noun.kind;
    if (kind == "key" && is_listed(qualifier, "primary|s|map|group|project")) {
        return {Hint::Faint, kind};
    }
    const bool is_harmless =
        kind == "key" ? is_listed(qualifier, kHarmlessKeys) : kind == "token" && is_listed(qualifier, kHarmlessTokens);
    return {is_harmless ? Hint::None : noun.qualified, noun.kind};
}

Meaning meaning_of(std::string_view word, std::string_view previous) {
    if (ends_with_listed(word, kPasswordWords) || is_listed(word, "senha|contrasena|contrase") ||
        (word == "phrase" && is_listed(previous, "pass|seed|recovery|secret|mnemonic"))) {
        return {Hint::Certain, "password"};
    }
    for (const std::string_view ending : {"pass", "pwd", "pw", "pin"}) {
        if (word.ends_with(ending) &&
            is_listed(word == ending ? previous : word.substr(0, word.size() - ending.size()), kPasswordOwners)) {
            return {Hint::Certain, "password"};
        }
    }
    if (is_listed(word, "pass|pwd|pw|psk|masterauth|mnemonic")) {
        return {Hint::Likely, "password"};
    }
    for (const Noun& noun : kNouns) {
        if (word.ends_with(noun.word)) {
            return meaning_of_noun(noun, word, previous);
        }
    }
    if (is_listed(word, "cookie|cookies")) {
        return {Hint::Cookies, "cookie"};
    }
    if (is_listed(word, "authorization|bearer|jwt") || (word == "login" && previous == "sonar")) {
        return {Hint::Likely, "token"};
    }
    if ((word == "role" && previous == "service") ||
        (word == "pk" && is_listed(previous, "wallet|deployer|signer|eth"))) {
        return {Hint::Weak, "key"};
    }
    if (is_listed(word, "auth|oauth|authentication|pat|pepper|sig") || ends_with_listed(word, "sessid|sessionid")) {
        return {Hint::Weak, "secret"};
    }
    const bool is_faint = is_listed(word, "signature|session|sid|salt|hmac") && !is_listed(previous, kHarmlessKeys);
    return {is_faint ? Hint::Faint : Hint::None, "secret"};
}

std::vector<std::string> telling_words_of(std::string_view text) {
    std::vector<std::string> words = words_of(text);
    while (words.size() > 1 && is_listed(words.back(), kNeutralEndings)) {
        words.pop_back();
    }
    return words;
}

Meaning meaning_of_last(const std::vector<std::string>& words) {
    return meaning_of(words.back(), words.size() > 1 ? std::string_view(words[words.size() - 2]) : "");
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    for (std::size_t begin = kLetters.find(name, 0); begin < name.size();) {
        std::size_t end = kUpper.skip(name, begin);
        if (end <= begin + 1) {
            end = kLower.skip(name, end);
        } else if (kLower.has(letter_at(name, end))) {
            --end;
        }
        words.push_back(to_lower(slice(name, begin, end)));
        begin = kLetters.find(name, end);
    }
    return words;
}

bool is_secret_name(std::string_view text) {
    const std::vector<std::string> words = telling_words_of(text);
    if (words.empty()) {
        return false;
    }
    const Meaning meaning = meaning_of_last(words);
    const bool is_noun = ends_with_listed(words.back(), "key|keys|secrets|tokens") || words.back() == "pat";
    return meaning.hint >= Hint::Likely || (meaning.hint == Hint::Weak && is_noun) ||
           is_listed(words.back(), "genpsk|keygen") || (words.size() == 2 && words[0] == "secret" && words[1] == "id");
}

bool names_no_secret(std::string_view text) {
    const std::vector<std::string> words = telling_words_of(text);
    if (words.empty()) {
        return false;
    }
    const auto is_public = [](const std::string& word) { return is_listed(word, "public|publishable|anon"); };
    const std::string& last = words.back();
    // A URL can hold a key, and a store's answer has a secret under `message`.
    const bool describes =
        is_listed(last, kDescribingEndings) && !is_listed(last, "url|uri|endpoint|message|error|env");
    return std::any_of(words.begin(), words.end(), is_public) || describes || is_listed(last, kPublicEndings) ||
           (ends_with_listed(last, "key|token") && meaning_of_last(words).hint == Hint::None);
}

Name classify_name(std::string_view text) {
    const std::vector<std::string> words = telling_words_of(text);
    if (words.size() > 1 && words.back() == "id" && words[words.size() - 2] == "secret") {
        return {text, Hint::Weak, "secret"};  // in Vault, the credential itself
    }
    if (words.empty() || is_listed(words.back(), kDescribingEndings)) {
        return {text, Hint::None, {}};
    }
    for (std::size_t index = words.size(); index-- > 0;) {
        const Meaning meaning = meaning_of(words[index], index > 0 ? std::string_view(words[index - 1]) : "");
        if (index + 1 == words.size() && meaning.hint != Hint::None) {
            return {text, meaning.hint, meaning.kind};
        }
        if (meaning.hint >= Hint::Likely) {
            return {text, Hint::Weak, meaning.kind};
        }
    }
    return {text, Hint::None, {}};
}

}  // namespace aftertrace::redact
