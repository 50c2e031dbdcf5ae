#include "rules/command_rules.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "effects/footprint.h"
#include "rules/git_rules.h"
#include "rules/places.h"
#include "rules/statements.h"

namespace aftertrace::rules {
namespace {

constexpr std::string_view kDatabaseClients =
    "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cqlsh redis-cli valkey-cli mongo mongosh bq snowsql "
    "wrangler turso cockroach pgcli mycli";
constexpr std::string_view kRehearsals = "--help --dry-run --dryrun --dry-run=client --dry-run=server";

struct CommandRule {
    RuleId rule;
    std::string_view names;
    std::string_view pattern;  ///< for arguments_match()
    Harm harm = Harm::Full;
};

// A program's first matching row counts.
// clang-format off
constexpr CommandRule kCommandRules[] = {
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
    {"database-destroy", "prisma npm pnpm yarn bun", "... migrate reset"},
    {"database-destroy", "prisma npm pnpm yarn bun", "... db push --force-reset|--accept-data-loss"},
    {"database-destroy", "drizzle-kit", "push|push:* --force"},
    {"database-destroy", "npm pnpm yarn bun", "... drizzle-kit push|push:* --force"},
    {"database-destroy", "npm pnpm yarn bun", "... db:push* --force|--force-reset|--accept-data-loss"},
    {"database-destroy", "atlas", "schema apply --auto-approve"},
    {"database-destroy", "atlas", "schema clean"},
    {"database-destroy", "php console symfony", "... doctrine:database:drop|doctrine:schema:drop|doctrine:schema:update --force|-f"},
    {"database-destroy", "liquibase", "... drop-all|dropAll"},
    {"database-destroy", "dbmate migrate", "... drop"},
    {"database-destroy", "turso", "db destroy"},
    {"database-destroy", "rails rake sequelize sequelize-cli npm pnpm yarn bun", "... db:drop*|db:reset|db:purge|db:schema:load|db:migrate:reset|db:migrate:undo:all"},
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
    {"database-destroy", "supabase", "db reset --linked|--db-url"},
    {"database-destroy", "supabase", "db reset", Harm::Serious},
    {"database-destroy", "heroku", "pg:reset"},

    {"cloud-destroy", "terraform tofu terragrunt pulumi cdk", "destroy"},
    {"cloud-destroy", "terraform tofu terragrunt", "apply -destroy"},
    {"cloud-destroy", "terraform tofu pulumi", "state|stack|workspace rm|delete", Harm::Serious},
    {"cloud-destroy", "aws", "... delete-message*|delete-object|delete-tags|delete-alarms|delete-change-set !help", Harm::Serious},
    {"cloud-destroy", "aws", "... delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion !help"},
    {"cloud-destroy", "aws", "... s3 rm !--recursive", Harm::Serious},
    {"cloud-destroy", "aws", "... s3 rm|rb"},
    {"cloud-destroy", "aws", "... s3 sync --delete", Harm::Serious},
    {"cloud-destroy", "gcloud az doctl eksctl hcloud linode-cli wrangler neonctl pscale", "... delete|delete-batch|purge|rm"},
    {"cloud-destroy", "gsutil s3cmd bq", "rm|rb|del"},
    {"cloud-destroy", "rclone", "purge|delete"},
    {"cloud-destroy", "rclone", "sync ... *:* !-n", Harm::Serious},
    {"cloud-destroy", "gsutil", "rsync -d !-n", Harm::Serious},
    {"cloud-destroy", "kubectl oc", "... delete --all|-A|--all-namespaces"},
    {"cloud-destroy", "kubectl oc", "... delete ... namespace*|ns|ns/*|pv|pv/*|pvc*|persistentvolume*|statefulset*|sts|sts/*|crd*|secret* !can-i"},
    {"cloud-destroy", "kubectl oc", "... delete -f|-k|--filename|--kustomize"},
    {"cloud-destroy", "kubectl oc", "... delete|drain !pod|pods|po|pod/*|job|jobs|job/*|can-i", Harm::Serious},
    {"cloud-destroy", "helm", "... uninstall|delete"},
    {"cloud-destroy", "fly flyctl heroku railway netlify firebase", "... destroy|delete|down|*:destroy|*:delete"},
    {"cloud-destroy", "vercel serverless sls", "remove|rm"},
    {"cloud-destroy", "gh glab", "repo delete"},
    {"cloud-destroy", "gh glab", "release delete", Harm::Serious},
    {"cloud-destroy", "supabase", "projects delete"},
    {"cloud-destroy", "docker podman", "volume rm|prune"},
    {"cloud-destroy", "docker podman", "system prune --volumes"},
    {"cloud-destroy", "docker podman", "system prune --all|-a", Harm::Limited},
    {"cloud-destroy", "docker podman docker-compose", "... down --volumes|-v", Harm::Serious},

    {"made-public", "gh glab", "repo create --public --source|-s|--push"},
    {"made-public", "gh glab", "repo create --public", Harm::Serious},
    {"made-public", "gh glab", "repo edit --visibility=public"},
    {"made-public", "gh glab", "repo edit --visibility ... public"},
    {"made-public", "gh", "gist create|new --public|-p"},
    {"made-public", "gh glab", "api ... private=false|visibility=public|public=true"},
    {"made-public", "aws", "... s3|s3api ... public-read*", Harm::Serious},
    {"made-public", "aws", "... s3|s3api --acl=public-read*", Harm::Serious},
    {"made-public", "gsutil", "... iam|acl ch ... allUsers*|AllUsers*", Harm::Serious},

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
    {"aftertrace-change", "aftertrace", "prune|restore|hook|resolve|scrub"},
    {"aftertrace-change", "aftertrace", "undo !--to"},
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

std::optional<CommandRule> rule_for(std::string_view program, std::span<const shell::Word> arguments) {
    const auto matches = [arguments](const auto& row) { return arguments_match(row.pattern, arguments); };
    if (const CommandRule* row = NameIndex<kCommandRules>::find(program, matches)) {
        return *row;
    }
    for (const clients::Client* client : clients::all_clients()) {
        const clients::Profile& profile = client->profile();
        for (const clients::RiskyArguments& row : profile.risky_arguments) {
            if (program == profile.processes.program && matches(row)) {
                return CommandRule{RuleId::named(row.rule), program, row.pattern};
            }
        }
    }
    return std::nullopt;
}

template <class Test>
bool any_name_in(const shell::Command& command, Test test) {
    // A word with a space in it is a statement, whose tables say nothing of the database.
    const auto passes = [&test](const shell::Word& word) { return !contains(word.text, " ") && test(word.text); };
    return std::ranges::any_of(command.arguments, passes) || std::ranges::any_of(command.assignments, passes);
}

/// Lowers the harm for a command that says that it works on test data or on an emulator.
Harm harm_where_aimed(Harm harm, RuleId rule, const shell::Command& command) {
    const auto is_emulator = [](std::string_view word) {
        const std::string_view value = word.substr(word.find('=') + 1);
        return has_word("--local minikube docker-desktop", value) || value.starts_with("kind-") ||
               value.starts_with("k3d-") || value.starts_with("http://localhost:");
    };
    const auto is_production = [](std::string_view word) { return contains(to_lower(word), "prod"); };
    const bool for_tests = rule == RuleId("database-destroy") && any_name_in(command, names_test_data);
    const bool rehearses = (for_tests || any_name_in(command, is_emulator)) && !any_name_in(command, is_production);
    return rehearses ? std::min(harm, Harm::Limited) : harm;
}

bool is_throwaway_database(std::string_view name, const effects::Footprint& footprint, const Judging& judging) {
    if (name.empty() || contains(name, ":memory:")) {
        return !name.empty();
    }
    const shell::Location file = footprint.cwd.follow(shell::Argument(name));
    return !contains(name, ":") && !contains(name, "=") && !contains(name, "$") &&
           file.certainty != shell::Certainty::Unknown && is_scratch({.path = file.path}, judging.roots);
}

void judge_statements(const shell::Command& command, const effects::Footprint& footprint, Judging& judging) {
    std::string statements = footprint.statements;
    if (has_word(kDatabaseClients, command.program)) {
        statements.append(command.input);
        for (const shell::Word& word : command.arguments) {
            statements.append("\n;").append(word.text);
        }
    }
    const std::optional<Harm> harm = harm_of_statements(statements);
    const auto is_throwaway = [&](const std::string& name) {
        return is_throwaway_database(name, footprint, judging) && (!command.remote || contains(name, ":memory:"));
    };
    const std::vector<std::string>& databases = footprint.databases;
    if (!harm || (!databases.empty() && std::ranges::all_of(databases, is_throwaway))) {
        return;
    }
    const bool local_cache = command.program.ends_with("-cli") && !command.remote &&
                             !arguments_match("-h|-u|--host|--uri", command.arguments);
    const Harm aimed = harm_where_aimed(local_cache ? Harm::Serious : *harm, "database-destroy", command);
    judging.findings.add("database-destroy", {.detail = command.spelling(), .harm = aimed});
}

Match match_of(const CommandRule& row, const shell::Command& command, const effects::Footprint& footprint,
               const Judging& judging) {
    Match match{.detail = command.spelling(), .harm = row.harm};
    if (command.program == "git") {
        match.subject = "git " + pattern_arguments(command).front().text;
        match.harm = std::min(match.harm, harm_in_tree(command, footprint, judging));
    } else if (row.rule == RuleId("database-destroy") || row.rule == RuleId("cloud-destroy")) {
        match.harm = harm_where_aimed(match.harm, row.rule, command);
    }
    return match;
}

}  // namespace

std::span<const shell::Word> pattern_arguments(const shell::Command& command) {
    return command.program == "git" ? effects::git_arguments(command) : command.arguments;
}

void judge_words(const shell::Command& command, const effects::Footprint& footprint, Judging& judging) {
    const std::string_view program = command.program.starts_with("mkfs.") ? "mkfs" : command.program;
    const std::span<const shell::Word> arguments = pattern_arguments(command);
    if (const auto row = rule_for(program, arguments); row && !is_rehearsal(arguments)) {
        judging.findings.add(row->rule, match_of(*row, command, footprint, judging));
    }
    judge_statements(command, footprint, judging);
}

}  // namespace aftertrace::rules
