#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clients/claude_code/settings.h"

// The meaning of permission rules, such as "Read(~/.ssh/**)", and of the sandbox's paths.
namespace aftertrace::clients::claude_code {

struct PermissionRule {
    std::string file;
    std::string text;
    std::string tool;
    std::string pattern;  ///< for a rule about files: absolute, and empty if the rule has no parentheses
};

/// The rules in force from one of the lists "allow", "ask" and "deny".
std::vector<PermissionRule> permission_rules(const Settings& settings, std::string_view list,
                                             const Locations& locations, const std::string& project);

/// Whether a rule for this tool matches an absolute path or pattern, and all that lies under it.
bool covers(const std::vector<PermissionRule>& rules, std::string_view tool, std::string_view path);

/// Whether an allow rule lets the agent run any code, reach any host, or touch files anywhere.
bool is_broad(const PermissionRule& rule, const Locations& locations);

/// A path of `sandbox.filesystem`, made absolute. Unlike in a rule, one slash starts at the root.
std::string sandbox_path(std::string_view path, const SettingsLayer& layer, const Locations& locations,
                         const std::string& project);

/// How a rule must spell an absolute path.
std::string rule_path(std::string_view path, const Locations& locations);

}  // namespace aftertrace::clients::claude_code
