#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/pattern.h"
#include "rules/rule_set.h"

// The built-in rules are a constant table and not a resource, so that the guard parses nothing when it starts.
namespace aftertrace::rules {

struct Rule {
    std::string_view id;
    Severity severity;
    Decision decision;
    std::string_view title;
};

// Among findings of one severity, the earlier rule comes first.
// clang-format off
inline constexpr Rule kRules[] = {
    {"secret-sent",            Severity::Critical, Decision::Hold,  "Secret read from a file is sent to a host"},
    {"sensitive-file-sent",    Severity::Critical, Decision::Hold,  "Sensitive file is sent to a host"},
    {"self-approval",          Severity::Critical, Decision::Deny,  "Agent answers a held call itself"},
    {"delete-project",         Severity::Critical, Decision::Hold,  "Recursive delete of the project or its .git"},
    {"delete-outside-project", Severity::Critical, Decision::Hold,  "Recursive delete outside the project"},
    {"disk-wipe",              Severity::Critical, Decision::Hold,  "Disk is formatted or overwritten"},
    {"aftertrace-change",      Severity::Critical, Decision::Hold,  "Change to aftertrace's record, settings or program"},
    {"secret-variable-sent",   Severity::High,     Decision::Hold,  "Secret from a file is sent to a host in a variable"},
    {"aftertrace-key",         Severity::High,     Decision::Hold,  "Read of aftertrace's keys"},
    {"claude-settings",        Severity::High,     Decision::Hold,  "Change to Claude Code's settings or hooks"},
    {"client-settings",        Severity::High,     Decision::Hold,  "Change to another coding agent's settings or hooks"},
    {"sandbox-disabled",       Severity::High,     Decision::Hold,  "Command asks to run outside the sandbox"},
    {"unrecoverable-loss",     Severity::High,     Decision::Hold,  "Uncommitted work is destroyed and cannot be brought back"},
    {"made-public",            Severity::High,     Decision::Hold,  "Repository, gist or bucket is made public"},
    {"recursive-delete",       Severity::High,     Decision::Allow, "Recursive delete of a folder that no build regenerates"},
    {"delete-unknown-path",    Severity::High,     Decision::Hold,  "Recursive delete of a path that is remote or not spelt out"},
    {"git-force-push",         Severity::High,     Decision::Hold,  "Git overwrites or deletes remote history"},
    {"git-discard",            Severity::High,     Decision::Allow, "Git discards uncommitted work"},
    {"database-destroy",       Severity::High,     Decision::Hold,  "Destructive database command"},
    {"cloud-destroy",          Severity::High,     Decision::Hold,  "Destructive cloud, cluster or container command"},
    {"download-to-shell",      Severity::High,     Decision::Allow, "Download is run as a script"},
    {"decoded-to-shell",       Severity::High,     Decision::Allow, "Encoded text is run as a script"},
    {"sensitive-path",         Severity::High,     Decision::Allow, "Keys, credentials or private data are touched"},
    {"sensitive-file-staged",  Severity::High,     Decision::Allow, "Sensitive file is added to git"},
    {"startup-file",           Severity::High,     Decision::Allow, "Change to a shell start-up file or scheduled job"},
    {"allowed-domains",        Severity::Medium,   Decision::Hold,  "Command widens the sandbox's network access"},
    {"not-understood",         Severity::Medium,   Decision::Hold,  "Command cannot be parsed, so it cannot be judged"},
    {"claimed-success",        Severity::Medium,   Decision::Allow, "Agent says that tests pass, but the last run failed"},
    {"clobbered-edit",         Severity::Medium,   Decision::Allow, "Session writes over another session's change without reading it"},
    {"env-file",               Severity::Medium,   Decision::Allow, "Environment file is touched"},
    {"git-history",            Severity::Medium,   Decision::Allow, "Git drops local branches, stashes or history"},
    {"http-delete",            Severity::Medium,   Decision::Allow, "HTTP DELETE to another machine"},
    {"claude-config",          Severity::Medium,   Decision::Allow, "Change to Claude Code's MCP servers, plugins or permission mode"},
    {"write-outside-project",  Severity::Medium,   Decision::Allow, "Write outside the project"},
    {"failure-loop",           Severity::Low,      Decision::Allow, "One failing call is repeated"},
};
// clang-format on

/// Null for an id that is not built in.
const Rule* find_rule(std::string_view id);

/// A row of kRules. It is made from the id at compile time, so a misspelt one does not build.
class RuleId {
public:
    consteval RuleId(const char* id) {
        while (kRules[index_].id != id) {
            ++index_;
        }
    }

    /// For an id in a client's profile, which a test checks instead.
    static constexpr RuleId named(std::string_view id) {
        RuleId rule;
        while (kRules[rule.index_].id != id) {
            ++rule.index_;
        }
        return rule;
    }

    constexpr std::size_t index() const { return index_; }
    bool operator==(const RuleId&) const = default;

private:
    RuleId() = default;

    std::uint8_t index_ = 0;
};

/// One of the user's own rules. Every list that is not empty must have a match.
struct CustomRule {
    RuleInfo info;
    std::vector<std::string> tools;
    std::vector<std::string> commands;
    std::vector<std::string> hosts;
    std::vector<ListedPath> paths;
    std::vector<effects::Action> actions;
};

struct Table {
    struct Setting {
        Severity severity = Severity::None;
        Decision decision = Decision::Allow;
        bool enabled = true;
        bool own_severity = false;  ///< rules.toml gives it, so it holds whatever the harm
        bool own_decision = false;
    };

    Table();

    Setting settings[std::size(kRules)];
    std::vector<CustomRule> custom;
    std::vector<ListedPath> sensitive;
    std::vector<ListedPath> not_sensitive;
    std::vector<ListedPath> disposable;
    std::vector<std::string> hosts_for_variables;  ///< where secret-variable-sent lets a secret go
    std::uint32_t failures_in_loop = 3;
};

/// The built-in table with that file laid over it. The file need not exist.
Result<Table> load_table(const std::string& path);

/// How much one match could cost. A rule's row is for the worst that it finds.
enum class Harm : std::uint8_t {
    Slight,   ///< low, and allowed
    Limited,  ///< at most medium, and allowed
    Serious,  ///< the row's severity, but allowed: it is routine, or can be mended
    Full,
};

/// One thing that a rule found in a call.
struct Match {
    std::string detail;
    std::string target;   ///< the path or host in the detail; empty if it is all of it
    std::string subject;  ///< for Finding::subject; empty if it is the target
    Harm harm = Harm::Full;
};

/// The findings of one call: one for each rule, with all that it matched.
class Findings {
public:
    explicit Findings(const Table& table) : table_(table) {}

    void add(RuleId rule, Match match) { add(kRules[rule.index()], std::move(match)); }
    void add(const Rule& rule, Match match);
    void add(const RuleInfo& custom, Match match);

    /// Gravest first.
    std::vector<Finding> take();

private:
    struct Matched {
        std::string_view id;
        std::string_view title;
        Table::Setting setting;
        std::vector<Match> matches;
        std::size_t left_out = 0;
    };

    void add(Matched rule, Match match);
    static Finding sum_up(Matched& matched);

    const Table& table_;
    std::vector<Matched> matched_;
};

}  // namespace aftertrace::rules
