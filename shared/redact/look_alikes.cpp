#include "redact/look_alikes.h"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "redact/alphabet.h"
#include "redact/look.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr WordList kScreenWords =
    "forgot|forgotten|show|hide|enter|reset|invalid|wrong|incorrect|short|weak|change|missing|required|empty|copy|"
    "lbl|btn|msg|err|title";
constexpr WordList kTranslations =
    "passwort|kennwort|wachtwoord|senha|salasana|adgangskode|passord|heslo|parola|parool|geslo|lozinka|nenosiri|"
    "contrasenya|palavra-passe|slaptazodis|parole|pasahitza";

bool is_beyond_ascii(char letter) {
    return static_cast<unsigned char>(letter) > '~';
}

/// A match, and what stands around it.
struct Suspect {
    Suspect(const Match& found, std::string_view text)
        : match(found), value(slice(text, found.begin, std::min(found.end, found.begin + kEnoughToJudge))) {
        const std::less<> is_before;
        // The name of a JSON member lies outside the text.
        if (!is_before(found.name.data(), text.data()) && is_before(found.name.data(), text.data() + text.size())) {
            const auto at = static_cast<std::size_t>(found.name.data() - text.data());
            lead = before(text, at, kEnoughToJudge);
            link = slice(text, at + found.name.size(), found.begin);
        }
        next = letter_at(text, found.end);
    }

    const Match& match;
    std::string_view value;
    std::string_view lead;  ///< before the name
    std::string_view link;  ///< between the name and the value
    char next = '\0';
};

/// "--- PASS: TestCart", and what other test runners print.
bool is_test_name(const Suspect& suspect) {
    const std::string_view line = trim(suspect.lead.substr(kLineEnds.find_back(suspect.lead, suspect.lead.size())));
    if (starts_with_listed(line, "PASS|FAIL|[PASS|[FAIL|ok |not ok |\xe2\x9c") && !contains(line, "=") &&
        suspect.link.starts_with(':') && kLower.with("_0123456789").spells(suspect.value) &&
        contains(suspect.value, "_") && !looks_random(suspect.value)) {
        return true;
    }
    if (suspect.match.name != "PASS" || contains(suspect.link, "=")) {
        return false;
    }
    const std::string_view value = suspect.value;
    return suspect.lead.ends_with("--- ") || is_spelt_like_test(value) ||
           (!looks_random(value) && words_of(value).size() >= 2);
}

/// A branch or a file, and its hash: "fix/refresh-token: 3f9c…". A secret store's paths start otherwise.
bool is_hash_of_path(const Suspect& suspect) {
    static constexpr Alphabet kPathLetters = kDottedName.with("/@");
    const std::string path = std::string(suspect.lead.substr(kPathLetters.skip_back(suspect.lead, suspect.lead.size())))
                                 .append(suspect.match.name);
    const std::string_view extension = slice(path, path.rfind('.'));
    const bool is_file = kind_of_file(path) <= FileKind::Code ||
                         is_listed(extension, ".css|.map|.svg|.png|.json|.sh|.lock|.txt|.yml|.yaml");
    const bool is_branch = contains(path, "/") && !contains(suspect.link, "=") &&
                           !starts_with_listed(path, "/|secret|kv/|prod|staging/|dev/|config/");
    const bool is_versioned_path = is_file && contains(suspect.value, suspect.match.name);
    return is_versioned_path || (is_spelt_like_hash(suspect.value) && (is_file || is_branch));
}

/// Made to be shown: a token's digest, a wallet's address, the key that a web page sends its statistics with.
bool is_public_by_design(const Suspect& suspect) {
    const bool is_digest = starts_with_any_case(suspect.match.name, "hashed") && kHex.spells(suspect.value);
    return suspect.match.kind != "password" &&
           (is_digest || is_wallet_address(suspect.value) || suspect.value.starts_with("phc_"));
}

bool is_variable(const Suspect& suspect, FileKind file) {
    const bool is_bare = suspect.match.form == Form::WholeLine || suspect.match.form == Form::Expression;
    const bool is_subscript = suspect.lead.ends_with('[') && suspect.link.starts_with(']');
    return is_bare && (file == FileKind::Code || is_subscript) && !kQuotes.has(suspect.next) &&
           kLetters.with("_").spells(suspect.value) && !looks_random(suspect.value);
}

/// A call or another setting: "Basic base64(user:token)", "/etc/passwd error=…".
bool is_other_syntax(const Suspect& suspect) {
    const std::string_view value = suspect.value;
    const std::string_view start = value.substr(0, value.find('='));
    return (suspect.next == '(' && is_listed(value, "base64|b64encode|btoa")) ||
           (suspect.match.form == Form::Nearby && suspect.lead.ends_with('/') && start.size() + 2 < value.size() &&
            kLower.with("_").spells(start));
}

/// What a person reads on a screen, in any language.
bool is_screen_text(const Suspect& suspect, FileKind file) {
    static constexpr Alphabet kSentence = kLetters.with(" -'.,:?!");
    const std::string_view value = suspect.value;
    const bool is_foreign = std::any_of(value.begin(), value.end(), is_beyond_ascii);
    if (file == FileKind::Locale) {
        return is_foreign || contains(value, " ") || !looks_random(value) ||
               (kSentence.spells(value) && !kUpper.occurs_in(value.substr(1)));
    }
    const bool is_text =
        std::all_of(value.begin(), value.end(), [](char c) { return kSentence.has(c) || is_beyond_ascii(c); });
    const bool starts_text = kUpper.has(value.front()) || is_beyond_ascii(value.front());
    if (!is_text || !starts_text || suspect.match.form == Form::Setting || !kLower.occurs_in(suspect.match.name) ||
        file >= FileKind::Secrets) {
        return false;
    }
    const std::vector<std::string> words = words_of(suspect.match.name);
    const bool is_for_screen =
        std::any_of(words.begin(), words.end(), [](const std::string& word) { return is_listed(word, kScreenWords); });
    if (is_listed(to_lower(value), kTranslations) || (is_for_screen && !looks_random(value))) {
        return true;
    }
    // A passphrase has more words than a label.
    const auto spaces = std::count(value.begin(), value.end(), ' ');
    return file != FileKind::Config && spaces < 3 && (is_foreign || spaces > 0);
}

}  // namespace

bool is_look_alike(const Match& match, std::string_view text) {
    const FileKind file = match.file_kind;
    if (match.clue == Clue::Shape || match.clue == Clue::Memory || match.by_place || match.name.empty() ||
        match.begin >= match.end) {
        return false;
    }
    const Suspect suspect(match, text);
    return is_test_name(suspect) || is_hash_of_path(suspect) || is_variable(suspect, file) ||
           is_other_syntax(suspect) || is_screen_text(suspect, file) || is_public_by_design(suspect);
}

bool is_spelt_like_hash(std::string_view value) {
    return kHex.spells(value) || is_uuid(value) || starts_with_listed(value, "sha256|sha384|sha512|h1:");
}

bool is_spelt_like_test(std::string_view value) {
    return starts_with_listed(value, "Test|test|Benchmark|Example|Fuzz") ||
           (contains_listed(value, "/|::") && contains_listed(value, "test|spec|Test"));
}

}  // namespace aftertrace::redact
