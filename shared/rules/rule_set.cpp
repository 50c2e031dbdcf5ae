#include "rules/rule_set.h"

#include "base/text.h"
#include "rules/command_rules.h"
#include "rules/custom_rules.h"
#include "rules/flow_rules.h"
#include "rules/git_rules.h"
#include "rules/path_rules.h"
#include "rules/sensitive.h"
#include "rules/statements.h"

namespace aftertrace::rules {
namespace {

class CallJudge {
public:
    CallJudge(const effects::ToolCall& call, const Table& table, const CallHistory& history)
        : call_(call), judging_{call.roots, table, history}, flows_(table, judging_.findings), git_(judging_) {}

    Judgement judge() {
        Judgement judgement;
        const std::string_view problem = effects::trace_call(
            call_, judgement.effects, [this](const shell::Command* command, const effects::Footprint& footprint) {
                judge_part(command, footprint);
            });
        if (!problem.empty()) {
            findings_.add("not-understood", {std::string(problem)});
        }
        if (!judging_.history.file_secrets.empty() && !judgement.effects.hosts.empty()) {
            findings_.add("secret-sent", {"to " + describe_hosts(judgement.effects.hosts)});
        }
        judge_fields();
        judgement.findings = findings_.take();
        judgement.changes = std::move(judging_.changes);
        judgement.pushed = std::move(judging_.pushed);
        return judgement;
    }

private:
    void judge_fields() {
        const call::Request& request = call_.request;
        if (!request.leaves_sandbox.empty()) {
            findings_.add("sandbox-disabled", {.detail = request.leaves_sandbox,
                                               .harm = request.leaving_needs_approval ? Harm::Slight : Harm::Full});
        }
        if (request.extra_hosts) {
            findings_.add("allowed-domains", {*request.extra_hosts});
        }
        if (request.mcp) {
            const json::Value& arguments = request.mcp->arguments;
            const bool for_database =
                contains(request.tool, "sql") || contains(request.tool, "query") || contains(request.tool, "execute");
            const bool in_query = for_database && !arguments.has("sql");
            if (const auto harm = harm_of_statements(arguments[in_query ? "query" : "sql"].string())) {
                findings_.add("database-destroy", {.detail = request.tool, .harm = *harm});
            }
        }
    }

    /// A folder counts as the session's own until something older is moved into it.
    void note_folders(const effects::Footprint& footprint) {
        for (const std::string& folder : footprint.new_folders) {
            if (!judging_.history.exists || !judging_.history.exists(folder)) {
                judging_.note({Change::Kind::MadeFolder, folder});
            }
        }
        for (const effects::Touch& touch : footprint.touches) {
            const effects::FileEffect& effect = touch.effect;
            const bool moves_in = effect.action == effects::Action::Renamed && !judging_.memory.made(effect.path);
            // Where a move ends is not always certain enough to be its `renamed_to`.
            const SharedText& end =
                effect.renamed_to.empty() ? footprint.touches.back().effect.path : effect.renamed_to;
            if (moves_in && judging_.memory.made(end)) {
                judging_.note({Change::Kind::FilledFolder, end.str()});
            }
        }
    }

    void judge_part(const shell::Command* command, const effects::Footprint& footprint) {
        note_folders(footprint);
        std::vector<std::string_view> sensitive_paths;
        for (const effects::Touch& touch : footprint.touches) {
            if (touch.basis != effects::Basis::Managed && judge_path(touch, judging_) &&
                touch.basis != effects::Basis::Mentioned) {
                sensitive_paths.emplace_back(touch.effect.path);
            }
        }
        if (command != nullptr) {
            judge_words(*command, footprint, judging_);
            git_.judge(*command, footprint);
        }
        flows_.judge(command, footprint, sensitive_paths);
        for (const CustomRule& rule : judging_.table.custom) {
            judge_custom(rule, call_, command, footprint, findings_);
        }
    }

    const effects::ToolCall& call_;
    Judging judging_;
    Findings& findings_ = judging_.findings;
    FlowJudge flows_;
    GitJudge git_;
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
        return CallJudge({call.request, roots}, *table_, history).judge();
    }
    return CallJudge(call, *table_, history).judge();
}

std::vector<Finding> RuleSet::judge_repeated_failure(std::uint32_t failures, std::string_view summary) const {
    Findings findings(*table_);
    if (failures == table_->failures_in_loop) {
        findings.add("failure-loop", {fmt::format("failed {} times in a row: {}", failures, summary)});
    }
    return findings.take();
}

std::optional<Finding> RuleSet::raise(RuleId rule, std::string_view detail, std::string_view subject) const {
    Findings findings(*table_);
    findings.add(rule, {.detail = std::string(detail), .subject = std::string(subject)});
    std::vector<Finding> raised = findings.take();
    return raised.empty() ? std::nullopt : std::optional(std::move(raised.front()));
}

Severity RuleSet::severity_of(RuleId rule, Harm harm) const {
    Findings findings(*table_);
    findings.add(rule, {.harm = harm});
    const std::vector<Finding> raised = findings.take();
    return raised.empty() ? Severity::None : raised.front().severity;
}

std::vector<Finding> RuleSet::judge_touch(const effects::FileEffect& touch, const effects::Roots& roots,
                                          const CallHistory& history) const {
    // Nearly every observed open ends here.
    if (touch.action == effects::Action::Read && !touch.recursive && !touch.glob && table_->custom.empty() &&
        sensitive_kind(touch.path, roots).empty()) {
        return {};
    }
    Judging judging{roots, *table_, history};
    const effects::Touch stated{touch};
    judge_path(stated, judging);
    for (const CustomRule& rule : table_->custom) {
        judge_custom(rule, stated, roots, judging.findings);
    }
    return judging.findings.take();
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
