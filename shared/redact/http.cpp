// Credentials in URLs and headers.

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxUserInfoLength = 2048;
constexpr std::size_t kMaxHeaderNameLength = 64;
constexpr Alphabet kCredentialLetters = kDottedName.with("+/=~%:|\x01");

Extent credential_at(std::string_view text, std::size_t at) {
    static constexpr Alphabet kPunctuation(".:|");
    return {at, std::max(at, kPunctuation.skip_back(text, kCredentialLetters.skip(text, at)))};
}

bool scan_cookies(Scan& scan, const Name& header, std::size_t begin) {
    static constexpr Alphabet kValueEnds = kSpaces.with(";\"'`,");
    const std::string_view text = scan.text();
    bool found = false;
    for (std::size_t at = begin;;) {
        const std::size_t equals = kDottedName.skip(text, at, kMaxHeaderNameLength);
        if (equals == at || letter_at(text, equals) != '=') {
            return found;
        }
        const std::size_t value = kQuotes.skip(text, equals + 1, 1);
        const std::size_t end = kValueEnds.find(text, value, kMaxUserInfoLength * 4);
        const std::string_view cookie = slice(text, at, equals);
        const bool is_login = contains_listed(to_lower(cookie), "sess|sid|auth|token|jwt|login|remember");
        found |= scan.offer({cookie, is_login ? Hint::Likely : Hint::Weak, header.kind}, value, end, Form::Setting);
        const std::size_t separator = value > equals + 1 ? end + 1 : end;
        if (letter_at(text, separator) != ';' || separator > begin + kMaxUserInfoLength * 4) {
            return found;
        }
        at = kBlanks.skip(text, separator + 1, kMaxHeaderNameLength);
    }
}

/// Where the credential starts, if the value is a scheme followed by one.
std::optional<std::size_t> after_scheme(std::string_view text, std::size_t begin) {
    const std::size_t end = kBase64Url.skip(text, begin, kMaxHeaderNameLength);
    const bool is_scheme = letter_at(text, end) == ' ' &&
                           is_listed(to_lower(slice(text, begin, end)),
                                     "bearer|basic|token|bot|apikey|api-key|key|ssws|oauth|negotiate|ntlm|jwt|splunk|"
                                     "sharedkey|dpop|geniekey|deepl-auth-key|klaviyo-api-key|zoho-oauthtoken");
    return is_scheme ? std::optional(kBlanks.skip(text, end, kMaxHeaderNameLength)) : std::nullopt;
}

bool is_port_and_path(std::string_view password) {
    const std::size_t end = kDigits.skip(password, 0);
    return end <= 5 && (end > 0 ? starts_with_listed(slice(password, end), "/|?|#|,") : password.starts_with("//"));
}

/// The NAME of NAME=scheme:// or "NAME": "scheme://, which tells a person which password to change. `at` is the "://".
std::string_view variable_holding_url(std::string_view text, std::size_t at) {
    static constexpr Alphabet kScheme = kAlnum.with("+");
    static constexpr Alphabet kLink("=:\"' ");
    const std::size_t scheme = kScheme.skip_back(text, at, kMaxHeaderNameLength);
    const std::size_t link = kLink.skip_back(text, scheme, kMaxHeaderNameLength);
    const std::string_view name = slice(text, kIdentifier.skip_back(text, link, kMaxHeaderNameLength), link);
    return contains_listed(slice(text, link, scheme), "=|:") && !looks_random(name) ? name : std::string_view();
}

}  // namespace

bool scan_named_value(Scan& scan, const Name& name, std::size_t begin, std::size_t end, Form form) {
    const std::string_view text = scan.text();
    if (name.hint == Hint::Cookies) {
        return scan_cookies(scan, name, begin) || scan.offer({name.text, Hint::Weak, name.kind}, begin, end, form);
    }
    const auto credential = form == Form::Nearby ? std::nullopt : after_scheme(text, begin);
    if (!credential) {
        return scan.offer(name, begin, end, form);
    }
    const Extent token = credential_at(text, *credential);
    const std::string_view value = slice(text, token.begin, token.end);
    const bool is_prose = kLetters.spells(value) && value.size() < kAnchorLength + 4 && reads_as_words(value);
    const bool is_variable = kConstantName.spells(value) && reads_as_words(value);
    return !is_prose && !is_variable && !starts_with_listed(to_lower(value), "realm=|error=|token=") &&
           scan.offer({name.text, Hint::Likely, "token"}, token.begin, token.end, Form::Setting);
}

std::size_t scan_auth_scheme(Scan& scan, std::size_t at, std::size_t /*row*/) {
    const std::string_view text = scan.text();
    const std::size_t word_end = kLetters.skip(text, at, kMaxHeaderNameLength);
    // A WebSocket's list of protocols carries a token as "bearer, <token>".
    const std::string_view gap = listed_prefix(slice(text, word_end), "%20|, ");
    const std::size_t begin = gap.empty() ? kBlanks.skip(text, word_end, 4) : word_end + gap.size();
    if (begin == word_end) {
        return word_end;
    }
    const Extent token = credential_at(text, begin);
    const std::string_view value = slice(text, token.begin, token.end);
    const bool is_basic = to_lower(text[at + 1]) == 'a';
    if (!is_basic ||
        (value.size() % 4 == 0 && kBase64.spells(value) && kUpper.occurs_in(value) && looks_random(value))) {
        scan.offer({{}, Hint::Likely, "token"}, token.begin, token.end, gap == ", " ? Form::Nearby : Form::Expression);
    }
    return word_end;
}

std::size_t scan_url(Scan& scan, std::size_t at, std::size_t /*row*/) {
    static constexpr Alphabet kUrlEnds = kSpaces.with("\"'`<>");
    static constexpr Alphabet kUserEnds = kUrlEnds.with(":/?#");
    static constexpr Alphabet kHostEnds = kUrlEnds.with("/?,");
    const std::string_view text = scan.text();
    const std::size_t user = at + 3;
    const std::size_t colon = kUserEnds.find(text, user, kMaxUserInfoLength);
    if (letter_at(text, colon) != ':') {
        // A token in the place of the user.
        const std::size_t length = slice(text, user, colon).find('@');
        if (length != kNowhere) {
            scan.offer({{}, Hint::Weak, "token"}, user, user + length, Form::Setting);
        }
        return colon;
    }
    // People leave '/', '#' and '@' unescaped in passwords, so the password runs to the last '@' before the host ends.
    std::string_view rest = slice(text, colon + 1, kUrlEnds.find(text, colon + 1, kMaxUserInfoLength));
    rest = rest.substr(0, rest.find("://"));
    const std::size_t first = rest.find('@');
    if (first == kNowhere || is_port_and_path(rest) || letter_at(text, user) == '[') {
        return colon;
    }
    const std::size_t end = colon + 1 + rest.rfind('@', kHostEnds.find(rest, first));
    const std::string_view password = slice(text, colon + 1, end);
    if (is_listed(password, "x|x-oauth-basic|api_token|X") || password.empty()) {
        scan.offer({{}, Hint::Weak, "token"}, user, colon, Form::Setting);
    } else if (!is_listed(to_lower(password), "password|pass|passwd|pwd|token") &&
               !(contains(password, "/") && !looks_random(password) && contains(slice(text, user, colon), "."))) {
        scan.offer({variable_holding_url(text, at), Hint::Certain, "password"}, colon + 1, end, Form::Setting);
    }
    return end;
}

}  // namespace aftertrace::redact
