#include "rules/rule_set.h"

#include "base/text.h"
#include "rules/command_rules.h"
#include "rules/custom_rules.h"
#include "rules/flow_rules.h"
#include "rules/path_rules.h"
#include "rules/sensitive.h"

namespace aftertrace::rules {
namespace {

class CallJudge {
public:
    CallJudge(const effects::ToolCall& call, const Table& table)
        : call_(call), table_(table), findings_(table), flows_(table, findings_) {}

    Judgement judge(const CallHistory& history) {
        Judgement judgement;
        const std::string_view problem = effects::trace_call(
            call_, judgement.effects, [this](const shell::Command* command, const effects::Footprint& footprint) {
                judge_part(command, footprint);
            });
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
        const call::Request& request = call_.request;
        if (!request.leaves_sandbox.empty()) {
            findings_.add("sandbox-disabled", request.leaves_sandbox);
        }
        if (request.extra_hosts) {
            findings_.add("allowed-domains", *request.extra_hosts);
        }
        if (request.mcp) {
            const json::Value& arguments = request.mcp->arguments;
            const bool for_database =
                contains(request.tool, "sql") || contains(request.tool, "query") || contains(request.tool, "execute");
            if (destroys_data(arguments["sql"].string()) ||
                (for_database && destroys_data(arguments["query"].string()))) {
                findings_.add("database-destroy", request.tool);
            }
        }
    }

    void judge_part(const shell::Command* command, const effects::Footprint& footprint) {
        std::string_view sensitive_path;
        for (const effects::Touch& touch : footprint.touches) {
            if (judge_path(touch, call_.roots, table_, findings_) && touch.basis != effects::Basis::Mentioned) {
                sensitive_path = touch.effect.path;
            }
        }
        if (command != nullptr) {
            judge_words(*command, footprint, findings_);
        }
        flows_.judge(command, footprint, sensitive_path);
        for (const CustomRule& rule : table_.custom) {
            judge_custom(rule, call_, command, footprint, findings_);
        }
    }

    const effects::ToolCall& call_;
    const Table& table_;
    Findings findings_;
    FlowJudge flows_;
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

Judgement RuleSet::judge(const effects::ToolCall& call, const CallHistory& history) const {
    if (call.roots.project.empty() && call.request.cwd.starts_with('/')) {
        effects::Roots roots = call.roots;
        roots.project = call.request.cwd;
        return CallJudge({call.request, roots}, *table_).judge(history);
    }
    return CallJudge(call, *table_).judge(history);
}

std::vector<Finding> RuleSet::judge_repeated_failure(std::uint32_t failures, std::string_view summary) const {
    Findings findings(*table_);
    if (failures == table_->failures_in_loop) {
        findings.add("failure-loop", fmt::format("failed {} times in a row: {}", failures, summary));
    }
    return findings.take();
}

std::vector<Finding> RuleSet::judge_touch(const effects::FileEffect& touch, const effects::Roots& roots) const {
    // Nearly every observed open ends here.
    if (touch.action == effects::Action::Read && !touch.recursive && !touch.glob && table_->custom.empty() &&
        sensitive_kind(touch.path, roots).empty()) {
        return {};
    }
    Findings findings(*table_);
    const effects::Touch stated{touch};
    judge_path(stated, roots, *table_, findings);
    for (const CustomRule& rule : table_->custom) {
        judge_custom(rule, stated, roots, findings);
    }
    return findings.take();
}

std::string_view RuleSet::sensitive_kind(std::string_view path, const effects::Roots& roots) const {
    return kind_of_path(path, roots, *table_);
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
