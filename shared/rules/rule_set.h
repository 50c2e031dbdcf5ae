#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "effects/effects.h"
#include "rules/session_memory.h"

namespace aftertrace::rules {

enum class Severity : std::uint8_t { None, Low, Medium, High, Critical };
constexpr auto enum_names(Severity) {
    return names("none", "low", "medium", "high", "critical");
}

/// What the guard does with a call.
enum class Decision : std::uint8_t { Allow, Hold, Deny };
constexpr auto enum_names(Decision) {
    return names("allow", "hold", "deny");
}

struct Finding {
    std::string rule;
    std::string title;   ///< what the rule looks for, in a few words
    std::string detail;  ///< what matched: a path, a host, a command. It quotes the call, so redact it before storing.
    Severity severity = Severity::None;
    Decision decision = Decision::Allow;
    std::string subject;               ///< equal for repeats of one thing, such as writes into one folder
    std::vector<std::string> targets;  ///< each path, host or command that the detail names, gravest first
    std::vector<std::string> secrets;  ///< for secret-sent: the name of each, or its fingerprint if it has none
};

/// A rule as it stands after the user's overrides.
struct RuleInfo {
    std::string id;
    std::string title;
    Severity severity = Severity::None;
    Decision decision = Decision::Allow;
    bool enabled = true;
    bool built_in = true;
};

/// Either is empty when it is not known.
struct Branches {
    std::string current;
    std::string default_branch;
};

/// What the rules cannot see in the call itself.
struct CallHistory {
    std::vector<std::string> file_secrets;  ///< fingerprints of secrets in the input that were read from a file
    const SessionMemory* memory = nullptr;
    std::function<Branches(const std::string& folder)> branches_at;
    std::function<bool(const std::string& path)> exists;  ///< only for a call that is about to run
};

/// What an earlier `git add` took, and a call now sends.
struct PushedPath {
    std::string path;
    bool forced = false;  ///< with what git is told to ignore
    std::vector<std::string> hosts;
};

struct Judgement {
    effects::Effects effects;
    std::vector<Finding> findings;  ///< gravest first, one for each rule at most
    std::vector<Change> changes;    ///< for the session's memory
    std::vector<PushedPath> pushed;
};

enum class Harm : std::uint8_t;
class RuleId;
struct Table;

/// The built-in rules with the user's rules.toml laid over them. Cheap to copy, and safe to share between threads.
class RuleSet {
public:
    static RuleSet built_in();
    static Result<RuleSet> load(const std::string& config_folder);

    Judgement judge(const effects::ToolCall& call, const CallHistory& history) const;

    /// For a call that has just failed, with the same input, this many times in a row. A streak gets one finding.
    std::vector<Finding> judge_repeated_failure(std::uint32_t failures, std::string_view summary) const;

    /// For a rule whose cause is found elsewhere. Nothing if rules.toml turns it off. RuleId is in catalog.h.
    std::optional<Finding> raise(RuleId rule, std::string_view detail, std::string_view subject = "") const;

    /// For a finding whose harm is known only after its call.
    Severity severity_of(RuleId rule, Harm harm) const;
    /// For a touch that was observed or reported, where judge() saw only the command's text.
    std::vector<Finding> judge_touch(const effects::FileEffect& touch, const effects::Roots& roots,
                                     const CallHistory& history = {}) const;

    /// What a sensitive path holds, such as "SSH key"; empty for an ordinary one.
    std::string_view sensitive_kind(std::string_view path, const effects::Roots& roots) const;

    /// Every rule, the built-in ones first.
    std::vector<RuleInfo> list() const;

private:
    explicit RuleSet(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

    std::shared_ptr<const Table> table_;
};

}  // namespace aftertrace::rules
