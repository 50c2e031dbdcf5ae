#include "base/environment.h"
#include "cli/output.h"
#include "rules/rule_set.h"

namespace aftertrace::cli {
namespace {

using report::Tone;

json::Value rule_json(const rules::RuleInfo& rule) {
    return json::Object{{"id", rule.id},
                        {"title", rule.title},
                        {"severity", name_of(rule.severity)},
                        {"decision", name_of(rule.decision)},
                        {"enabled", rule.enabled},
                        {"built_in", rule.built_in}};
}

void print_rules(const std::vector<rules::RuleInfo>& all) {
    report::Table table({{"ID"}, {"SEVERITY"}, {"GUARD"}, {"LOOKS FOR"}});
    for (const rules::RuleInfo& rule : all) {
        const Tone tone = rule.enabled ? Tone::Plain : Tone::Dim;
        const bool stops = rule.enabled && rule.decision != rules::Decision::Allow;
        table.add({{rule.id, tone},
                   {std::string(name_of(rule.severity)), tone},
                   {std::string(rule.enabled ? name_of(rule.decision) : "off"), stops ? Tone::Warning : tone},
                   {rule.title, tone}});
    }
    print(table.render(terminal()));
}

Result<int> run_rules(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const rules::RuleSet rule_set, rules::RuleSet::load(Locations::from_environment().config));
    if (arguments.has("--json")) {
        print_json(json::array_of(rule_set.list(), rule_json));
    } else {
        print_rules(rule_set.list());
    }
    return kSuccess;
}

}  // namespace

Command rules_command() {
    return {
        "rules",
        Group::Trust,
        "List the rules behind risks and the guard",
        "Shows each rule as it stands after rules.toml in the config folder, and reports any mistake in that file.\n"
        "To change a rule, name it there:\n"
        "\n"
        "  [rules.git-force-push]\n"
        "  decision = \"hold\"",
        {json_option()},
        run_rules};
}

}  // namespace aftertrace::cli
