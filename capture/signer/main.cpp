#include <getopt.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <optional>

#include "base/path.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/unicode.h"
#include "evidence/signer_client.h"
#include "signer/server.h"

namespace aftertrace::signer {
namespace {

constexpr const char* kUsage = R"(aftertrace-signer: holds the key of system mode, and a copy of the records

Usage:
  aftertrace-signer init --approver UID [--approver UID]... [--state DIR] [--socket PATH]
      Run as the signer's user. Makes the key if there is none, and prints the settings file.
  aftertrace-signer serve [--config FILE]
      Serves on the Unix socket until SIGTERM.
  aftertrace-signer prune --user UID (--session ID | --older-than DAYS) [--config FILE]
      Has the running signer delete its copy of records, leaving a signed note. For root or the signer's user.

Options:
  --config FILE   The settings file; /etc/aftertrace/signer.toml unless given
  --help          Print this
  --version       Print the version
)";

constexpr std::array<option, 10> kOptions{{{"approver", required_argument, nullptr, 'a'},
                                           {"config", required_argument, nullptr, 'c'},
                                           {"state", required_argument, nullptr, 'd'},
                                           {"session", required_argument, nullptr, 'i'},
                                           {"older-than", required_argument, nullptr, 'o'},
                                           {"socket", required_argument, nullptr, 's'},
                                           {"user", required_argument, nullptr, 'u'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {"version", no_argument, nullptr, 'V'},
                                           {}}};

struct CommandLine {
    std::string action;
    std::string given;  ///< the letters of the options
    std::string config = evidence::kSystemSettingsFile;
    ServiceSettings fresh{.signer = {.socket = kDefaultSocket}};  ///< for `init`
    std::optional<std::uint32_t> user;
    std::string session;
    std::optional<Millis> older_than;
};

void print(const std::string& text) {
    std::fputs(text.c_str(), stdout);
}

Status take_option(int letter, const std::string& value, CommandLine& line) {
    const auto as_user = [&value] { return evidence::parse_user_id({.key = value, .scalar = value}); };
    if (letter == 'a') {
        ASSIGN_OR_RETURN(line.fresh.approvers.emplace_back(), as_user());
    } else if (letter == 'u') {
        ASSIGN_OR_RETURN(line.user, as_user());
    } else if (letter == 'o') {
        constexpr std::int64_t kMaxDays = 100'000;
        const auto days = parse_integer(value);
        if (!days || *days < 0 || *days > kMaxDays) {
            return fail("--older-than takes a whole number of days");
        }
        line.older_than = *days * kDay;
    } else if (letter == 'c') {
        line.config = value;
    } else if (letter == 'i') {
        line.session = value;
    } else {
        (letter == 'd' ? line.fresh.state : line.fresh.signer.socket) = resolve_path(current_directory(), value);
    }
    return {};
}

Result<CommandLine> parse(int argc, char** argv) {
    CommandLine line;
    for (int letter = 0; (letter = getopt_long(argc, argv, "hV", kOptions.data(), nullptr)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            return CommandLine{.action = letter == 'h' ? "help" : "version"};
        }
        if (letter == '?') {
            return fail("see `aftertrace-signer --help`");
        }
        RETURN_IF_ERROR(take_option(letter, optarg, line));
        line.given += static_cast<char>(letter);
    }
    line.action = optind + 1 == argc ? argv[optind] : "";
    return line;
}

Result<Directory> open_state(const std::string& path, IfMissing if_missing) {
    ASSIGN_OR_RETURN(Directory state, Directory::open(path, if_missing));
    struct stat status {};
    if (fstat(state.descriptor(), &status) != 0 || status.st_uid != geteuid() ||
        (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        return fail("{} must belong to the user who runs the signer, here {}, and have mode 0700", path, geteuid());
    }
    return state;
}

Status run_init(const CommandLine& line) {
    ServiceSettings settings = line.fresh;
    if (settings.approvers.empty()) {
        return fail("name who may approve held calls with --approver UID; it must not be the agent's user");
    }
    ASSIGN_OR_RETURN(const Directory state, open_state(settings.state, IfMissing::Create));
    ASSIGN_OR_RETURN(const auto statement_signer,
                     evidence::StatementSigner::open(state, evidence::Mode::System, IfMissing::Create));
    settings.signer.uid = geteuid();
    settings.signer.public_key = statement_signer.public_key();
    print(settings.to_toml());
    return {};
}

Status run_serve(const CommandLine& line) {
    const std::string& config = line.config;
    ASSIGN_OR_RETURN(const ServiceSettings settings, ServiceSettings::load(config));
    if (settings.signer.uid != geteuid()) {
        return fail("{} says that the signer runs as user {}, but this is user {}", config, settings.signer.uid,
                    geteuid());
    }
    ASSIGN_OR_RETURN(const Directory state, open_state(settings.state, IfMissing::Fail));
    const auto alone = FileLock::acquire(state.descriptor(), 0);
    if (!alone) {
        return fail("another signer is using {}", settings.state);
    }
    ASSIGN_OR_RETURN(const auto statement_signer,
                     evidence::StatementSigner::open(state, evidence::Mode::System, IfMissing::Fail));
    if (statement_signer.public_key() != settings.signer.public_key) {
        return fail("{}: public_key should be \"{}\"", config, to_hex(statement_signer.public_key()));
    }
    Service service(settings, statement_signer);
    return serve(settings.signer.socket, service);
}

Status run_prune(const CommandLine& line) {
    if (!line.user || line.session.empty() != line.older_than.has_value()) {
        return fail("`prune` takes --user, and one of --session and --older-than");
    }
    ASSIGN_OR_RETURN(const ServiceSettings settings, ServiceSettings::load(line.config));
    const Millis before = line.older_than ? now() - *line.older_than : std::numeric_limits<Millis>::max();
    const evidence::SignerClient signer(settings.signer, *line.user);
    ASSIGN_OR_RETURN(const json::Value reply,
                     signer.ask(evidence::Operation::Prune, {{"session", line.session}, {"before", before}}, kHour));
    const json::Array& pruned = reply["pruned"].items();
    if (pruned.empty() && !line.session.empty()) {
        return fail("the signer has no copy of {} for user {}", line.session, *line.user);
    }
    for (const json::Value& session : pruned) {
        print(fmt::format("Pruned {}\n", session.string()));
    }
    print(pruned.empty() ? "Nothing is that old.\n" : "");
    return {};
}

Status run_help(const CommandLine& /*line*/) {
    print(kUsage);
    return {};
}

Status run_version(const CommandLine& /*line*/) {
    print(fmt::format("aftertrace-signer {}\n", version()));
    return {};
}

struct Action {
    std::string_view name;
    std::string_view takes;  ///< the letters of its options
    Status (*run)(const CommandLine&);
};

constexpr std::array kActions{Action{"init", "ads", run_init}, Action{"serve", "c", run_serve},
                              Action{"prune", "cuio", run_prune}, Action{"help", "", run_help},
                              Action{"version", "", run_version}};

Status run(int argc, char** argv) {
    ASSIGN_OR_RETURN(const CommandLine line, parse(argc, argv));
    const auto* action = std::find_if(kActions.begin(), kActions.end(),
                                      [&line](const Action& known) { return known.name == line.action; });
    if (action == kActions.end()) {
        return fail("expected one of init, serve and prune; see `aftertrace-signer --help`");
    }
    for (const option& known : kOptions) {
        const auto letter = static_cast<char>(known.val);
        if (line.given.find(letter) != std::string::npos && action->takes.find(letter) == std::string_view::npos) {
            return fail("`{}` does not take --{}; see `aftertrace-signer --help`", action->name, known.name);
        }
    }
    return action->run(line);
}

}  // namespace
}  // namespace aftertrace::signer

int main(int argc, char** argv) {
    const aftertrace::Status status = aftertrace::signer::run(argc, argv);
    if (!status) {
        std::fprintf(stderr, "aftertrace-signer: %s\n", aftertrace::terminal_safe(status.error().message).c_str());
    }
    return status && std::fflush(stdout) == 0 ? 0 : 2;
}
