// Reads the user's rules.toml. Anything it does not recognise is an error, because a slip would silently loosen the
// guard.
#include <algorithm>
#include <cmath>

#include "base/path.h"
#include "base/text.h"
#include "config/toml.h"
#include "rules/catalog.h"

namespace aftertrace::rules {
namespace {

using config::Node;

constexpr double kMaxFailures = 1'000'000;

Status require_table(const Node& node) {
    if (node.type != Node::Type::Table) {
        return node.error(fmt::format("expected tables with an id each, such as [{}.some-id]", node.key));
    }
    return {};
}

template <class Setting>
Status read_setting(const Node& rule, Setting& setting) {
    if (const Node* severity = rule.find("severity")) {
        ASSIGN_OR_RETURN(setting.severity, severity->choice<Severity>());
    }
    if (const Node* decision = rule.find("decision")) {
        ASSIGN_OR_RETURN(setting.decision, decision->choice<Decision>());
    }
    if (const Node* enabled = rule.find("enabled")) {
        ASSIGN_OR_RETURN(setting.enabled, enabled->flag());
    }
    return {};
}

Status read_list(const Node& table, std::string_view key, std::vector<std::string>& items) {
    const Node* node = table.find(key);
    if (node == nullptr) {
        return {};
    }
    ASSIGN_OR_RETURN(const std::vector<std::string> texts, node->texts());
    for (const std::string& text : texts) {
        if (trim(text).empty()) {
            return node->error("an empty pattern matches nothing");
        }
        items.emplace_back(trim(text));
    }
    return {};
}

/// The hook's environment is not the user's, so `$HOME` is the only variable that a path may use.
Status read_paths(const Node& table, std::string_view key, std::vector<ListedPath>& paths) {
    std::vector<std::string> texts;
    RETURN_IF_ERROR(read_list(table, key, texts));
    for (std::string& text : texts) {
        for (const std::string_view home : {"$HOME", "${HOME}"}) {
            if (is_within(text, home)) {
                text.replace(0, home.size(), "~");
            }
        }
        if (text.starts_with('$') || contains(text, "${") || (text.starts_with('~') && !is_within(text, "~"))) {
            return table.find(key)->error(
                fmt::format("{} is not expanded; write the path out, or start it with ~/", text));
        }
        paths.emplace_back(text);
    }
    return {};
}

Status read_hosts(const Node& table, std::string_view key, std::vector<std::string>& hosts) {
    RETURN_IF_ERROR(read_list(table, key, hosts));
    for (std::string& host : hosts) {
        host = to_lower(host);
    }
    return {};
}

Failure unknown_id(const Node& rule) {
    std::vector<std::string_view> ids;
    for (const Rule& known : kRules) {
        ids.push_back(known.id);
    }
    const std::string_view meant = closest_choice(rule.key, ids);
    return rule.error(
        meant.empty()
            ? fmt::format("no such rule; `aftertrace rules` lists them, and a new one goes in [custom.{}]", rule.key)
            : fmt::format("no such rule; did you mean {}?", meant));
}

Status check_override_keys(const Node& node, const Rule& rule) {
    if (&rule == &kRules[RuleId("failure-loop").index()]) {
        return node.allow_keys({"severity", "decision", "enabled", "repeats"});
    }
    if (&rule == &kRules[RuleId("secret-variable-sent").index()]) {
        return node.allow_keys({"severity", "decision", "enabled", "allowed_hosts"});
    }
    return node.allow_keys({"severity", "decision", "enabled"});
}

Status read_override(const Node& node, Table& table) {
    const Rule* rule = find_rule(node.key);
    if (rule == nullptr) {
        return unknown_id(node);
    }
    RETURN_IF_ERROR(check_override_keys(node, *rule));
    RETURN_IF_ERROR(read_hosts(node, "allowed_hosts", table.hosts_for_variables));
    if (const Node* repeats = node.find("repeats")) {
        ASSIGN_OR_RETURN(const double count, repeats->amount());
        if (count < 2 || count > kMaxFailures || count != std::floor(count)) {
            return repeats->error("expected a whole number, at least 2");
        }
        table.failures_in_loop = static_cast<std::uint32_t>(count);
    }
    Table::Setting& setting = table.settings[rule - std::begin(kRules)];
    setting.own_severity = node.find("severity") != nullptr;
    setting.own_decision = node.find("decision") != nullptr;
    return read_setting(node, setting);
}

Status read_actions(const Node& node, CustomRule& rule) {
    const Node* actions = node.find("actions");
    if (actions == nullptr) {
        return {};
    }
    if (rule.paths.empty()) {
        return actions->error("needs paths");
    }
    for (const Node& action :
         actions->type == Node::Type::Array ? std::span(actions->children) : std::span(actions, 1)) {
        ASSIGN_OR_RETURN(const effects::Action chosen, action.choice<effects::Action>());
        rule.actions.push_back(chosen);
    }
    return {};
}

Status read_custom(const Node& node, Table& table) {
    RETURN_IF_ERROR(node.allow_keys(
        {"title", "severity", "decision", "enabled", "tools", "commands", "paths", "actions", "hosts"}));
    if (find_rule(node.key) != nullptr) {
        return node.error(fmt::format("a built-in rule has this id; change it in [rules.{}]", node.key));
    }
    CustomRule rule{{node.key, node.key, Severity::Medium, Decision::Allow, true, false}};
    if (const Node* title = node.find("title")) {
        ASSIGN_OR_RETURN(rule.info.title, title->text());
    }
    RETURN_IF_ERROR(read_setting(node, rule.info));
    RETURN_IF_ERROR(read_list(node, "tools", rule.tools));
    RETURN_IF_ERROR(read_list(node, "commands", rule.commands));
    RETURN_IF_ERROR(read_hosts(node, "hosts", rule.hosts));
    RETURN_IF_ERROR(read_paths(node, "paths", rule.paths));
    RETURN_IF_ERROR(read_actions(node, rule));
    if (rule.tools.empty() && rule.commands.empty() && rule.hosts.empty() && rule.paths.empty()) {
        return node.error("needs at least one of tools, commands, paths and hosts");
    }
    table.custom.push_back(std::move(rule));
    return {};
}

Status read_each(const Node* section, Table& table, Status (*read)(const Node&, Table&)) {
    if (section == nullptr) {
        return {};
    }
    RETURN_IF_ERROR(require_table(*section));
    for (const Node& rule : section->children) {
        RETURN_IF_ERROR(read(rule, table));
    }
    return {};
}

}  // namespace

Result<Table> load_table(const std::string& path) {
    ASSIGN_OR_RETURN(const Node root, config::load_toml(path));
    RETURN_IF_ERROR(root.allow_keys({"rules", "custom", "paths"}));
    Table table;
    RETURN_IF_ERROR(read_each(root.find("rules"), table, read_override));
    RETURN_IF_ERROR(read_each(root.find("custom"), table, read_custom));
    if (const Node* paths = root.find("paths")) {
        RETURN_IF_ERROR(paths->allow_keys({"sensitive", "not_sensitive", "disposable"}));
        RETURN_IF_ERROR(read_paths(*paths, "sensitive", table.sensitive));
        RETURN_IF_ERROR(read_paths(*paths, "not_sensitive", table.not_sensitive));
        RETURN_IF_ERROR(read_paths(*paths, "disposable", table.disposable));
    }
    return table;
}

}  // namespace aftertrace::rules
