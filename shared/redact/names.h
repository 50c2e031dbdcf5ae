#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::redact {

/// Every name that classify_name accepts contains one of these.
inline constexpr std::string_view kNameKeywords =
    "pass|pwd|pswd|_pw|-pw|.pw|secret|token|key|auth|cred|cookie|bearer|jwt|psk|_pin|_pat|sig=|signature|sess|_sid|"
    ".sid|salt|pepper|hmac|mnemonic|phrase|kennwort|senha|contrase|rootpw|bindpw|service_role|_pk|sonar.login";

/// How sure a name makes it that its value is a secret.
enum class Hint : std::uint8_t {
    None,
    Faint,    ///< key, signature: only if the value is random and is no hash or id
    Weak,     ///< STRIPE_KEY, auth: only if the value is random
    Likely,   ///< token, pass: unless the value is words
    Certain,  ///< password, api_key: any literal
    Cookies,  ///< the value is a list of cookies
};

struct Name {
    std::string_view text;
    Hint hint = Hint::None;
    std::string_view kind;
};

/// Takes snake_case, camelCase, kebab-case, dotted.names and words with spaces.
Name classify_name(std::string_view text);

/// Whether the name is that of a secret itself, as db_password and STRIPE_KEY are, and token-service is not.
bool is_secret_name(std::string_view text);

/// Whether the name says that its value is public, however random: an id, a commit, a public key.
bool names_no_secret(std::string_view text);

/// In lower case, without digits and punctuation.
std::vector<std::string> words_of(std::string_view name);

}  // namespace aftertrace::redact
