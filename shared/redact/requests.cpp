#include "redact/requests.h"

#include <algorithm>
#include <iterator>
#include <utility>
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
    "go cargo pytest jest vitest mvn gradle gradlew rspec ls find man which stat file du tree mkdir "
    "sha1sum sha256sum sha512sum md5sum md5 b2sum b3sum shasum cksum hg jj svn ssh-keygen age-keygen";

constexpr WordList kGetters =
    "get|show|read|print|output|view|lookup|access|reveal|generate|gen|genkey|genpsk|keygen|new|issue|fetch|auth|login|"
    "list|rotate|renew|reset|regenerate|decrypt|export|dump|retrieve|display|refresh|fill|hget|mint";
constexpr WordList kOtherVerbs = "delete|remove|rm|revoke|describe|test|logs|install|uninstall|info|clean|apply";
constexpr WordList kSetters = "set|put|add|insert|create|store|update";
constexpr WordList kUnwrappers =
    "value|values|strip|trim|decode|text|json|read|txt|string|tostring|str|raw|data|payload|p|print|r|utf|base|d|"
    "empty|end|n|nf|nr";

constexpr std::string_view kPickingOptions = "query field fields format template extract jq xpath o output f";
constexpr std::size_t kMaxExpressionLength = 1024;

Expectation expect_pick(const Pick& pick) {
    if (pick.kind != Pick::Kind::Secret) {
        return {};
    }
    return {.reach = pick.has_others ? Reach::Lone : Reach::OwnLine, .name = pick.name};
}

/// --get, --show-token
bool is_asking_flag(std::string_view text) {
    return text == "--get" || (starts_with_listed(text, "--show-|--print-|--get-|--reveal-") && is_secret_name(text));
}

/// The words of a command that could be subcommands or the names of settings.
std::vector<std::string_view> plain_words(const shell::Command& command) {
    constexpr std::size_t kMaxWords = 32;
    std::vector<std::string_view> words{command.program.substr(0, command.program.find('.'))};
    std::string_view previous;
    for (const shell::Word& word : command.arguments.first(std::min(command.arguments.size(), kMaxWords))) {
        const std::string_view text = word.text;
        const std::string_view option = std::exchange(previous, text);
        // A key's file that an option names is one for the program to use.
        if (option == "--query" || (option.starts_with('-') && has_name_keyword(option) && contains(text, "."))) {
            continue;
        }
        if (words.size() == 1 && kind_of_file(text) == FileKind::Code) {
            words.push_back(file_name_of(text.substr(0, text.rfind('.'))));
        } else if (std::ranges::count(text, '.') > 1 && is_secret_name(text.substr(0, text.find('.')))) {
            // A setting for one host, as gitlab-token.example.com is.
            words.push_back(text.substr(0, text.find('.')));
        } else if (is_asking_flag(text) || (!text.starts_with('-') && !contains_listed(text, " |=|(|://"))) {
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
    word.remove_prefix(listed_prefix(word, "list-|get-|show-").size());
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
        // As the program or the last word it is what is asked for, as in `make token`.
        answer.reach = name == words.front() || name == words.back() ? Reach::OwnLine : Reach::Lone;
    }
    return answer;
}

/// Whether a name in the text is a secret's. One that is given a value, or that the shell fills in, is only used.
bool mentions_secret(std::string_view text) {
    static constexpr Alphabet kMentionLetters = kIdentifier.with("-");
    text = text.substr(0, 4 * kMaxExpressionLength);
    for (std::size_t begin = kLetters.find(text, 0); begin < text.size();) {
        const std::string_view name = slice(text, begin, kMentionLetters.skip(text, begin));
        const bool is_given = before(text, begin, 2) == "${" || letter_at(text, begin + name.size()) == '=';
        const std::string_view dotted = slice(text, begin, kDottedName.skip(text, begin, kMaxKeyLength));
        const bool is_key_file = dotted.ends_with(".key") && classify_name(dotted).hint == Hint::Certain;
        if (!is_given &&
            (is_key_file || is_listed(name, "decrypt|reveal") || (has_name_keyword(name) && is_secret_name(name)))) {
            return true;
        }
        begin = kLetters.find(text, begin + name.size());
    }
    return false;
}

/// For a program that no table knows, a query or a piece of code.
bool is_about_secret(const shell::Command& command) {
    std::string text(command.input.substr(0, 4 * kMaxExpressionLength));
    std::string_view previous;
    for (const shell::Word& word : command.arguments) {
        // An option that is named for a secret takes one for the program to use.
        const std::string_view option = std::exchange(previous, word.text);
        const auto takes_secret = [](std::string_view flag) {
            return flag.starts_with('-') && has_name_keyword(flag.substr(0, flag.find('=')));
        };
        if (!takes_secret(option) && !takes_secret(word.text)) {
            text.append("\n").append(word.text);
        }
    }
    return (mentions_secret(text) || mentions_secret(command.program)) &&
           !contains_listed(text, "digest|hash|md5|sha1|sha256|public");
}

/// An endpoint such as /oauth/token.
Expectation answer_to_download(const shell::Command& command) {
    for (const shell::Word& word : command.arguments) {
        const std::string_view url = std::string_view(word.text).substr(0, word.text.find('?'));
        if (contains(url, "/") && !contains_listed(url, " |@") && !url.starts_with('/') && !url.starts_with('~') &&
            (is_secret_name(file_name_of(url)) || is_bare_noun(file_name_of(url)))) {
            return {.reach = is_bare_noun(file_name_of(url)) ? Reach::Brief : Reach::Lone};
        }
    }
    return {};
}

bool has_argument(const shell::Command& command, std::string_view words) {
    return std::any_of(command.arguments.begin(), command.arguments.end(),
                       [words](const shell::Word& word) { return has_word(words, word.text); });
}

bool opens_store(const shell::Command& command) {
    const bool runs_module = command.arguments.size() > 1 && command.arguments[0].text == "-m";
    const SecretStore* store =
        NameIndex<kSecretStores>::find(runs_module ? std::string_view(command.arguments[1].text) : command.program);
    const bool is_named_store = contains_listed(command.program, "vault|secret|keyring|keychain|creds|credential") &&
                                has_argument(command, "get read show reveal decrypt");
    return (store != nullptr && (store->verbs.empty() || has_argument(command, store->verbs))) || is_named_store ||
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
        if (has_word("o output f", slice(word, begin, equals)) && !contains_listed(value, "{|:.") && value != "name") {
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
    std::size_t public_prints = 0;
    for (std::size_t begin = 0; begin < source.size();) {
        const std::string_view statement = slice(source, begin, kStatementEnds.find(source, begin));
        begin += statement.size() + 1;
        if (!contains_listed(statement, "print|console.log|puts |echo |stdout.write") ||
            starts_with_listed(trim(statement), "import |from ")) {
            continue;
        }
        ++prints;
        if (Pick pick = pick_of(statement); pick.kind == Pick::Kind::Secret) {
            picked = std::move(pick);
        } else if (pick.kind == Pick::Kind::Public) {
            ++public_prints;
        }
    }
    picked.kind = prints > 0 && public_prints == prints ? Pick::Kind::Public : picked.kind;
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

bool is_interpreter(std::string_view program) {
    return program.starts_with("python") || has_word("node deno bun tsx ruby perl php rails mongosh", program);
}

std::string program_text(const shell::Command& command) {
    std::string text(command.input);
    for (const shell::Word& word : command.arguments) {
        if (contains_listed(word.text, " |(|.env.|ENV")) {
            text.append("\n").append(word.text);
        }
    }
    return text;
}

Pick pick_of(std::string_view expression) {
    const std::vector<std::string_view> parts = split(expression.substr(0, kMaxExpressionLength), ',');
    Pick pick;
    std::size_t named = 0;
    for (const std::string_view part : parts) {
        const std::string_view name = last_name_in(part);
        named += name.empty() ? 0U : 1U;
        pick.has_others = named > 1;
        // Azure gives each resource two keys.
        if (is_secret_name(name) || is_listed(name, "primaryKey|secondaryKey")) {
            pick.kind = Pick::Kind::Secret;
            pick.name = name;
        } else if (parts.size() == 1 && !name.empty() && names_no_secret(name)) {
            pick.kind = Pick::Kind::Public;
        }
    }
    return pick;
}

bool only_talks(const shell::Command& command) {
    const std::string_view program = command.program;
    return has_argument(command, "pubkey -pubout dgst md5 sha1 sha256 x509 fingerprint") ||
           has_word(kTalkers, program) || (program == "git" && !has_argument(command, "config credential secret")) ||
           has_argument(command, "user.signingkey") ||
           (has_word("npm pnpm yarn pip", program) && has_argument(command, "view show ls")) ||
           (program == "gh" && has_argument(command, "pr issue run repo search release workflow")) ||
           (has_word("docker podman", program) && has_argument(command, "run build create ps images"));
}

Expectation answer_to(const shell::Command& command) {
    const std::string_view program = command.program;
    if (only_talks(command)) {
        return {};
    }
    if (has_word("curl wget", program)) {
        return answer_to_download(command);
    }
    Pick pick;
    if (has_word("psql mysql mariadb sqlite3 duckdb clickhouse-client sqlcmd", program)) {
        pick = pick_by_query(program_text(command));
    } else if (is_interpreter(program) || has_argument(command, "console shell repl -e --eval")) {
        const std::string source = program_text(command);
        const bool prints_result = program == "mongosh" || has_argument(command, "-p --print console");
        pick = prints_result ? pick_of(source) : pick_by_printing(source);
    }
    pick = pick.kind == Pick::Kind::Unknown ? pick_by_option(command) : pick;
    if (pick.kind != Pick::Kind::Unknown) {
        return expect_pick(pick);
    }
    if (has_argument(command, "secret secrets") && has_argument(command, "ls list")) {
        return {};
    }
    const std::vector<std::string_view> words = plain_words(command);
    Expectation answer = answer_to_words(words);
    if (opens_store(command)) {
        const bool picks_id = program == "bw" && has_argument(command, "username uri");
        answer.reach = picks_id ? Reach::None : Reach::OwnLine;
    } else if (answer.reach == Reach::None && !has_verb(words, kOtherVerbs) && is_about_secret(command)) {
        answer.reach = Reach::Brief;
    }
    return answer;
}

Expectation answer_to_tool(std::string_view server_and_tool) {
    const std::vector<std::string_view> words = split(server_and_tool, ' ');
    const bool is_store =
        contains_listed(to_lower(words.front()), "vault|1password|onepassword|bitwarden|keychain|keeper");
    std::vector<std::string_view> asked(words.begin() + 1, words.end());
    // The verb may come last, as in secrets_get.
    if (!asked.empty() && ends_with_listed(asked.front(), "_get|_read|_reveal|_access|_version")) {
        asked.push_back(asked.front().substr(0, asked.front().rfind('_')));
    }
    Expectation answer = answer_to_words(asked);
    if (is_store && has_verb(words, "get|read|reveal|lookup|fetch|access")) {
        answer.reach = Reach::OwnLine;
    }
    return answer;
}

bool tool_stores_secret(std::string_view server_and_tool) {
    const std::vector<std::string_view> words = split(server_and_tool, ' ');
    return words.size() > 1 && !secret_among(words).empty() && has_verb({words[1]}, kSetters);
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
