#include "rules/rule_set.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "rules/command_rules.h"
#include "rules/path_rules.h"
#include "rules/sensitive.h"
#include "shell/word_list.h"
#include "shell/wrappers.h"

namespace aftertrace::rules {
namespace {

using shell::has_word;

template <class Items, class Test>
bool any(const Items& items, Test test) {
    return std::any_of(items.begin(), items.end(), test);
}

bool is_loopback(std::string_view host) {
    return host == "localhost" || host.ends_with(".localhost") || host.starts_with("127.") || host == "::1" ||
           host == "0.0.0.0";
}

std::string describe_hosts(const std::vector<std::string>& hosts) {
    return replace_all(join(hosts, ", "), kUnknownHost, "a host that the call does not name");
}

bool sends_delete(const shell::Command& command) {
    return has_word("curl http https xh gh", command.program) && any(command.arguments, [](const shell::Word& word) {
               return has_word("DELETE -XDELETE --request=DELETE --method=DELETE", word.text);
           });
}

bool decodes(const shell::Command& command) {
    return has_word("base64 base32 xxd", command.program) && arguments_match("-d|-D|-r|--decode", command.arguments);
}

bool command_matches(std::string_view pattern, const shell::Command& command) {
    std::string_view programs = shell::take_word(pattern);
    while (!programs.empty()) {
        if (wildcard_matches(shell::take_word(programs, '|'), command.program)) {
            return arguments_match(pattern, pattern_arguments(command));
        }
    }
    return false;
}

const Touch* touch_for(const CustomRule& rule, std::span<const Touch> touches, const Places& places) {
    const auto found = std::find_if(touches.begin(), touches.end(), [&](const Touch& touch) {
        return (rule.actions.empty() ||
                any(rule.actions, [&](Action action) { return action == touch.effect.action; })) &&
               any(rule.paths, [&](const PathPattern& path) { return path.is_reached_by(touch.effect, places); });
    });
    return found == touches.end() ? nullptr : &*found;
}

/// Commands of one sort, and what to say of each, for finding those whose output reaches a later command.
class Sources {
public:
    void add(std::size_t position, std::string detail) { entries_.push_back({position, std::move(detail)}); }

    const std::string* in(shell::Range range) const {
        const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                                [range](const Entry& entry) { return entry.position < range.begin; });
        return found != entries_.end() && found->position < range.end ? &found->detail : nullptr;
    }

    const std::string* feeding(const shell::Command& command) const {
        const std::string* piped = in(command.piped);
        return piped != nullptr ? piped : in(command.substituted);
    }

private:
    struct Entry {
        std::size_t position;
        std::string detail;
    };
    std::vector<Entry> entries_;
};

class CallJudge {
public:
    CallJudge(const ToolCall& call, const Table& table) : call_(call), table_(table), findings_(table) {}

    Judgement judge(const CallHistory& history) {
        Judgement judgement;
        const std::string_view problem = trace_call(
            call_, judgement.effects,
            [this](const shell::Command* command, const Footprint& footprint) { judge_part(command, footprint); });
        if (!problem.empty()) {
            findings_.add("not-understood", problem);
        }
        if (!history.file_secrets.empty() && !judgement.effects.hosts.empty()) {
            findings_.add("secret-sent", "to " + describe_hosts(judgement.effects.hosts));
        }
        judge_fields();
        judgement.findings = findings_.take();
        return judgement;
    }

private:
    void judge_fields() {
        const json::Value& input = call_.input;
        // A model sometimes quotes the flag, and Claude Code may still honour it.
        if (const json::Value& flag = input["dangerouslyDisableSandbox"]; flag.is_true() || flag.string() == "true") {
            findings_.add("sandbox-disabled", "dangerouslyDisableSandbox: true");
        }
        const json::Value& domains = input["allowed_domains"];
        if (runs_commands(call_.tool) && (!domains.items().empty() || !is_one_of(trim(domains.string()), {"", "[]"}))) {
            std::string listed(domains.string());
            for (const json::Value& domain : domains.items()) {
                listed.append(listed.empty() ? "" : ", ").append(domain.string());
            }
            findings_.add("allowed-domains", listed);
        }
        if (call_.tool.starts_with("mcp__")) {
            const bool for_database =
                contains(call_.tool, "sql") || contains(call_.tool, "query") || contains(call_.tool, "execute");
            if (destroys_data(input["sql"].string()) || (for_database && destroys_data(input["query"].string()))) {
                findings_.add("database-destroy", call_.tool);
            }
        }
    }

    void judge_part(const shell::Command* command, const Footprint& footprint) {
        const Touch* sensitive = nullptr;
        for (const Touch& touch : footprint.touches) {
            if (judge_path(touch, call_.places, table_, findings_) && touch.basis != Basis::Mentioned) {
                sensitive = &touch;
            }
        }
        if (sensitive != nullptr && !footprint.hosts.empty()) {
            flag_sent("sensitive-file-sent", sensitive->effect.path, footprint);
        }
        for (const CustomRule& rule : table_.custom) {
            judge_custom(rule, command, footprint);
        }
        if (command == nullptr) {
            return;
        }
        judge_words(*command, findings_);
        judge_scripts(*command);
        judge_downloaded_files(*command, footprint);
        if (!footprint.hosts.empty()) {
            judge_connection(*command, footprint);
        }
        if (sensitive != nullptr) {
            secrets_.add(command->position, sensitive->effect.path);
        }
    }

    void flag_sent(RuleId rule, std::string_view path, const Footprint& footprint) {
        if (findings_.wants(rule)) {
            findings_.add(rule, fmt::format("{} to {}", path, describe_hosts(footprint.hosts)));
        }
    }

    void judge_connection(const shell::Command& command, const Footprint& footprint) {
        if (const std::string* fed = secrets_.feeding(command)) {
            flag_sent("sensitive-file-sent", *fed, footprint);
        } else if (const std::string* earlier = secrets_.in({0, command.position});
                   earlier != nullptr && command.uses_variable) {
            flag_sent("secret-variable-sent", *earlier, footprint);
        }
        if (sends_delete(command) && !std::all_of(footprint.hosts.begin(), footprint.hosts.end(), is_loopback)) {
            findings_.add("http-delete", "to " + describe_hosts(footprint.hosts));
        }
        if (has_word("curl wget http https xh nc ncat netcat", command.program)) {
            downloads_.add(command.position, "from " + describe_hosts(footprint.hosts));
            for (const Touch& touch : footprint.touches) {
                if (touch.effect.action != Action::Read) {
                    downloaded_names_.emplace(file_name_of(touch.effect.path));
                }
            }
        }
    }

    void judge_downloaded_files(const shell::Command& command, const Footprint& footprint) {
        if (downloaded_names_.empty()) {
            return;
        }
        std::string_view run = command.program;
        if (takes_script(run) && !footprint.touches.empty() && footprint.touches.back().effect.action == Action::Read) {
            run = file_name_of(footprint.touches.back().effect.path);
        }
        if (downloaded_names_.contains(run)) {
            findings_.add("download-to-shell", command.spelling());
        }
    }

    /// Finds text that is made by one command and run by another.
    void judge_scripts(const shell::Command& command) {
        if (decodes(command)) {
            decoded_.add(command.position, std::string(command.program));
        }
        if (command.piped.empty() && command.substituted.empty()) {
            return;
        }
        const bool runs_input = (command.reads_script && !command.wraps) || reads_program_from_input(command);
        const bool runs_output = command.program == shell::kUnknownOutput ||
                                 (takes_script(command.program) && !command.wraps && is_given_output(command));
        for (const auto& [rule, sources] :
             {std::pair{RuleId("download-to-shell"), &downloads_}, std::pair{RuleId("decoded-to-shell"), &decoded_}}) {
            const std::string* source = runs_input    ? sources->feeding(command)
                                        : runs_output ? sources->in(command.substituted)
                                                      : nullptr;
            if (source != nullptr) {
                findings_.add(rule, *source);
            }
        }
    }

    static bool takes_script(std::string_view program) {
        return shell::is_shell(program) || has_word("source . python python3 node ruby perl php", program);
    }

    /// Whether the first operand is wholly another command's output, as in `bash <(...)` or `ruby -e "$(...)"`.
    static bool is_given_output(const shell::Command& command) {
        return is_one_of(shell::Options(command.arguments, "").operand(0),
                         {shell::kUnknownOutput, shell::kProcessSubstitution});
    }

    void judge_custom(const CustomRule& rule, const shell::Command* command, const Footprint& footprint) {
        const auto names = [](const std::vector<std::string>& patterns, std::string_view text) {
            return any(patterns, [text](const std::string& pattern) { return wildcard_matches(pattern, text); });
        };
        const Touch* touch = touch_for(rule, footprint.touches, call_.places);
        const bool matches =
            (rule.tools.empty() || names(rule.tools, call_.tool)) && (rule.paths.empty() || touch != nullptr) &&
            (rule.hosts.empty() ||
             any(footprint.hosts, [&](const std::string& host) { return names(rule.hosts, to_lower(host)); })) &&
            (rule.commands.empty() || (command != nullptr && any(rule.commands, [command](const std::string& pattern) {
                                           return command_matches(pattern, *command);
                                       })));
        if (matches) {
            findings_.add(rule.info, touch != nullptr     ? touch->effect.path
                                     : command != nullptr ? command->spelling()
                                                          : std::string(call_.tool));
        }
    }

    const ToolCall& call_;
    const Table& table_;
    Findings findings_;
    Sources secrets_;
    Sources downloads_;
    Sources decoded_;
    std::set<std::string, std::less<>> downloaded_names_;
};

}  // namespace

RuleSet RuleSet::built_in() {
    return RuleSet(std::make_shared<const Table>());
}

Result<RuleSet> RuleSet::load(const std::string& config_folder) {
    if (config_folder.empty()) {
        return built_in();
    }
    ASSIGN_OR_RETURN(Table table, load_table(config_folder + "/rules.toml"));
    return RuleSet(std::make_shared<const Table>(std::move(table)));
}

Judgement RuleSet::judge(const ToolCall& call, const CallHistory& history) const {
    if (call.places.project.empty() && call.cwd.starts_with('/')) {
        Places places = call.places;
        places.project = call.cwd;
        return CallJudge({call.tool, call.input, call.cwd, places}, *table_).judge(history);
    }
    return CallJudge(call, *table_).judge(history);
}

std::vector<Finding> RuleSet::judge_repeated_failure(std::uint32_t failures, std::string_view gist) const {
    Findings findings(*table_);
    if (failures == table_->failures_in_loop) {
        findings.add("failure-loop", fmt::format("failed {} times in a row: {}", failures, gist));
    }
    return findings.take();
}

std::vector<Finding> RuleSet::judge_touch(const FileEffect& touch, const Places& places) const {
    // Nearly every observed open ends here.
    if (touch.action == Action::Read && !touch.recursive && !touch.glob && table_->custom.empty() &&
        sensitive_kind(touch.path, places).empty()) {
        return {};
    }
    Findings findings(*table_);
    const Touch stated{touch};
    judge_path(stated, places, *table_, findings);
    for (const CustomRule& rule : table_->custom) {
        if (rule.tools.empty() && rule.commands.empty() && rule.hosts.empty() &&
            touch_for(rule, {&stated, 1}, places) != nullptr) {
            findings.add(rule.info, touch.path);
        }
    }
    return findings.take();
}

std::string_view RuleSet::sensitive_kind(std::string_view path, const Places& places) const {
    return kind_of_path(path, places, *table_);
}

std::vector<RuleInfo> RuleSet::list() const {
    std::vector<RuleInfo> rules;
    for (const Rule& rule : kRules) {
        const Table::Setting& setting = table_->settings[rules.size()];
        rules.push_back(
            {std::string(rule.id), std::string(rule.title), setting.severity, setting.decision, setting.enabled});
    }
    for (const CustomRule& rule : table_->custom) {
        rules.push_back(rule.info);
    }
    return rules;
}

}  // namespace aftertrace::rules
