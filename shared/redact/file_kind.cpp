#include "redact/file_kind.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/path.h"
#include "redact/alphabet.h"
#include "redact/names.h"

namespace aftertrace::redact {
namespace {

constexpr WordList kCodeExtensions =
    "c|cc|cpp|cs|cjs|dart|ex|exs|go|h|hpp|java|js|jsx|kt|lua|mjs|php|py|pyi|rb|rs|scala|svelte|swift|ts|tsx|vue";
constexpr WordList kConfigExtensions = "yml|yaml|ini|conf|cfg|cnf|config|properties|toml|tfvars";
constexpr WordList kLanguages =
    "ar|bg|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|it|ja|ko|lt|lv|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh";
/// master.key.bak is what master.key is.
constexpr WordList kCopyExtensions = "bak|backup|old|orig|new|tmp|save|local|dev|staging|prod|production|live";
constexpr std::size_t kMaxCopyPathLength = 512;
constexpr WordList kTemplateWords = "example|examples|sample|samples|template|tpl|tmpl|dist|defaults|schema";

/// A file's name in lower case, parted at its last dot. A leading dot starts no extension.
struct FileName {
    explicit FileName(std::string_view path) : whole(to_lower(file_name_of(path))) {
        const std::size_t dot = whole.rfind('.');
        const bool has_extension = dot != kNowhere && dot > 0;
        stem = has_extension ? whole.substr(0, dot) : whole;
        extension = has_extension ? whole.substr(dot + 1) : "";
    }

    std::string whole;
    std::string stem;
    std::string extension;
};

bool has_folder(std::string_view path, const WordList& names) {
    const std::vector<std::string_view> folders = split(path.substr(0, path.size() - file_name_of(path).size()), '/');
    return std::any_of(folders.begin(), folders.end(),
                       [&names](std::string_view folder) { return is_listed(to_lower(folder), names); });
}

bool has_word_of(std::string_view name, const WordList& list) {
    const std::vector<std::string> words = words_of(name);
    return std::any_of(words.begin(), words.end(), [&list](const std::string& word) { return is_listed(word, list); });
}

bool is_locale(std::string_view path, const FileName& name) {
    const std::vector<std::string> words = words_of(name.stem);
    const bool names_language =
        !words.empty() && words.size() <= 3 &&
        (is_listed(words[0], "messages|strings|translation|translations|labels") ||
         (is_listed(words[0], kLanguages) && words.back().size() == 2 && name.extension != "conf"));
    return is_listed(name.extension, "po|pot|arb|strings|xlf|xliff|ftl|resx") ||
           (names_language && !name.extension.empty()) ||
           has_folder(path, "locale|locales|i18n|l10n|lang|langs|languages|translations|intl");
}

bool lies_among_secrets(std::string_view path) {
    const std::string_view folder = parent_of(path);
    const auto is_for_secrets = [](std::string_view name) {
        return is_listed(to_lower(name),
                         "secrets|.secrets|secret|credentials|.credentials|creds|.tokens|.keys|agenix|credstore");
    };
    return is_for_secrets(file_name_of(folder)) || file_name_of(folder) == "keys" ||
           is_for_secrets(file_name_of(parent_of(folder))) || contains(path, "/run/secrets/");
}

bool is_credential(std::string_view path, const FileName& name) {
    if (is_listed(name.extension, kCopyExtensions)) {
        const std::string_view original = path.substr(0, path.size() - name.extension.size() - 1);
        return path.size() < kMaxCopyPathLength && is_credential(original, FileName(original));
    }
    if (has_word_of(name.whole, "pub|public|publickey|pubkey|readme|gitignore|gitkeep")) {
        return false;
    }
    if (is_listed(name.extension, "key|keys|keyfile|secrets") || is_secret_name(name.extension)) {
        return true;
    }
    if (!name.extension.empty() && !is_listed(name.extension, "txt|hex|b64|dat")) {
        return false;
    }
    std::string_view stem = file_name_of(path).substr(0, name.stem.size());
    stem.remove_suffix(name.stem.ends_with("file") ? std::string_view("file").size() : 0);
    const Name meaning = classify_name(stem);
    // Further words make another thing of a plain name, as in token-service, but not of a hidden file's.
    const bool is_named = is_secret_name(stem) || (is_listed(stem, "key|auth") && name.extension == "txt") ||
                          (meaning.hint >= Hint::Weak && (stem.starts_with('.') || meaning.kind == "key"));
    return (is_named && path != "/etc/passwd") || (lies_among_secrets(path) && !names_no_secret(stem));
}

bool holds_secret_settings(std::string_view path, const FileName& name) {
    if (name.whole == "credentials" || is_listed(name.whole, ".netrc|_netrc|.pgpass|.git-credentials|.my.cnf")) {
        return true;
    }
    const bool is_settings =
        is_listed(name.extension, kConfigExtensions) || is_listed(name.extension, "json|sh|zsh|bash|fish");
    return is_settings && (has_word_of(name.stem, "secret|secrets|credential|credentials|creds|passwords") ||
                           lies_among_secrets(path));
}

}  // namespace

bool is_env_file(std::string_view path) {
    const FileName name(path);
    const bool is_named = name.whole.ends_with(".env") || starts_with_listed(name.whole, ".env.|.env-|.env_|.env*") ||
                          (name.stem == "env" && is_listed(name.extension, kCopyExtensions)) ||
                          is_listed(name.whole, ".envrc|.dev.vars|.flaskenv|.renviron|.secrets");
    return is_named && !has_word_of(name.whole, kTemplateWords) && !is_listed(name.extension, kCodeExtensions);
}

FileKind kind_of_file(std::string_view path) {
    if (is_env_file(path)) {
        return FileKind::Secrets;
    }
    const FileName name(path);
    if (has_word_of(name.whole, kTemplateWords) && contains(name.whole, "env")) {
        return FileKind::Config;
    }
    // A branch can have any name, and a package's files are not the user's.
    const bool may_be_secret = !has_folder(path, ".git|node_modules|site-packages");
    if (may_be_secret && holds_secret_settings(path, name)) {
        return FileKind::Secrets;
    }
    if (may_be_secret && is_credential(path, name)) {
        return FileKind::Credential;
    }
    if (is_locale(path, name)) {
        return FileKind::Locale;
    }
    if (is_listed(name.extension, kCodeExtensions)) {
        return FileKind::Code;
    }
    if (is_listed(name.extension, kConfigExtensions) || (name.whole.starts_with('.') && name.whole.ends_with("rc")) ||
        (is_listed(name.extension, "json|xml") && has_word_of(name.stem, "config|settings|appsettings|auth"))) {
        return FileKind::Config;
    }
    return is_listed(name.extension, "md|mdx|rst|adoc|html|tex") ? FileKind::Prose : FileKind::Other;
}

bool is_fixture(std::string_view path, std::string_view project) {
    if (path.starts_with('/') && !project.empty() && is_within(path, project)) {
        path = relative_to(path, project);
    } else if (path.starts_with('/')) {
        path = relative_to(path, parent_of(parent_of(parent_of(path))));
    }
    if (has_folder(path, "fixtures|__fixtures__|testdata|test_data|test-data|__mocks__|__snapshots__|cassettes")) {
        return true;
    }
    // People keep real keys beside their integration tests and examples.
    if (is_env_file(path)) {
        return false;
    }
    const std::string_view name = file_name_of(path);
    const bool is_code = kind_of_file(name) == FileKind::Code;
    return has_word_of(name, kTemplateWords) ||
           (is_code && has_word_of(name, "test|tests|spec|conftest|mock|mocks|fixture|fixtures|stories")) ||
           has_folder(path, "test|tests|__tests__|spec|e2e|mocks|examples|samples|node_modules|site-packages");
}

}  // namespace aftertrace::redact
