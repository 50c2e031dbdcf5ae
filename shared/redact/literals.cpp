#include "redact/literals.h"

#include <string>

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/vocabulary.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kShortestPassword = 3;
constexpr std::size_t kShortestToken = 6;
constexpr std::size_t kShortestUnsure = 8;
constexpr std::size_t kShortestRandom = 16;

constexpr WordList kNonValues =
    "none|null|nil|nullptr|undefined|true|false|yes|off|empty|unset|required|optional|string|str|bytes|bool|boolean|"
    "int|number|any|text|redacted|hidden|masked|filtered|removed|omitted|todo|tbd|n/a|value|placeholder|enabled|"
    "disabled|include|omit|same-origin|inherit|write|read|bearer|basic|auto|prompt|stdin|ask";

// Words that follow "password:" in messages, documentation and type annotations.
constexpr WordList kProseWords =
    "invalid|incorrect|wrong|missing|expired|changed|updated|failed|unknown|unchanged|default|object|unicode|varchar|"
    "symbol|error|return|break|continue|raise|await|function|lambda|input|result|config|options|params|credentials|"
    "password|passwd|passphrase|secret|token|hashed|present|absent|needed|provided|specified|ignored|unused";

constexpr WordList kSecretWords = "pass|pwd|secret|token|key|cred|auth";

constexpr Alphabet kTokenLetters = kDottedName.with("+/=~%:");

bool is_variable_name(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && kIdentifier.spells(text) &&
           (kConstantName.spells(text) || !looks_random(text));
}

bool is_reference(std::string_view value) {
    if (contains(value, "$(") && contains(value, " ")) {
        return true;
    }
    if (starts_with_listed(value, "${|$(|{{|<%|#{|%(|%{|<(|@{|$env:|\\$") &&
        (contains_listed(value, "}|)|%>|$env:|\\$") || !looks_random(value))) {
        return !looks_random(value) || value.size() < kShortestRandom ||
               kConstantName.spells(slice(value, 2, value.size() - 1));
    }
    if (value.front() == '$') {
        const std::string_view variable = slice(value, 1, kIdentifier.skip(value, 1));
        const std::string_view rest = slice(value, 1 + variable.size());
        return is_variable_name(variable) && (rest.size() < 2 || !looks_random(value));
    }
    const bool is_wrapped = is_listed(std::string{value.front(), value.back()}, "<>|{}|[]|%%|()|@@|__");
    if (is_wrapped && (!looks_random(value) || value.size() < kShortestUnsure)) {
        return true;
    }
    return contains_listed(value, "${|{{|$(|#{|%s|{}") && !looks_random(value);
}

bool is_mask(std::string_view value) {
    static constexpr Alphabet kFiller("xX*.#-_0? \xe2\x80\xa2\xa6");
    constexpr std::size_t kMaxHintLength = 12;
    return kFiller.spells(value) || contains_listed(value, "****|xxxxxx|XXXXXX") ||
           (value.size() <= kMaxHintLength + 3 && contains_listed(value, "...|\xe2\x80\xa6"));
}

bool is_location(std::string_view value) {
    if (starts_with_listed(value,
                           "./|../|~/|/home/|/Users/|/tmp/|/run/|/var/|/etc/|/usr/|/opt/|/root/|/dev/|/mnt/|"
                           "arn:|op://|vault:|file:|env:|http://|https://|projects/") ||
        slice(value, 1).starts_with(":\\")) {
        return true;
    }
    static constexpr Alphabet kPathLetters = kDottedName.with("/");
    return kPathLetters.spells(value) &&
           ((value.front() == '/' && !looks_random(value)) ||
            ends_with_listed(value, ".pem|.key|.json|.txt|.yaml|.yml|.p12|.crt|.pub|.gpg|.asc|.env|.js|.ts|.py|.html"));
}

bool is_instruction(std::string_view value) {
    constexpr std::size_t kMaxLength = 64;
    const std::string lower = to_lower(value.substr(0, kMaxLength));
    return is_listed(lower, kNonValues) ||
           ((contains_listed(lower, "your|placeholder|redacted") || ends_with_listed(lower, "_here|-here| here")) &&
            reads_as_words(value));
}

bool is_regular_expression(std::string_view value) {
    return starts_with_listed(value, "qr/|\\w|\\\\w|(?:|(?=|(?!|(?<|(?P|(?i|^[|^(|[^") ||
           contains_listed(value, "[a-z|[A-Z|[0-9");
}

bool is_number(std::string_view value) {
    static constexpr Alphabet kNumeric = kDigits.with(".-+_^~<>=");
    constexpr std::size_t kMaxHexLiteralLength = 20;
    return kNumeric.spells(value) ||
           (starts_with_any_case(value, "0x") && value.size() <= kMaxHexLiteralLength && kHex.spells(value.substr(2)));
}

/// Unquoted text that a programming language would evaluate: a call, a member, a variable.
bool is_code(std::string_view value) {
    static constexpr Alphabet kOperators("&*!(-+@:[{<|~\\");
    static constexpr Alphabet kMemberPath = kIdentifier.with(".$");
    const std::size_t begin = kOperators.skip(value, 0);
    const std::size_t end = kMemberPath.skip(value, begin);
    const std::string_view path = slice(value, begin, end);
    const std::string_view rest = slice(value, end);
    if (rest == "(" || rest == "()" || (rest.empty() && kConstantName.spells(path) && contains(path, "_"))) {
        return true;
    }
    if (value.size() >= kShortestRandom && looks_random(value)) {
        return !kDigits.occurs_in(path) && !looks_random(path) && path.size() >= 4 && starts_with_listed(rest, "(|[");
    }
    const bool has_digits = kDigits.occurs_in(path);
    return starts_with_listed(rest, "(|[|<|{|->|::|?.|!.|)") || contains_listed(path, ".") ||
           ((begin > 0 || contains(path, "_")) && rest.empty() && !(has_digits && looks_random(path)) &&
            (!has_digits || contains_listed(to_lower(path), kSecretWords)));
}

bool is_type(std::string_view value) {
    return ends_with_listed(value, "Array|Buffer|String|Bytes|Key|Type|Token|Str") && kAlnum.spells(value);
}

std::string letters_of(std::string_view text) {
    std::string letters = to_lower(text);
    std::erase_if(letters, [](char letter) { return !is_alnum(letter); });
    return letters;
}

/// A quoted value that names or describes the secret: ACCESS_TOKEN = "access_token", "password": "Enter a password".
bool is_label(const Name& name, std::string_view value) {
    if (looks_random(value) || (kDigits.occurs_in(value) && !contains(value, " "))) {
        return false;
    }
    const std::string letters = letters_of(value);
    const std::string name_letters = letters_of(name.text);
    const bool mentions_secret = contains_listed(letters, kSecretWords);
    if (contains(value, " ")) {
        return mentions_secret ? kUpper.has(value.front()) || name.kind != "secret"
                               : kUpper.has(value.front()) && ends_with_listed(value, ".|:|?");
    }
    const bool names_type = kIdentifier.spells(value) && kUpper.occurs_in(value) && letters.ends_with(name_letters);
    return names_type || name_letters.ends_with(letters) || letters == "x" + name_letters ||
           (mentions_secret && (kConstantName.spells(value) || contains_listed(value, ".|/") || value.ends_with(':')));
}

/// An unquoted word at the end of a line of YAML or INI, as opposed to a type, a variable or prose.
bool is_plain_setting(std::string_view value) {
    static constexpr Alphabet kPlain = kLower.with("-");
    const bool is_one_word = kPlain.spells(value) || (value.ends_with('!') && kLetters.has(value.front()));
    return is_one_word && value.size() >= kShortestToken && !is_listed(value, kProseWords);
}

/// Settings that only sound like secrets: the shell's working folder, the id of Git's GPG key, a .NET assembly's
/// signer.
bool is_namesake(const Name& name, std::string_view value) {
    return (name.text.ends_with("PWD") && value.starts_with('/')) ||
           is_listed(name.text, "PublicKeyToken|publicKeyToken") ||
           (name.text.ends_with("signingkey") && kHex.spells(value) && !kLower.occurs_in(value));
}

/// An identifier such as beginRenderPass2KHR, whose digits and capitals make it look random.
bool is_named_after_secret(std::string_view value) {
    return kIdentifier.spells(value) && contains_listed(value, "Pass|Token|Secret");
}

bool is_random_token(std::string_view value, std::size_t shortest) {
    return value.size() >= shortest && !kSpaces.occurs_in(value) && looks_random(value) && !is_code(value) &&
           !is_named_after_secret(value);
}

bool is_certain_secret(const Name& name, std::string_view value, Form form) {
    if (value.size() < (name.kind == "password" ? kShortestPassword : kShortestToken)) {
        return false;
    }
    const bool is_mixed = value.size() >= kShortestToken && (kDigits.occurs_in(value) || !reads_as_words(value));
    switch (form) {
        case Form::Setting:
            return true;
        case Form::Quoted:
            return !is_label(name, value);
        case Form::WholeLine:
            return !is_code(value) && !is_type(value) && (is_mixed || is_plain_setting(value));
        case Form::Expression:
            return !is_code(value) && !is_type(value) && is_mixed && (kDigits.occurs_in(value) || looks_random(value));
        case Form::Nearby:
            break;
    }
    return is_random_token(value, kDigits.occurs_in(value) ? kShortestUnsure : kShortestRandom);
}

bool is_likely_secret(const Name& name, std::string_view value, Form form) {
    constexpr std::ptrdiff_t kWordsInSeedPhrase = 12;
    if (form == Form::Setting) {
        return value.size() >= kShortestToken;
    }
    if (form == Form::Nearby) {
        return is_random_token(value, kShortestRandom) && !is_shaped_like_id(value);
    }
    if (contains(value, " ")) {
        return name.kind == "password" && kLower.with(" ").spells(value) &&
               std::count(value.begin(), value.end(), ' ') + 1 >= kWordsInSeedPhrase;
    }

    if (value.size() < kShortestUnsure || (form != Form::Quoted && (is_named_after_secret(value) || is_code(value)))) {
        return false;
    }
    const auto digits = std::count_if(value.begin(), value.end(), is_digit);
    return digits >= 3 || (digits > 0 && !reads_as_words(value)) ||
           (value.size() >= kAnchorLength && kDottedName.with("+/=~").spells(value) && looks_random(value));
}

bool is_faint_secret(const Name& name, std::string_view value, Form form) {
    constexpr std::size_t kShortest = 20;
    if (form == Form::Nearby || !is_random_token(value, kShortest) || !kTokenLetters.spells(value) ||
        starts_with_listed(value, "SHA256:|sha256|sha512|AAAA")) {
        return false;
    }
    if (form == Form::Setting) {
        return !is_shaped_like_id(value) || ends_with_listed(to_lower(name.text), "key|signature");
    }
    return kUpper.occurs_in(value) && kLower.occurs_in(value);
}

}  // namespace

bool is_placeholder(std::string_view value) {
    return value.empty() || is_reference(value) || is_mask(value) || is_location(value) || is_instruction(value) ||
           is_agent_id(value) || is_regular_expression(value);
}

bool is_secret_value(const Name& name, std::string_view value, Form form) {
    if (name.hint == Hint::None || value.size() < kShortestPassword) {
        return false;
    }
    if (is_namesake(name, value)) {
        return false;
    }
    if (is_number(value)) {
        const bool is_pin = name.kind == "password" && name.hint == Hint::Certain && form <= Form::WholeLine;
        return kDigits.spells(value) && name.hint >= Hint::Likely && value.size() >= (is_pin ? 4 : kShortestRandom) &&
               !is_mask(value);
    }

    bool is_secret = false;
    if (name.hint == Hint::Certain) {
        is_secret = is_certain_secret(name, value, form);
    } else if (name.hint == Hint::Likely) {
        is_secret = is_likely_secret(name, value, form);
    } else if (name.hint == Hint::Faint) {
        is_secret = is_faint_secret(name, value, form);
    } else {
        is_secret = is_random_token(value, kShortestRandom) &&
                    (form != Form::Nearby || (kTokenLetters.spells(value) && !kHex.with("-").spells(value)));
    }
    return is_secret && !is_placeholder(value);
}

bool is_uuid(std::string_view value) {
    static constexpr Alphabet kUuidLetters = kHex.with("-");
    return value.size() == 36 && value[8] == '-' && kUuidLetters.spells(value);
}

bool is_shaped_like_id(std::string_view value) {
    return is_uuid(value) || ((value.size() == 40 || value.size() == 64) && kHex.spells(value));
}

bool is_agent_id(std::string_view value) {
    constexpr std::size_t kMaxLength = 48;
    return has_client_id_prefix(value) && value.size() <= kMaxLength && kIdentifier.spells(value);
}

}  // namespace aftertrace::redact
