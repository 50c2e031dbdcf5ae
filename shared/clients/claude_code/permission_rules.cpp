#include "clients/claude_code/permission_rules.h"

#include <algorithm>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace::clients::claude_code {
namespace {

std::string_view root_of(const SettingsLayer& layer, const std::string& project) {
    const bool in_project = layer.scope == SettingsScope::Project || layer.scope == SettingsScope::Local;
    return in_project ? project : parent_of(layer.path);
}

std::string_view specifier_of(std::string_view rule) {
    const std::size_t open = rule.find('(');
    return open == std::string_view::npos || !rule.ends_with(')') ? "" : rule.substr(open + 1, rule.size() - open - 2);
}

/// As in .gitignore, what matches a folder matches all that is in it.
std::string_view without_contents(std::string_view pattern) {
    while (pattern.ends_with("/**") || pattern.ends_with("/*")) {
        pattern = pattern.substr(0, pattern.rfind('/'));
    }
    return pattern.empty() ? "/" : pattern;
}

std::string absolute_pattern(std::string_view specifier, std::string_view root, const Locations& locations,
                             const std::string& project) {
    if (specifier.starts_with("//") || specifier.starts_with('~')) {
        return resolve_path(project, expand_home(specifier, locations.home));
    }
    if (specifier.starts_with('/')) {
        return resolve_path(root, specifier.substr(1));
    }
    return resolve_path(contains(specifier, "/") ? project : project + "/**", specifier);
}

bool matches_self_or_parent(std::string_view pattern, std::string_view path) {
    if (is_within(path, pattern)) {
        return true;
    }
    for (; path.size() > 1; path = parent_of(path)) {
        if (glob_matches(pattern, path)) {
            return true;
        }
    }
    return false;
}

bool runs_anything(std::string_view specifier) {
    const std::string_view program = specifier.substr(0, specifier.find_last_not_of(": *") + 1);
    return specifier.ends_with('*') &&
           is_one_of(
               file_name_of(program),
               {"",       "sh",      "bash", "zsh",  "sh -c", "bash -c",   "eval",       "exec",    "env", "xargs",
                "sudo",   "ssh",     "curl", "wget", "nc",    "python -c", "python3 -c", "node -e", "npx", "node",
                "python", "python3", "perl", "ruby", "php",   "deno",      "bun",        "docker",  "rm",  "rm -rf"});
}

}  // namespace

std::vector<PermissionRule> permission_rules(const Settings& settings, std::string_view list,
                                             const Locations& locations, const std::string& project) {
    const bool managed_only = settings.is_managed_true("allowManagedPermissionRulesOnly");
    std::vector<PermissionRule> rules;
    for (const SettingsLayer& layer : settings.layers()) {
        if (managed_only && layer.scope != SettingsScope::Managed) {
            continue;
        }
        for (const json::Value& item : layer.root["permissions"][list].items()) {
            const std::string_view text = item.string();
            const std::string_view specifier = specifier_of(text);
            rules.push_back(
                {.file = layer.path,
                 .text = std::string(text),
                 .tool = std::string(text.ends_with(')') ? text.substr(0, text.find('(')) : text),
                 .pattern = is_one_of(specifier, {"", "*"})
                                ? ""
                                : absolute_pattern(specifier, root_of(layer, project), locations, project)});
        }
    }
    return rules;
}

bool covers(const std::vector<PermissionRule>& rules, std::string_view tool, std::string_view path) {
    return std::any_of(rules.begin(), rules.end(), [&](const PermissionRule& rule) {
        return rule.tool == tool && matches_self_or_parent(without_contents(rule.pattern), without_contents(path));
    });
}

bool is_broad(const PermissionRule& rule, const Locations& locations) {
    const std::string_view specifier = specifier_of(rule.text);
    if (is_one_of(rule.tool, {"Bash", "PowerShell"})) {
        return specifier.empty() || runs_anything(specifier);
    }
    if (is_one_of(rule.tool, {"Read", "Edit", "Write"})) {
        return is_within(locations.home, without_contents(rule.pattern));
    }
    return is_one_of(rule.text, {"*", "mcp__*", "WebFetch", "WebFetch(*)", "WebFetch(domain:*)"});
}

std::string sandbox_path(std::string_view path, const SettingsLayer& layer, const Locations& locations,
                         const std::string& project) {
    return resolve_path(root_of(layer, project), expand_home(path, locations.home));
}

std::string rule_path(std::string_view path, const Locations& locations) {
    const bool under_home = !locations.home.empty() && path != locations.home && is_within(path, locations.home);
    return under_home ? fmt::format("~/{}", relative_to(path, locations.home)) : fmt::format("/{}", path);
}

}  // namespace aftertrace::clients::claude_code
