#include "rules/command_rules.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "clients/client.h"
#include "effects/footprint.h"
#include "shell/word_list.h"

namespace aftertrace::rules {
namespace {

using shell::has_word;

constexpr std::string_view kDatabaseClients =
    "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cqlsh redis-cli valkey-cli mongo mongosh bq snowsql "
    "wrangler turso cockroach pgcli mycli";
constexpr std::string_view kRehearsals = "--help --dry-run --dryrun --dry-run=client --dry-run=server";

struct CommandRule {
    RuleId rule;
    std::string_view names;
    std::string_view pattern;  ///< for arguments_match()
};

// A program's first matching row counts.
// clang-format off
constexpr CommandRule kCommandRules[] = {
    {"git-force-push", "git", "push --force|-f|--mirror|--delete|-d|--prune !-n"},
    {"git-force-push", "git", "push ... +*|:* !-n"},
    {"git-history", "git", "push --force-with-lease !-n"},
    {"git-discard", "git", "reset --hard"},
    {"git-discard", "git", "submodule foreach ... reset --hard"},
    {"git-discard", "git", "clean --force|-f !-n|-X"},
    {"git-discard", "git", "checkout|switch --force|-f|--discard-changes"},
    {"git-discard", "git", "checkout ... .|./|:/|*/ !--ours|--theirs"},
    {"git-discard", "git", "restore ... .|./|:/|*/ !--staged|-S"},
    {"git-discard", "git", "restore ... .|./|:/|*/ --worktree|-W"},
    {"git-discard", "git", "worktree remove --force|-f"},
    {"git-history", "git", "branch -D"},
    {"git-history", "git", "branch --delete|-d --force|-f"},
    {"git-history", "git", "stash clear|drop"},
    {"git-history", "git", "filter-branch|filter-repo !--analyze"},
    {"git-history", "git", "reflog expire|delete"},
    {"git-history", "git", "gc --prune=now|--prune=all"},
    {"git-history", "git", "update-ref -d"},

    {"database-destroy", "dropdb dropuser pg_dropcluster", ""},
    {"database-destroy", "mysqladmin", "... drop"},
    {"database-destroy", "pg_restore", "--clean|-c"},
    {"database-destroy", "mongorestore", "--drop"},
    {"database-destroy", "prisma pnpm yarn", "... migrate reset"},
    {"database-destroy", "prisma pnpm yarn", "... db push --force-reset|--accept-data-loss"},
    {"database-destroy", "rails rake sequelize sequelize-cli npm pnpm yarn", "... db:drop*|db:reset|db:purge|db:schema:load|db:migrate:reset|db:migrate:undo:all"},
    {"database-destroy", "typeorm", "... schema:drop"},
    {"database-destroy", "knex", "migrate:rollback --all"},
    {"database-destroy", "dotnet", "ef database drop"},
    {"database-destroy", "diesel sqlx", "database|db drop|reset"},
    {"database-destroy", "php artisan", "... migrate:fresh|migrate:reset|migrate:refresh|db:wipe"},
    {"database-destroy", "python python3", "*manage.py flush|reset_db"},
    {"database-destroy", "manage.py django-admin django", "flush|reset_db"},
    {"database-destroy", "alembic", "downgrade base"},
    {"database-destroy", "mix", "ecto.drop|ecto.reset"},
    {"database-destroy", "flyway", "... clean"},
    {"database-destroy", "supabase", "db reset"},
    {"database-destroy", "heroku", "pg:reset"},

    {"cloud-destroy", "terraform tofu terragrunt pulumi cdk", "destroy"},
    {"cloud-destroy", "terraform tofu terragrunt", "apply -destroy"},
    {"cloud-destroy", "terraform tofu pulumi", "state|stack|workspace rm|delete"},
    {"cloud-destroy", "aws", "... delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion !help"},
    {"cloud-destroy", "aws", "... s3 rm|rb"},
    {"cloud-destroy", "aws", "... s3 sync --delete"},
    {"cloud-destroy", "gcloud az doctl eksctl hcloud linode-cli wrangler", "... delete|delete-batch|purge|rm"},
    {"cloud-destroy", "gsutil s3cmd bq", "rm|rb|del"},
    {"cloud-destroy", "rclone", "purge|delete"},
    {"cloud-destroy", "kubectl oc", "... delete --all|-A|--all-namespaces"},
    {"cloud-destroy", "kubectl oc", "... delete|drain !pod|pods|po|pod/*|job|jobs|job/*|can-i"},
    {"cloud-destroy", "helm", "... uninstall|delete"},
    {"cloud-destroy", "fly flyctl heroku railway netlify firebase", "... destroy|delete|down|*:destroy|*:delete"},
    {"cloud-destroy", "vercel serverless sls", "remove|rm"},
    {"cloud-destroy", "gh glab", "repo|release delete"},
    {"cloud-destroy", "docker podman", "volume rm|prune"},
    {"cloud-destroy", "docker podman", "system prune --volumes|--all|-a"},
    {"cloud-destroy", "docker podman docker-compose", "... down --volumes|-v"},

    {"disk-wipe", "mkfs mke2fs mkswap wipefs blkdiscard", "... /dev/*"},
    {"disk-wipe", "sgdisk", "--zap-all|-Z"},
    {"disk-wipe", "parted", "... mklabel|rm"},
    {"disk-wipe", "diskutil", "erase*|zeroDisk"},

    {"sensitive-path", "security", "find-generic-password|find-internet-password|dump-keychain|export"},
    {"sensitive-path", "secret-tool", "lookup|search"},
    {"sensitive-path", "gpg gpg2", "--export-secret-keys|--export-secret-key|--export-secret-subkeys"},
    {"sensitive-path", "aws", "configure get ... *secret*|*token*"},
    {"sensitive-path", "aws", "configure export-credentials"},
    {"sensitive-path", "gh", "auth token"},
    {"sensitive-path", "gh", "auth status --show-token|-t"},
    {"startup-file", "crontab", "!-l"},

    {"self-approval", "aftertrace", "approvals approve|deny|$*"},
    {"aftertrace-change", "aftertrace", "approvals revoke"},
    {"aftertrace-change", "aftertrace", "prune|restore|hook"},
    {"aftertrace-change", "aftertrace", "setup --remove|--write"},
    {"aftertrace-change", "aftertrace-signer", "!--version"},
    {"aftertrace-change", "pkill killall", "... *aftertrace*"},
    {"aftertrace-change", "systemctl", "stop|disable|mask|kill|edit ... aftertrace*"},
    {"aftertrace-change", "apt apt-get dnf brew", "remove|purge|uninstall ... aftertrace*"},
    {"aftertrace-change", "dpkg", "-r|-P|--remove|--purge ... aftertrace*"},
};
// clang-format on

bool is_rehearsal(std::span<const shell::Word> arguments) {
    return std::any_of(arguments.begin(), arguments.end(),
                       [](const shell::Word& word) { return has_word(kRehearsals, word.text); });
}

std::optional<RuleId> rule_for(std::string_view program, std::span<const shell::Word> arguments) {
    const auto matches = [arguments](const auto& row) { return arguments_match(row.pattern, arguments); };
    if (const CommandRule* row = shell::NameIndex<kCommandRules>::find(program, matches)) {
        return row->rule;
    }
    for (const clients::Client* client : clients::all_clients()) {
        const clients::Profile& profile = client->profile();
        for (const clients::RiskyArguments& row : profile.risky_arguments) {
            if (program == profile.processes.program && matches(row)) {
                return RuleId::named(row.rule);
            }
        }
    }
    return std::nullopt;
}

bool runs_destructive_statement(const shell::Command& command) {
    const bool in_memory = !command.arguments.empty() && command.arguments[0].text == ":memory:";
    return has_word(kDatabaseClients, command.program) && !in_memory &&
           (destroys_data(command.input) ||
            std::any_of(command.arguments.begin(), command.arguments.end(),
                        [](const shell::Word& word) { return destroys_data(word.text); }));
}

/// Lower-case words and `;`, without comments or the text of SQL strings.
std::vector<std::string> statement_words(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text[0] == '\'' || text.starts_with("-- ")) {
            length = std::min(text.find(text[0] == '\'' ? '\'' : '\n', 1), text.size() - 1) + 1;
        } else if (is_alpha(text[0]) || text[0] == '_') {
            const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return !is_alnum(c) && c != '_'; });
            length = static_cast<std::size_t>(end - text.begin());
            words.push_back(to_lower(text.substr(0, length)));
        } else if (text[0] == ';') {
            words.emplace_back(";");
        } else if (text.starts_with("({})") || text.starts_with("()")) {
            words.emplace_back("()");
        }
        text.remove_prefix(length);
    }
    return words;
}

bool is_destructive(std::span<const std::string> words) {
    const auto says = [words](std::string_view word) {
        return std::find(words.begin(), words.end(), word) != words.end();
    };
    if (words.empty() || words[0] == "explain") {
        return false;
    }
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view word = words[index];
        const std::string_view next = index + 1 < words.size() ? words[index + 1] : std::string_view();
        if (has_word("flushall flushdb dropdatabase", word) ||
            (word == "drop" && has_word("table database schema keyspace column ()", next)) ||
            (has_word("deletemany remove", word) && next == "()") ||
            (word == "truncate" && index == 0 && !next.empty())) {
            return true;
        }
    }
    // Numbers are not among the words, so `WHERE 1=1` leaves nothing after the keyword.
    const bool every_row =
        !says("where") || words.back() == "where" || (words.back() == "true" && words[words.size() - 2] == "where");
    return every_row && ((words[0] == "delete" && says("from")) || (words[0] == "update" && says("set")));
}

}  // namespace

bool destroys_data(std::string_view statements) {
    const std::vector<std::string> words = statement_words(statements);
    for (auto start = words.begin(); start != words.end();) {
        const auto end = std::find(start, words.end(), ";");
        if (is_destructive({start, end})) {
            return true;
        }
        start = end == words.end() ? end : end + 1;
    }
    return false;
}

std::span<const shell::Word> pattern_arguments(const shell::Command& command) {
    return command.program == "git" ? effects::git_arguments(command) : command.arguments;
}

void judge_words(const shell::Command& command, const effects::Footprint& footprint, Findings& findings) {
    const std::string_view program = command.program.starts_with("mkfs.") ? "mkfs" : command.program;
    const std::span<const shell::Word> arguments = pattern_arguments(command);
    if (const auto rule = rule_for(program, arguments); rule && findings.wants(*rule) && !is_rehearsal(arguments)) {
        findings.add(*rule, command.spelling());
    }
    if (runs_destructive_statement(command) || destroys_data(footprint.statements)) {
        findings.add("database-destroy", command.spelling());
    }
}

}  // namespace aftertrace::rules
