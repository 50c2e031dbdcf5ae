#include "redact/requests.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "base/path.h"
#include "base/word_list.h"
#include "redact/alphabet.h"
#include "redact/names.h"
#include "redact/scan.h"
#include "shell/options.h"

namespace aftertrace::redact {
namespace {

/// A program that keeps secrets under names of the user's choosing, so that its arguments need not say "secret".
struct SecretStore {
    std::string_view names;
    std::string_view verbs;  ///< one of which must be among its arguments, if there are any
};

constexpr SecretStore kSecretStores[] = {
    {"op", "read get inject"},
    {"pass gopass passage pwgen"},
    {"bw rbw bws lpass keepassxc-cli keyring chamber kwallet-query", "get show read unlock -r"},
    {"secret-tool", "lookup search"},
    {"security", "find-generic-password find-internet-password"},
    {"vault bao", "get read unwrap login"},
    {"sops age rage gpg ansible-vault systemd-creds ejson", "-d --decrypt decrypt view cat"},
    {"rails", "secret credentials:show credentials:fetch"},
    {"dotenvx dotenv", "get"},
    {"doppler infisical", "secrets"},
};

/// Their arguments name branches, tests, files and pages, which may be about secrets without being any.
constexpr std::string_view kTalkers =
    "go cargo pytest jest vitest mvn gradle gradlew rspec ls find man which stat file diff du tree mkdir "
    "sha1sum sha256sum sha512sum md5sum shasum cksum hg jj svn";

constexpr WordList kGetters =
    "get|show|read|print|output|view|lookup|access|reveal|generate|gen|genkey|genpsk|new|issue|fetch|auth|login|list|"
    "rotate|reset|regenerate|decrypt|export|dump|retrieve|display|refresh|fill|hget|mint";
constexpr WordList kOtherVerbs = "delete|remove|rm|revoke|describe|test|logs|install|uninstall|info|clean|apply";
constexpr WordList kSetters = "set|put|add|insert|create|store|update";
constexpr WordList kUnwrappers =
    "value|values|strip|trim|decode|text|json|read|txt|string|tostring|str|raw|data|payload|p|print|r|utf|base|d|"
    "empty|end|n";

constexpr std::string_view kPickingOptions = "query field fields format template extract jq xpath o output";
constexpr std::size_t kMaxExpressionLength = 1024;

Expectation expect_pick(const Pick& pick) {
    if (pick.kind != Pick::Kind::Secret) {
        return {};
    }
    return {.reach = pick.has_others ? Reach::Lone : Reach::OwnLine, .name = pick.name};
}

/// The words of a command that could be subcommands or the names of settings.
std::vector<std::string_view> plain_words(const shell::Command& command) {
    constexpr std::size_t kMaxWords = 32;
    std::vector<std::string_view> words{command.program.substr(0, command.program.find('.'))};
    for (const shell::Word& word : command.arguments.first(std::min(command.arguments.size(), kMaxWords))) {
        const std::string_view text = word.text;
        if (words.size() == 1 && kind_of_file(text) == FileKind::Code) {
            words.push_back(file_name_of(text.substr(0, text.rfind('.'))));
        } else if (text == "--get" || (!text.starts_with('-') && !contains_listed(text, " |=|://"))) {
            // A colon parts subcommands, as in key:generate, and the last part of a path names what is there.
            std::ranges::copy(split(file_name_of(text), ':'), std::back_inserter(words));
        }
    }
    return words;
}

bool has_verb(const std::vector<std::string_view>& words, const WordList& verbs) {
    return std::any_of(words.begin(), words.end(), [&verbs](std::string_view word) {
        const std::vector<std::string> parts = words_of(word);
        return std::any_of(parts.begin(), parts.end(), [&verbs](const std::string& p) { return is_listed(p, verbs); });
    });
}

bool is_bare_noun(std::string_view word) {
    return is_listed(to_lower(word), "secret|secrets|credentials|key|keys|tokens");
}

/// The last, because subcommands come before the name that they are given.
std::string_view secret_among(const std::vector<std::string_view>& words) {
    const auto found = std::find_if(words.rbegin(), words.rend(),
                                    [](std::string_view word) { return is_secret_name(word) || is_bare_noun(word); });
    return found == words.rend() ? std::string_view() : *found;
}

Expectation answer_to_words(const std::vector<std::string_view>& words) {
    const std::string_view name = secret_among(words);
    if (name.empty() || has_verb(words, kOtherVerbs)) {
        return {};
    }
    const bool is_verb = has_verb({name}, kGetters) || has_verb({name}, "create");
    Expectation answer{.name = std::string(is_bare_noun(name) || is_verb ? "" : name)};
    // Creating a token prints it. Creating a secret stores one, and prints its id.
    if (has_verb(words, kGetters) || (has_verb(words, "create") && !contains(to_lower(name), "secret"))) {
        const bool may_list_ids = to_lower(name).starts_with("key") || (is_bare_noun(name) && has_verb(words, "list"));
        answer.reach = may_list_ids ? Reach::Lone : Reach::OwnLine;
    } else if (!is_bare_noun(name) && !has_verb(words, kSetters)) {
        answer.reach = Reach::Lone;
    }
    return answer;
}

/// An endpoint such as /oauth/token.
Expectation answer_to_download(const shell::Command& command) {
    for (const shell::Word& word : command.arguments) {
        const std::string_view url = std::string_view(word.text).substr(0, word.text.find('?'));
        if (contains(url, "://") && !contains(url, " ") && is_secret_name(file_name_of(url))) {
            return {.reach = Reach::Lone};
        }
    }
    return {};
}

bool has_argument(const shell::Command& command, std::string_view words) {
    return std::any_of(command.arguments.begin(), command.arguments.end(),
                       [words](const shell::Word& word) { return has_word(words, word.text); });
}

bool opens_store(const shell::Command& command) {
    const SecretStore* store = NameIndex<kSecretStores>::find(command.program);
    return (store != nullptr && (store->verbs.empty() || has_argument(command, store->verbs))) ||
           has_argument(command, "--with-decryption --show-secrets --reveal");
}

/// What --query, -field=, -o jsonpath= and their like pick.
Pick pick_by_option(const shell::Command& command) {
    Pick pick;
    for (std::size_t index = 0; index < command.arguments.size() && pick.kind == Pick::Kind::Unknown; ++index) {
        const std::string_view word = command.arguments[index].text;
        const std::size_t begin = word.find_first_not_of('-');
        const std::size_t equals = word.find('=');
        if (begin == 0 || !has_word(kPickingOptions, slice(word, begin, equals))) {
            continue;
        }
        const bool takes_next = equals == kNowhere && index + 1 < command.arguments.size();
        const std::string_view value = takes_next ? command.arguments[index + 1].text : slice(word, equals);
        if (has_word("o output", slice(word, begin, equals)) && !contains(value, "{") && value != "name") {
            continue;
        }
        pick = pick_of(value);
        // Whatever a Kubernetes secret's data is called, it is secret.
        if (pick.kind == Pick::Kind::Public && contains(value, ".data")) {
            pick = {};
        }
    }
    return pick;
}

/// The text of a one-line program or a query.
std::string program_text(const shell::Command& command) {
    std::string text(command.input);
    for (const shell::Word& word : command.arguments) {
        if (contains_listed(word.text, " |(|.env.|ENV")) {
            text.append("\n").append(word.text);
        }
    }
    return text;
}

Pick pick_by_query(std::string_view query) {
    const std::string lower = to_lower(query);
    const std::size_t select = lower.find("select ");
    const std::size_t from = lower.find("from ", select);
    return select == kNowhere || from == kNowhere ? Pick{} : pick_of(slice(query, select + std::size("select"), from));
}

Pick pick_by_printing(std::string_view source) {
    static constexpr Alphabet kStatementEnds(";\n");
    Pick picked;
    std::size_t prints = 0;
    for (std::size_t begin = 0; begin < source.size();) {
        const std::string_view statement = slice(source, begin, kStatementEnds.find(source, begin));
        begin += statement.size() + 1;
        if (!contains_listed(statement, "print|console.log|puts |echo |stdout.write")) {
            continue;
        }
        ++prints;
        if (Pick pick = pick_of(statement); pick.kind == Pick::Kind::Secret) {
            picked = std::move(pick);
        }
    }
    picked.has_others |= prints > 1;
    return picked;
}

/// The last name of an expression that is not a way to unwrap a value.
std::string_view last_name_in(std::string_view expression) {
    static constexpr Alphabet kNameLetters = kIdentifier.with("-");
    std::string_view last;
    for (std::size_t begin = kLetters.find(expression, 0); begin < expression.size();) {
        const std::string_view name = slice(expression, begin, kNameLetters.skip(expression, begin));
        const std::vector<std::string> words = words_of(name);
        if (name.size() > 1 && !(words.size() <= 2 && is_listed(words[0], kUnwrappers) && !is_secret_name(name))) {
            last = name;
        }
        begin = kLetters.find(expression, begin + name.size());
    }
    return last;
}

}  // namespace

Pick pick_of(std::string_view expression) {
    const std::vector<std::string_view> parts = split(expression.substr(0, kMaxExpressionLength), ',');
    Pick pick{.has_others = parts.size() > 1};
    for (const std::string_view part : parts) {
        const std::string_view name = last_name_in(part);
        if (is_secret_name(name)) {
            pick.kind = Pick::Kind::Secret;
            pick.name = name;
        } else if (parts.size() == 1 && !name.empty() && names_no_secret(name)) {
            pick.kind = Pick::Kind::Public;
        }
    }
    return pick;
}

Expectation answer_to(const shell::Command& command) {
    const std::string_view program = command.program;
    if (has_word(kTalkers, program) || (program == "git" && !has_argument(command, "config credential")) ||
        has_argument(command, "user.signingkey") ||
        (has_word("npm pnpm yarn pip", program) && has_argument(command, "view show ls")) ||
        (program == "gh" && has_argument(command, "pr issue run repo search release workflow")) ||
        (has_word("docker podman", program) && has_argument(command, "run build create ps images"))) {
        return {};
    }
    if (has_word("curl wget", program)) {
        return answer_to_download(command);
    }
    if (has_word("psql mysql mariadb sqlite3 duckdb clickhouse-client sqlcmd", program)) {
        return expect_pick(pick_by_query(program_text(command)));
    }
    if (program.starts_with("python") || has_word("node deno bun tsx ruby perl php rails mongosh", program) ||
        has_argument(command, "console")) {
        const std::string source = program_text(command);
        const Pick pick = (program == "mongosh" || has_argument(command, "-p --print console"))
                              ? pick_of(source)
                              : pick_by_printing(source);
        if (pick.kind == Pick::Kind::Secret) {
            return expect_pick(pick);
        }
    }
    const Pick pick = pick_by_option(command);
    if (pick.kind != Pick::Kind::Unknown) {
        return expect_pick(pick);
    }
    Expectation answer = answer_to_words(plain_words(command));
    if (opens_store(command)) {
        const bool picks_id = program == "bw" && has_argument(command, "username uri");
        answer.reach = picks_id ? Reach::None : Reach::OwnLine;
    }
    return answer;
}

Expectation answer_to_tool(std::string_view server_and_tool) {
    const std::vector<std::string_view> words = split(server_and_tool, ' ');
    const bool is_store =
        contains_listed(to_lower(words.front()), "vault|1password|onepassword|bitwarden|keychain|keeper");
    Expectation answer = answer_to_words({words.begin() + 1, words.end()});
    if (is_store && has_verb(words, "get|read|reveal")) {
        answer.reach = Reach::OwnLine;
    }
    return answer;
}

bool stores_secret(const shell::Command& command) {
    if (has_word(kTalkers, command.program) || has_word("git curl wget", command.program)) {
        return false;
    }
    const std::vector<std::string_view> words = plain_words(command);
    const bool is_store = NameIndex<kSecretStores>::find(command.program) != nullptr;
    return has_argument(command, "--password-stdin --with-token --with-api-key SecureString") ||
           ((is_store || !secret_among(words).empty()) && has_verb(words, kSetters));
}

bool may_ask_for_secret(std::string_view script) {
    constexpr std::size_t kStep = kMaxKeyLength - kAnchorLength;
    for (std::size_t at = 0; at < script.size(); at += kStep) {
        if (has_name_keyword(script.substr(at))) {
            return true;
        }
    }
    return contains_listed(script, "env|op |bw |vault|sops|decrypt|.yml|.yaml|.ini|.conf|.cfg|.cnf|.properties");
}

}  // namespace aftertrace::redact
