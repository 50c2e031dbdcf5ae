#include "shell/wrappers.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::string_view kShells = "sh bash zsh dash ksh ash fish";
/// Modules that `python -m` runs as it would the program of that name.
constexpr std::string_view kPythonTools = "black isort ruff autopep8 yapf alembic django twine";

/// Programs that the rules care about, and whose names are seldom anything else.
constexpr std::string_view kWellKnown =
    "rm rimraf find rsync scp ssh dd shred wipefs git gh curl wget nc sudo env sh bash zsh python python3 node php npx "
    "npm pnpm yarn bundle cat psql dropdb pg_restore mysql mysqladmin sqlite3 redis-cli mongosh mongo prisma "
    "drizzle-kit "
    "rails rake alembic supabase terraform tofu terragrunt pulumi cdk aws gcloud gsutil az kubectl helm docker fly "
    "flyctl heroku wrangler rclone crontab aftertrace";
/// Their `rm` is their own, or what they run is in a container that is thrown away.
constexpr std::string_view kNeverLaunch =
    "npm pnpm yarn bun docker podman docker-compose aws gsutil gcloud az s3cmd mc rclone gh glab svn hg jj dvc ipfs "
    "gio tldr whatis apropos";
/// These take a whole command as one argument, with no option before it.
constexpr std::string_view kTakeCommandText = "tmux screen concurrently hyperfine sops entr";
/// After these, a program's name is the name of a package or a topic.
constexpr std::string_view kNamingVerbs = "install uninstall reinstall add remove upgrade update search info help";

enum Trait : std::uint8_t { kPlain = 0, kScript = 1, kRemote = 2, kTakesInput = 4, kAfterDashes = 8 };

struct Wrapper {
    std::string_view names;
    std::string_view valued;       ///< its options that take a value
    std::string_view subcommands;  ///< one of which must come first, if there are any
    std::uint8_t operands = 0;     ///< of its own, before the command
    int traits = kPlain;
    std::string_view folder;  ///< its options that change directory
};

constexpr std::string_view kContainerOptions = "e env u user w workdir env-file f file p project-name";

constexpr Wrapper kWrappers[] = {
    {"sudo doas pkexec", "u g h p C D R T U r t user group host prompt chdir", "", 0, kPlain, "D chdir"},
    {"env", "u C unset chdir", "", 0, kPlain, "C chdir"},
    {"command builtin nohup setsid busybox unbuffer caffeinate chronic noglob fakeroot proxychains torsocks"},
    {"exec", "a"},
    {"time", "f o format output"},
    {"nice ionice", "n c p adjustment class classdata"},
    {"stdbuf", "i o e"},
    {"timeout gtimeout", "s k signal kill-after", "", 1},
    {"taskset chrt", "", "", 1},
    {"flock", "w E timeout", "", 1},
    {"strace ltrace", "e o p s u E P"},
    {"xvfb-run", "s n server-args"},
    {"npx bunx uvx pnpx", "p package from with python"},
    {"uv poetry pipenv pdm hatch pipx conda", "n name with python project extra group env-file", "run"},
    {"bundle npm pnpm yarn", "", "exec dlx"},
    {"cross-env"},
    {"rtk", "", "proxy err summary"},
    {"direnv", "", "exec", 1},
    {"devbox pixi rye", "e environment", "run"},
    {"asdf pyenv rbenv nodenv", "", "exec"},
    {"dotenv", "", "", 0, kAfterDashes},
    {"doppler op infisical mise dotenvx aws-vault", "", "run exec x", 0, kAfterDashes},
    {"aftertrace", "o output policy", "run"},
    {"xargs", "a d E I L n P s arg-file delimiter max-args max-procs", "", 0, kTakesInput},
    {"parallel", "j jobs", "", 0, kTakesInput},
    {"eval", "", "", 0, kScript},
    {"watch", "n interval", "", 0, kScript},
    {"sshpass", "p f d"},
    {"ssh", "b c D E e F I i J L l m O o p Q R S W w", "", 1, kScript | kRemote},
    {"docker podman docker-compose", kContainerOptions, "exec", 1, kRemote},
    {"kubectl oc", "n namespace context", "exec", 0, kRemote | kAfterDashes},
};

std::span<const Word> drop(std::span<const Word> words, std::size_t count) {
    return words.subspan(std::min(count, words.size()));
}

std::optional<Wrapped> unwrap_shell(std::span<const Word> arguments) {
    const Options options(arguments, "o O rcfile init-file", Options::Order::OptionsFirst);
    Wrapped wrapped;
    if (options.has("n version")) {
        return std::nullopt;
    }
    if (options.has("c") && !options.rest().empty()) {
        wrapped.words = options.rest().first(1);
        wrapped.parameters = drop(options.rest(), 2);
        wrapped.is_script = true;
        return wrapped;
    }
    wrapped.reads_script = options.has("s") || options.rest().empty() || options.rest()[0].text == "-";
    return wrapped.reads_script ? std::optional(wrapped) : std::nullopt;
}

/// For programs that take shell text as the word after an option, as `su -c` does.
std::optional<Wrapped> script_after(std::span<const Word> arguments, std::string_view options) {
    const auto option = std::find_if(arguments.begin(), arguments.end(),
                                     [options](const Word& word) { return has_word(options, word.text); });
    if (arguments.end() - option < 2) {
        return std::nullopt;
    }
    Wrapped wrapped;
    wrapped.words = {option + 1, 1};
    wrapped.is_script = true;
    return wrapped;
}

/// False when the wrapper's subcommand is not there.
bool skip_subcommand(const Wrapper& wrapper, std::span<const Word>& words) {
    words = Options(words, wrapper.valued, Options::Order::OptionsFirst).rest();
    const bool composes = !words.empty() && words[0].text == "compose";
    if (composes) {
        words = Options(drop(words, 1), wrapper.valued, Options::Order::OptionsFirst).rest();
    }
    // Unlike `docker run`, a composed service has the project's volumes and database.
    const bool found = !words.empty() && has_word(composes ? "exec run" : wrapper.subcommands, words[0].text);
    words = drop(words, 1);
    return found;
}

std::optional<Wrapped> unwrap_by_table(const Wrapper& wrapper, std::string_view program, std::span<const Word> words) {
    if (!wrapper.subcommands.empty() && !skip_subcommand(wrapper, words)) {
        return std::nullopt;
    }
    const Options options(words, wrapper.valued, Options::Order::OptionsFirst);
    if (program == "command" && options.has("v V")) {
        return std::nullopt;
    }
    Wrapped wrapped;
    wrapped.words = drop(options.rest(), wrapper.operands);
    if ((wrapper.traits & kAfterDashes) != 0) {
        const auto dashes =
            std::find_if(words.begin(), words.end(), [](const Word& word) { return word.text == "--"; });
        wrapped.words = drop({dashes, words.end()}, 1);
    }
    // `env $(cat settings) command`, and `env - command`.
    while (program == "env" && wrapped.words.size() > 1 && is_one_of(wrapped.words[0].text, {kUnknownOutput, "-"})) {
        wrapped.words = drop(wrapped.words, 1);
    }
    for (const Argument& folder : options.values(wrapper.folder)) {
        wrapped.folder = folder;
    }
    wrapped.is_script = (wrapper.traits & kScript) != 0;
    wrapped.remote = (wrapper.traits & kRemote) != 0;
    wrapped.takes_input = (wrapper.traits & kTakesInput) != 0;
    if (wrapped.takes_input) {
        const std::vector<Argument> named = options.values("I");
        wrapped.placeholder = named.empty() ? "{}" : named.back().text;
    }
    wrapped.reads_script = program == "ssh" && wrapped.words.empty();
    return wrapped.words.empty() && !wrapped.reads_script ? std::nullopt : std::optional(wrapped);
}

}  // namespace

std::optional<Wrapped> guess_launched(std::string_view program, std::span<const Word> arguments) {
    if (has_word(kNeverLaunch, program)) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < arguments.size() && !has_word(kNamingVerbs, arguments[index].text); ++index) {
        std::string_view rest = arguments[index].text;
        const std::string_view first = take_word(rest);
        const bool in_system_folder = first.starts_with('/') && parent_of(first).ends_with("bin");
        const std::string_view name = in_system_folder ? file_name_of(first) : first;
        // A sentence can begin with a program's name, so text counts only where a command is asked for.
        const bool asked_for =
            index > 0 && has_word("-c -C -x --run --command --cmd --exec -- run exec", arguments[index - 1].text);
        if (!rest.empty() && (asked_for || has_word(kTakeCommandText, program))) {
            return Wrapped{.words = arguments.subspan(index, 1), .is_script = true};
        }
        if (rest.empty() && index + 1 < arguments.size() && has_word(kWellKnown, name)) {
            return Wrapped{.words = arguments.subspan(index)};
        }
    }
    return std::nullopt;
}

std::vector<Word> git_subcommand_first(std::string_view program, std::span<const Word> arguments) {
    constexpr std::string_view kPrefix = "git-";
    // With a dot, it is somebody's script.
    if (!program.starts_with(kPrefix) || contains(program, ".")) {
        return {};
    }
    std::vector<Word> words{Word{std::string(program.substr(kPrefix.size()))}};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

bool is_shell(std::string_view program) {
    return has_word(kShells, program);
}

std::optional<Wrapped> unwrap(std::string_view program, std::span<const Word> arguments) {
    if (is_shell(program)) {
        return unwrap_shell(arguments);
    }
    if (program == "trap" && arguments.size() > 1) {
        return Wrapped{arguments.first(1), {}, {}, true};
    }
    if (is_one_of(program, {"su", "runuser", "script"}) ||
        (program == "flock" && arguments.size() > 1 && arguments[arguments.size() - 2].text == "-c")) {
        return script_after(arguments, "-c -lc -qc --command");
    }
    const auto is_ssh = [](const Word& word) { return word.text == "ssh"; };
    if (has_word("fly flyctl gcloud", program) && std::ranges::any_of(arguments, is_ssh)) {
        std::optional<Wrapped> wrapped = script_after(arguments, "-C --command");
        if (wrapped) {
            wrapped->remote = true;
        }
        return wrapped;
    }
    if (program == "env" && !arguments.empty() && arguments[0].text == "-S") {
        return Wrapped{drop(arguments, 1), {}, {}, true};
    }
    if (program.starts_with("python") && arguments.size() > 1 && arguments[0].text == "-m" &&
        has_word(kPythonTools, arguments[1].text)) {
        return Wrapped{drop(arguments, 1)};
    }
    const Wrapper* wrapper = NameIndex<kWrappers>::find(program);
    return wrapper == nullptr ? std::nullopt : unwrap_by_table(*wrapper, program, arguments);
}

}  // namespace aftertrace::shell
